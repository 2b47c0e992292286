// Ray tracing and ray queries.
#include "hlsl/lower/operation.h"

bool uses_nv_rays(const Lowerer *lowerer) {
    return !lowerer->options->direct3d && asks_for_extension(lowerer, "SPV_NV_ray_tracing");
}

// The forerunner names a payload by its location.
static Id payload_location(Lowerer *lowerer, Id variable) {
    const Decoration *location = module_find_decoration(lowerer->module, variable, NO_MEMBER, SpvDecorationLocation);
    if (!location) {
        uint32_t next = (*shared_id(lowerer, "payloads", NULL, 0))++;
        location = module_decorate(lowerer->module, variable, NO_MEMBER, SpvDecorationLocation, &next, 1);
    }
    return constant_uint(lowerer, location->values[0]);
}

static Place hand_over(Lowerer *lowerer, SpvStorageClass class, Type *type, Id value) {
    if (lowerer->options->direct3d)
        describe_passed_type(lowerer, type);
    Place variable = shared_variable(lowerer, class, type);
    store(lowerer, variable, value);
    return variable;
}

// The origin, the least distance, the direction and the greatest distance.
static void unpack_ray(Lowerer *lowerer, const Argument *ray, Id *operands) {
    FOR_EACH(Field *const, field, ray->type->record->fields)
        *operands++ = extract_field(lowerer, ray->value, *field);
}

// The instruction's last operand is the payload, which is copied there and back.
static void call_with_payload(Lowerer *lowerer, SpvOp opcode, Id *operands, uint32_t count, SpvStorageClass class,
                              const Argument *payload) {
    Place sent = hand_over(lowerer, class, payload->type, load(lowerer, payload->place));
    operands[count - 1] = sent.base;
    if (uses_nv_rays(lowerer)) {
        operands[count - 1] = payload_location(lowerer, sent.base);
        opcode = opcode == SpvOpTraceRayKHR ? SpvOpTraceNV : SpvOpExecuteCallableNV;
    }
    emit_effect(lowerer, opcode, operands, count);
    store(lowerer, payload->place, load(lowerer, sent));
}

static void lower_trace(Lowerer *lowerer, const Argument *arguments) {
    enum { RAY = 6, OPERAND_COUNT = 11 };
    Id operands[OPERAND_COUNT];
    for (uint32_t i = 0; i < RAY; i++)
        operands[i] = arguments[i].value;
    unpack_ray(lowerer, &arguments[RAY], operands + RAY);
    call_with_payload(lowerer, SpvOpTraceRayKHR, operands, OPERAND_COUNT, SpvStorageClassRayPayloadKHR,
                      &arguments[RAY + 1]);
}

// Direct3D's form names the attributes, since a shader may report several types.
static Id lower_report(Lowerer *lowerer, Type *type, const Argument *arguments) {
    Id attributes = hand_over(lowerer, SpvStorageClassHitAttributeKHR, arguments[2].type, arguments[2].value).base;
    if (lowerer->options->direct3d)
        return emit_direct3d(lowerer, DX_REPORT_HIT, false, type,
                             OPERANDS(arguments[0].value, arguments[1].value, attributes));
    return emit(lowerer, SpvOpReportIntersectionKHR, type, OPERANDS(arguments[0].value, arguments[1].value));
}

static Id query_pointer(Lowerer *lowerer, const Argument *query) {
    if (query->place.kind != PLACE_MEMORY)
        reject(lowerer, "a RayQuery must be a variable [ray-query-value]");
    return place_pointer(lowerer, &query->place);
}

static void lower_inline_trace(Lowerer *lowerer, const Argument *arguments) {
    Id flags = lower_binary(lowerer, TOKEN_PIPE, arguments[2].type, arguments[2].value,
                            constant_uint(lowerer, arguments[0].type->length));
    Id operands[8] = {query_pointer(lowerer, arguments), arguments[1].value, flags, arguments[3].value};
    unpack_ray(lowerer, &arguments[4], operands + 4);
    emit_effect(lowerer, SpvOpRayQueryInitializeKHR, operands, COUNT_OF(operands));
}

static Id lower_query(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    const Intrinsic *row = operation->row;
    Operation query = *operation;
    bool transposes = query.type->kind == TYPE_MATRIX && query.type->rows == 3;
    if (transposes)
        query.type = type_numeric(lowerer->types, SCALAR_FLOAT, TYPE_MATRIX, 4, 3);
    uint32_t leading[] = {query_pointer(lowerer, query.arguments),
                          row->detail ? constant_uint(lowerer, row->detail - 1) : 0};
    Id result = emit_with_arguments(&query, row->code, leading, row->detail ? 2 : 1, 1);
    if (row->code == SpvOpRayQueryGetIntersectionCandidateAABBOpaqueKHR)
        return lower_unary(lowerer, TOKEN_NOT, query.type, result);
    return transposes ? transpose_value(lowerer, result, query.type) : result;
}

Id lower_ray(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    const Argument *arguments = operation->arguments;
    switch (operation->row->lowering) {
    case LOWER_TRACE_RAY: lower_trace(lowerer, arguments); return 0;
    case LOWER_CALL_SHADER:
        call_with_payload(lowerer, SpvOpExecuteCallableKHR, (Id[]){arguments[0].value, 0}, 2,
                          SpvStorageClassCallableDataKHR, &arguments[1]);
        return 0;
    case LOWER_REPORT_HIT: return lower_report(lowerer, operation->type, arguments);
    case LOWER_TRACE_INLINE: lower_inline_trace(lowerer, arguments); return 0;
    default: return lower_query(operation);
    }
}

// Ray tracing and ray queries.
#include "base/warning_names.h"
#include "hlsl/lower/builder.h"
#include "hlsl/lower/operation.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"
#include "hlsl/lower/variables.h"

bool uses_nv_rays(const Lowerer *lowerer) {
    return lowerer->target->has_vk_attributes && asks_for_extension(lowerer, "SPV_NV_ray_tracing");
}

// SPV_NV_ray_tracing names a payload by its location.
static Id payload_location(Lowerer *lowerer, Id variable) {
    const Decoration *location = module_find_decoration(lowerer->module, variable, NO_MEMBER, SpvDecorationLocation);
    if (!location) {
        uint32_t next = (*shared_id(lowerer, "payloads", NULL, 0))++;
        location = module_decorate(lowerer->module, variable, NO_MEMBER, SpvDecorationLocation, &next, 1);
    }
    return constant_uint(lowerer, location->values[0]);
}

void require_payload_attribute(const Lowerer *lowerer, const Type *type) {
    if (has_payload_qualifiers(lowerer->options) && !lowerer->options->beyond_dxc && !type->record->is_ray_payload)
        reject(lowerer, "'%s' is a payload, so from shader model 6.7 it needs [raypayload] [payload-attribute]",
               type->record->name);
}

static Place hand_over(Lowerer *lowerer, SpvStorageClass class, Type *type, Id value) {
    // DXC looks at the traces of a shader's own body only.
    const FunctionDecl *caller = lowerer->current->source;
    if (class == SpvStorageClassRayPayloadKHR && caller && find_attribute(caller->declared.attributes, "shader"))
        require_payload_attribute(lowerer, type);
    if (lowerer->target->describes_types)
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
    if (lowerer->target->has_dxil_operations)
        return emit_direct3d(lowerer, DX_REPORT_HIT, false, type,
                             OPERANDS(arguments[0].value, arguments[1].value, attributes));
    return emit(lowerer, SpvOpReportIntersectionKHR, type, OPERANDS(arguments[0].value, arguments[1].value));
}

static Id query_pointer(Lowerer *lowerer, const Argument *query) {
    if (query->place.kind != PLACE_MEMORY && !lowerer->target->has_dxil_operations)
        reject(lowerer, "for Vulkan a RayQuery must be a variable, and not a function's result [ray-query-value]");
    Place place = in_memory(lowerer, query->place); // in DXIL it is a number, and each copy stands for the same query
    return place_pointer(lowerer, &place);
}

// A query that may meet opacity micromaps is allocated by another operation. A trace restarts the query, so the
// allocation is emitted at the trace.
static void allow_micromaps(const Operation *operation, Id query, uint32_t flags, uint32_t query_flags) {
    Lowerer *lowerer = operation->lowerer;
    uint32_t given = 0;
    constant_value(lowerer, operation->arguments[2].value, &given);
    if ((flags | given) & SpvRayFlagsForceOpacityMicromap2StateEXTMask &&
        !(query_flags & QUERY_ALLOWS_OPACITY_MICROMAPS) &&
        !is_warning_disabled(lowerer->options->disabled_warnings, "hlsl-rayquery-flags"))
        reject(
            lowerer,
            "RAY_FLAG_FORCE_OMM_2_STATE needs a RayQuery with RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS [ray-query-flags]");
    if (query_flags)
        require_model(operation, 9);
    if (query_flags && lowerer->target->has_dxil_operations)
        emit_direct3d(lowerer, DX_ALLOCATE_RAY_QUERY_2, false, operation->type,
                      OPERANDS(query, constant_uint(lowerer, flags), constant_uint(lowerer, query_flags)));
}

static void lower_inline_trace(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    const Argument *arguments = operation->arguments;
    uint32_t fixed_flags = arguments[0].type->length & UINT16_MAX;
    Id flags =
        lower_binary(lowerer, TOKEN_PIPE, arguments[2].type, arguments[2].value, constant_uint(lowerer, fixed_flags));
    Id operands[8] = {query_pointer(lowerer, arguments), arguments[1].value, flags, arguments[3].value};
    allow_micromaps(operation, operands[0], fixed_flags, arguments[0].type->length >> 16);
    unpack_ray(lowerer, &arguments[4], operands + 4);
    emit_effect(lowerer, SpvOpRayQueryInitializeKHR, operands, COUNT_OF(operands));
}

// SPIR-V has only the 4x3 form of a transform.
static Type *instruction_type(Lowerer *lowerer, Type *result) {
    return result->kind == TYPE_MATRIX ? type_numeric(lowerer->types, SCALAR_FLOAT, TYPE_MATRIX, 4, 3) : result;
}

static Id from_instruction(Lowerer *lowerer, Id value, Type *result) {
    Type *given = instruction_type(lowerer, result);
    return given == result ? value : transpose_value(lowerer, value, given);
}

static Id lower_query(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    const Intrinsic *row = operation->row;
    Operation query = *operation;
    query.type = instruction_type(lowerer, operation->type);
    uint32_t leading[] = {query_pointer(lowerer, query.arguments),
                          row->detail ? constant_uint(lowerer, row->detail - 1) : 0};
    Id result = emit_with_arguments(&query, row->code, leading, row->detail ? 2 : 1, 1);
    if (row->code == SpvOpRayQueryGetIntersectionCandidateAABBOpaqueKHR)
        return lower_unary(lowerer, TOKEN_NOT, query.type, result);
    return from_instruction(lowerer, result, operation->type);
}

// A struct is passed through a variable, which is left in `passed`. Attributes must not use HitAttributeKHR, the
// storage class of a hit shader's own attributes.
static void append_operands(const Operation *operation, uint32_t index, Words *operands, Place *passed) {
    Lowerer *lowerer = operation->lowerer;
    const IntrinsicParameter *parameter = &operation->parameters[index];
    const Argument *argument = &operation->arguments[index];
    Id values[4] = {type_is_object(argument->type, OBJECT_RAY_QUERY) ? query_pointer(lowerer, argument)
                    : parameter->is_output                           ? constant_null(lowerer, argument->type)
                    : argument->value                                ? argument->value
                                                                     : load(lowerer, argument->place)};
    if (parameter->word == 'R')
        unpack_ray(lowerer, argument, values);
    if (parameter->word == 'P') {
        *passed =
            hand_over(lowerer, parameter->is_reference ? SpvStorageClassRayPayloadKHR : SpvStorageClassCallableDataKHR,
                      argument->type, values[0]);
        values[0] = passed->base;
    }
    for (uint32_t i = 0; i < COUNT_OF(values) && values[i]; i++)
        ARRAY_PUSH(lowerer->arena, *operands, values[i]);
}

static Id empty_hit_object(Lowerer *lowerer, Type *type) {
    if (!lowerer->target->reorders_threads)
        reject_unsupported(lowerer, "hit objects have no counterpart in Vulkan [hit-object-target]");
    return emit_direct3d(lowerer, DX_HIT_OBJECT_MAKE_NOP, false, type, NULL, 0);
}

void start_hit_objects(Lowerer *lowerer, Place place) {
    Type *inner = type_without_arrays(place.type);
    if (type_is_object(place.type, OBJECT_HIT_OBJECT))
        store(lowerer, place, empty_hit_object(lowerer, place.type));
    else if (inner->has_objects && (inner->kind == TYPE_STRUCT || type_is_object(inner, OBJECT_HIT_OBJECT)))
        for (uint32_t i = 0; i < place_part_count(place.type); i++)
            start_hit_objects(lowerer, place_part(lowerer, place, i));
}

// The overloads without a hit object get an empty one, and those without a hint get a hint of no bits.
static void lower_reordering(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    const Argument *hint = operation->count > 1 ? &operation->arguments[operation->count - 2] : NULL;
    Type *hit_object = type_object(lowerer->types, object_named("HitObject"), NULL, 0, false);
    Id hit = hint == operation->arguments ? empty_hit_object(lowerer, hit_object) : operation->arguments[0].value;
    Id zero = constant_uint(lowerer, 0);
    emit_direct3d(lowerer, DX_MAYBE_REORDER_THREAD, false, operation->type,
                  OPERANDS(hit, hint ? hint[0].value : zero, hint ? hint[1].value : zero));
}

static Id lower_direct3d_ray(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    DxOperation code = operation->row->code;
    Argument *arguments = operation->arguments;
    if (code == DX_MAYBE_REORDER_THREAD) {
        lower_reordering(operation);
        return 0;
    }
    uint32_t offset;
    if (code == DX_HIT_OBJECT_LOAD_ROOT_CONSTANT && constant_value(lowerer, arguments[1].value, &offset) && offset % 4)
        reject(lowerer, "the offset of a root constant must be a multiple of 4 [root-constant-offset]");
    Words operands = {0};
    Place passed = {0};
    for (uint32_t i = 0; i < operation->count; i++)
        append_operands(operation, i, &operands, &passed);
    bool changes_object = code == DX_HIT_OBJECT_SET_SHADER_TABLE_INDEX;
    Type *type = changes_object ? arguments[0].type : instruction_type(lowerer, operation->type);
    Id result = emit_direct3d(lowerer, code, false, type, operands.items, operands.count);
    if (changes_object)
        store(lowerer, arguments[0].place, result);
    uint32_t last = operation->count - 1;
    if (passed.base && operation->parameters[last].is_output)
        arguments[last].value = load(lowerer, passed);
    if (passed.base && operation->parameters[last].is_reference)
        store(lowerer, arguments[last].place, load(lowerer, passed));
    return from_instruction(lowerer, result, operation->type);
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
    case LOWER_TRACE_INLINE: lower_inline_trace(operation); return 0;
    case LOWER_DIRECT3D_RAY: return lower_direct3d_ray(operation);
    default: return lower_query(operation);
    }
}

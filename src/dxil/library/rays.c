// The instructions and built-ins of the ray tracing stages.
#include "dxil/library/linked.h"

static const struct {
    SpvBuiltIn built_in;
    DxOperation operation;
} built_ins[] = {
    {SpvBuiltInLaunchIdKHR, DX_DISPATCH_RAYS_INDEX},
    {SpvBuiltInLaunchSizeKHR, DX_DISPATCH_RAYS_DIMENSIONS},
    {SpvBuiltInWorldRayOriginKHR, DX_WORLD_RAY_ORIGIN},
    {SpvBuiltInWorldRayDirectionKHR, DX_WORLD_RAY_DIRECTION},
    {SpvBuiltInObjectRayOriginKHR, DX_OBJECT_RAY_ORIGIN},
    {SpvBuiltInObjectRayDirectionKHR, DX_OBJECT_RAY_DIRECTION},
    {SpvBuiltInRayTminKHR, DX_RAY_TMIN},
    {SpvBuiltInRayTmaxKHR, DX_RAY_TCURRENT},
    {SpvBuiltInIncomingRayFlagsKHR, DX_RAY_FLAGS},
    {SpvBuiltInPrimitiveId, DX_PRIMITIVE_INDEX},
    {SpvBuiltInInstanceCustomIndexKHR, DX_INSTANCE_ID},
    {SpvBuiltInInstanceId, DX_INSTANCE_INDEX},
    {SpvBuiltInRayGeometryIndexKHR, DX_GEOMETRY_INDEX},
    {SpvBuiltInHitKindKHR, DX_HIT_KIND},
    {SpvBuiltInObjectToWorldKHR, DX_OBJECT_TO_WORLD},
    {SpvBuiltInWorldToObjectKHR, DX_WORLD_TO_OBJECT},
};

// A transform's calls name the row before the column, and SPIR-V's is an array of columns.
static DxValue *read_lanes(Shader *shader, DxOperation operation, DxType *type, DxValue *query, DxValue *row,
                           DxValue *column) {
    uint32_t count = dx_part_count(type);
    if (!count) {
        DxValue *arguments[] = {query, row, column};
        return dx_call(shader, operation, type, arguments + !query, !!query + !!row + !!column);
    }
    DxValue *parts[4];
    bool is_matrix = type->kind == TYPE_ARRAY;
    for (uint32_t i = 0; i < count; i++) {
        DxValue *index = dx_number(shader->dx, i);
        parts[i] = read_lanes(shader, operation, dx_part_type(type, i), query, is_matrix ? NULL : index,
                              is_matrix ? index : column);
    }
    return dx_compose(type, parts);
}

DxValue *read_ray_state(Shader *shader, DxOperation operation, DxType *type, DxValue *query) {
    return read_lanes(shader, operation, type, query, NULL, NULL);
}

DxValue *load_ray_built_in(Shader *shader, Pointer pointer) {
    const Decoration *built_in = decoration_of(shader, pointer.root->result, SpvDecorationBuiltIn);
    for (size_t i = 0; built_in && i < COUNT_OF(built_ins); i++) {
        if ((uint32_t)built_ins[i].built_in != built_in->values[0])
            continue;
        DxType *type = type_for(shader, pointee_of(shader, pointer.root->result));
        DxValue *value = read_ray_state(shader, built_ins[i].operation, type, NULL);
        for (uint32_t step = 0; step < pointer.depth; step++)
            value = choose_part(shader->dx, value, pointer.steps[step].index);
        return value;
    }
    dxil_lacks(shader,
               text_format(shader->dx->arena, "'%s' in a ray tracing shader", name_of(shader, pointer.root->result)));
    return dx_undefined(type_for(shader, pointer.type));
}

void unpack_ray(Shader *shader, const Instruction *instruction, uint32_t first, DxValue *arguments[8]) {
    for (uint32_t i = 0; i < 8; i++) {
        DxValue *value = operand(shader, instruction, first + i / 4 * 2 + (i % 4 == 3));
        arguments[i] = i % 4 == 3 ? value : dx_extract(shader->dx, value, i % 4);
    }
}

DxValue *call_with_copy(Shader *shader, DxOperation operation, DxValue **arguments, uint32_t count, Id variable) {
    Passed passed = variable ? passed_struct(shader, variable) : unused_parameter(shader, true);
    DxValue *copy = arguments[count - 1] = dx_alloca(shader->dx, passed.type, IS_ZEROED);
    if (variable)
        write_passed(shader, passed, copy, load_local(shader, pointer_of(shader, variable)));
    DxValue *result = dx_call(shader, operation, passed.type, arguments, count);
    if (operation != DX_REPORT_HIT)
        store_local(shader, pointer_of(shader, variable), read_passed(shader, passed, copy));
    return result;
}

static DxValue *translate_trace(Shader *shader, const Instruction *instruction) {
    enum { RAY = 6, PAYLOAD = 10, ARGUMENT_COUNT = 15 };
    DxValue *arguments[ARGUMENT_COUNT];
    for (uint32_t i = 0; i < RAY; i++)
        arguments[i] = operand(shader, instruction, i);
    unpack_ray(shader, instruction, RAY, arguments + RAY);
    return call_with_copy(shader, DX_TRACE_RAY, arguments, ARGUMENT_COUNT, instruction->operands[PAYLOAD]);
}

// HLSL's form names the attributes, since a shader may report several types.
static DxValue *translate_report(Shader *shader, const Instruction *instruction) {
    bool is_extended = instruction->opcode == SpvOpExtInst;
    uint32_t first = is_extended ? 2 : 0;
    Id attributes = is_extended ? instruction->operands[first + 2]
                                : entry_variable(shader, shader->routine->source, SpvStorageClassHitAttributeKHR);
    return call_with_copy(shader, DX_REPORT_HIT,
                          LIST(operand(shader, instruction, first), operand(shader, instruction, first + 1), NULL),
                          attributes);
}

static DxValue *end_shader(Shader *shader, DxOperation operation) {
    if (shader->routine->stage == KILN_STAGE_ANY_HIT)
        give_back_outputs(shader, NULL);
    dx_call(shader, operation, NULL, NULL, 0);
    return dx_terminate(shader->dx, OP_UNREACHABLE, NULL, 0);
}

static bool is_report(const Shader *shader, const Instruction *extended) {
    return extended->operands[1] == DX_REPORT_HIT && is_of_set(shader, extended, SET_DIRECT3D);
}

static bool needs_ray_pipeline(const Shader *shader, const Instruction *instruction) {
    SpvOp opcode = instruction->opcode;
    return opcode == SpvOpExtInst ? is_report(shader, instruction)
                                  : opcode == SpvOpTraceRayKHR || opcode == SpvOpExecuteCallableKHR ||
                                        opcode == SpvOpIgnoreIntersectionKHR || opcode == SpvOpTerminateRayKHR;
}

static DxValue *translate_pipeline_instruction(Shader *shader, const Instruction *instruction) {
    switch (instruction->opcode) {
    case SpvOpTraceRayKHR: return translate_trace(shader, instruction);
    case SpvOpExecuteCallableKHR:
        return call_with_copy(shader, DX_CALL_SHADER, LIST(operand(shader, instruction, 0), NULL),
                              instruction->operands[1]);
    case SpvOpReportIntersectionKHR: return translate_report(shader, instruction);
    case SpvOpExtInst: return is_report(shader, instruction) ? translate_report(shader, instruction) : NULL;
    case SpvOpIgnoreIntersectionKHR: return end_shader(shader, DX_IGNORE_HIT);
    case SpvOpTerminateRayKHR: return end_shader(shader, DX_ACCEPT_HIT_AND_END_SEARCH);
    case SpvOpFunctionCall: return translate_linked_call(shader, instruction);
    default: return NULL;
    }
}

DxValue *translate_ray_instruction(Shader *shader, const Instruction *instruction) {
    if (instruction->opcode == SpvOpConvertUToAccelerationStructureKHR)
        return dxil_lacks(shader, "way to reach an acceleration structure by its address");
    if (!shader->library && needs_ray_pipeline(shader, instruction))
        return dxil_error(shader, "only the shaders of a ray tracing pipeline can do this [ray-pipeline-only]");
    DxValue *value = translate_newer_ray_operation(shader, instruction);
    if (value)
        return value;
    value = shader->library ? translate_pipeline_instruction(shader, instruction) : NULL;
    return value ? value : translate_query_instruction(shader, instruction);
}

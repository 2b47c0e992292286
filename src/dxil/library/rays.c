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
static LLVMValueRef read_lanes(Shader *shader, DxOperation operation, LLVMTypeRef type, LLVMValueRef query,
                               LLVMValueRef row, LLVMValueRef column) {
    uint32_t count = ir_part_count(type);
    if (!count) {
        LLVMValueRef arguments[] = {query, row, column};
        return dx_call(shader, operation, type, arguments + !query, !!query + !!row + !!column);
    }
    LLVMValueRef parts[4];
    bool is_matrix = LLVMGetTypeKind(type) == LLVMArrayTypeKind;
    for (uint32_t i = 0; i < count; i++) {
        LLVMValueRef index = ir_number(shader->ir, i);
        parts[i] = read_lanes(shader, operation, ir_part_type(type, i), query, is_matrix ? NULL : index,
                              is_matrix ? index : column);
    }
    return ir_compose(shader->ir, type, parts);
}

LLVMValueRef read_ray_state(Shader *shader, DxOperation operation, LLVMTypeRef type, LLVMValueRef query) {
    return read_lanes(shader, operation, type, query, NULL, NULL);
}

LLVMValueRef load_ray_built_in(Shader *shader, Pointer pointer) {
    Lifter *lifter = &shader->lifter;
    const Decoration *built_in = decoration_of(lifter, pointer.root->result, SpvDecorationBuiltIn);
    for (size_t i = 0; built_in && i < COUNT_OF(built_ins); i++) {
        if ((uint32_t)built_ins[i].built_in != built_in->values[0])
            continue;
        LLVMTypeRef type = lift_type(lifter, pointee_of(shader, pointer.root->result));
        LLVMValueRef value = read_ray_state(shader, built_ins[i].operation, type, NULL);
        for (uint32_t step = 0; step < pointer.depth; step++)
            value = choose_part(shader->ir, value, pointer.steps[step].index);
        return value;
    }
    dxil_lacks(shader,
               text_format(lifter->arena, "'%s' in a ray tracing shader", name_of(lifter, pointer.root->result)));
    return LLVMGetPoison(lift_type(lifter, pointer.type));
}

void unpack_ray(Shader *shader, const Instruction *instruction, uint32_t first, LLVMValueRef arguments[8]) {
    for (uint32_t i = 0; i < 8; i++) {
        LLVMValueRef value = operand(shader, instruction, first + i / 4 * 2 + (i % 4 == 3));
        arguments[i] = i % 4 == 3 ? value : ir_extract(shader->ir, value, i % 4);
    }
}

LLVMValueRef call_with_copy(Shader *shader, DxOperation operation, LLVMValueRef *arguments, uint32_t count,
                            Id variable) {
    Passed passed = variable ? passed_struct(shader, variable) : unused_parameter(shader, true);
    LLVMValueRef copy = arguments[count - 1] = add_local(&shader->lifter, passed.type, "");
    if (variable)
        write_passed(shader, passed, copy, load_local(shader, pointer_of(shader, variable)));
    LLVMValueRef result = dx_call(shader, operation, passed.type, arguments, count);
    if (operation != DX_REPORT_HIT)
        store_local(shader, pointer_of(shader, variable), read_passed(shader, passed, copy));
    return result;
}

static LLVMValueRef lift_trace(Shader *shader, const Instruction *instruction) {
    enum { RAY = 6, PAYLOAD = 10, ARGUMENT_COUNT = 15 };
    LLVMValueRef arguments[ARGUMENT_COUNT];
    for (uint32_t i = 0; i < RAY; i++)
        arguments[i] = operand(shader, instruction, i);
    unpack_ray(shader, instruction, RAY, arguments + RAY);
    return call_with_copy(shader, DX_TRACE_RAY, arguments, ARGUMENT_COUNT, instruction->operands[PAYLOAD]);
}

// HLSL's form names the attributes, since a shader may report several types.
static LLVMValueRef lift_report(Shader *shader, const Instruction *instruction) {
    bool is_extended = instruction->opcode == SpvOpExtInst;
    uint32_t first = is_extended ? 2 : 0;
    Id attributes = is_extended ? instruction->operands[first + 2]
                                : entry_variable(shader, shader->routine->source, SpvStorageClassHitAttributeKHR);
    return call_with_copy(shader, DX_REPORT_HIT,
                          VALUES(operand(shader, instruction, first), operand(shader, instruction, first + 1), NULL),
                          attributes);
}

static LLVMValueRef end_shader(Shader *shader, DxOperation operation) {
    if (shader->routine->stage == KILN_STAGE_ANY_HIT)
        give_back_outputs(shader, NULL);
    dx_call(shader, operation, NULL, NULL, 0);
    return LLVMBuildUnreachable(shader->ir->builder);
}

static bool is_report(const Shader *shader, const Instruction *extended) {
    return extended->operands[1] == DX_REPORT_HIT &&
           text_equal(instruction_set_of(&shader->lifter, extended), DIRECT3D_SET);
}

static bool needs_ray_pipeline(const Shader *shader, const Instruction *instruction) {
    SpvOp opcode = instruction->opcode;
    return opcode == SpvOpExtInst ? is_report(shader, instruction)
                                  : opcode == SpvOpTraceRayKHR || opcode == SpvOpExecuteCallableKHR ||
                                        opcode == SpvOpIgnoreIntersectionKHR || opcode == SpvOpTerminateRayKHR;
}

static LLVMValueRef lift_pipeline_instruction(Shader *shader, const Instruction *instruction) {
    switch (instruction->opcode) {
    case SpvOpTraceRayKHR: return lift_trace(shader, instruction);
    case SpvOpExecuteCallableKHR:
        return call_with_copy(shader, DX_CALL_SHADER, VALUES(operand(shader, instruction, 0), NULL),
                              instruction->operands[1]);
    case SpvOpReportIntersectionKHR: return lift_report(shader, instruction);
    case SpvOpExtInst: return is_report(shader, instruction) ? lift_report(shader, instruction) : NULL;
    case SpvOpIgnoreIntersectionKHR: return end_shader(shader, DX_IGNORE_HIT);
    case SpvOpTerminateRayKHR: return end_shader(shader, DX_ACCEPT_HIT_AND_END_SEARCH);
    case SpvOpFunctionCall:
    case SpvOpReturn:
    case SpvOpReturnValue: return lift_call_or_return(shader, instruction);
    default: return NULL;
    }
}

LLVMValueRef lift_ray_instruction(Shader *shader, const Instruction *instruction) {
    if (instruction->opcode == SpvOpConvertUToAccelerationStructureKHR)
        return dxil_lacks(shader, "way to reach an acceleration structure by its address");
    if (!shader->library && needs_ray_pipeline(shader, instruction))
        return dxil_error(shader, "only the shaders of a ray tracing pipeline can do this [ray-pipeline-only]");
    LLVMValueRef value = lift_newer_ray_operation(shader, instruction);
    if (value)
        return value;
    value = shader->library ? lift_pipeline_instruction(shader, instruction) : NULL;
    return value ? value : lift_query_instruction(shader, instruction);
}

// Ray queries. Each variable holds a number, which is allocated once, where its function starts.
#include "dxil/library/linked.h"

// For the candidate, and for the committed hit if the instruction chooses.
static const struct {
    SpvOp opcode;
    DxOperation operations[2];
} states[] = {
#define BOTH(opcode, name)                                                                                             \
    {                                                                                                                  \
        SpvOpRayQueryGetIntersection##opcode##KHR, {                                                                   \
            DX_QUERY_CANDIDATE_##name, DX_QUERY_COMMITTED_##name                                                       \
        }                                                                                                              \
    }
    BOTH(T, RAY_T),
    BOTH(InstanceCustomIndex, INSTANCE_ID),
    BOTH(InstanceId, INSTANCE_INDEX),
    BOTH(InstanceShaderBindingTableRecordOffset, CONTRIBUTION),
    BOTH(GeometryIndex, GEOMETRY_INDEX),
    BOTH(PrimitiveIndex, PRIMITIVE_INDEX),
    BOTH(Barycentrics, BARYCENTRICS),
    BOTH(FrontFace, FRONT_FACE),
    BOTH(ObjectRayDirection, OBJECT_RAY_DIRECTION),
    BOTH(ObjectRayOrigin, OBJECT_RAY_ORIGIN),
    BOTH(ObjectToWorld, OBJECT_TO_WORLD),
    BOTH(WorldToObject, WORLD_TO_OBJECT),
#undef BOTH
    {SpvOpRayQueryGetIntersectionTypeKHR, {DX_QUERY_CANDIDATE_TYPE, DX_QUERY_COMMITTED_STATUS}},
    {SpvOpRayQueryGetIntersectionCandidateAABBOpaqueKHR, {DX_QUERY_CANDIDATE_PROCEDURAL_NON_OPAQUE}},
    {SpvOpRayQueryGetRayTMinKHR, {DX_QUERY_RAY_TMIN}},
    {SpvOpRayQueryGetRayFlagsKHR, {DX_QUERY_RAY_FLAGS}},
    {SpvOpRayQueryGetWorldRayDirectionKHR, {DX_QUERY_WORLD_RAY_DIRECTION}},
    {SpvOpRayQueryGetWorldRayOriginKHR, {DX_QUERY_WORLD_RAY_ORIGIN}},
    {SpvOpRayQueryProceedKHR, {DX_QUERY_PROCEED}},
};

// Operands of the calls.
enum { CONSTANT_FLAGS_OPERAND = 1, TRACE_FLAGS_OPERAND = 3 };

static bool holds_queries(const Lifter *lifter, Id id) {
    const Instruction *type = definition_of(lifter, id);
    for (uint32_t i = 0; type->opcode == SpvOpTypeStruct && i < type->operand_count; i++) {
        if (holds_queries(lifter, type->operands[i]))
            return true;
    }
    return type->opcode == SpvOpTypeArray ? holds_queries(lifter, type->operands[0])
                                          : type->opcode == SpvOpTypeRayQueryKHR;
}

static void allocate_in(Shader *shader, Pointer pointer) {
    Lifter *lifter = &shader->lifter;
    if (!holds_queries(lifter, pointer.type) || !count_copied_parts(shader, lift_type(lifter, pointer.type)))
        return;
    if (definition_of(lifter, pointer.type)->opcode == SpvOpTypeRayQueryKHR) {
        LLVMValueRef query = dx_call(shader, DX_ALLOCATE_RAY_QUERY, NULL, VALUES(ir_number(shader->ir, 0)));
        LLVMBuildStore(shader->ir->builder, query, local_address(shader, pointer));
        return;
    }
    for (uint32_t i = 0; i < ir_part_count(lift_type(lifter, pointer.type)); i++)
        allocate_in(shader, pointer_step(shader, pointer, ir_number(shader->ir, i)));
}

static void allocate_among(Shader *shader, InstructionList variables) {
    FOR_EACH_INSTRUCTION(variable, variables) {
        if (variable->opcode != SpvOpVariable ||
            (variable->operands[0] != SpvStorageClassFunction && variable->operands[0] != SpvStorageClassPrivate))
            continue;
        shader->lifter.current = variable;
        allocate_in(shader, pointer_of(shader, variable->result));
    }
}

void allocate_queries(Shader *shader) {
    FOR_EACH_INSTRUCTION(global, shader->module->globals) {
        if (global->opcode == SpvOpTypeRayQueryKHR) {
            allocate_among(shader, shader->module->globals);
            allocate_among(shader, shader->routine->source->variables);
            return;
        }
    }
}

static LLVMValueRef query_of(Shader *shader, const Instruction *instruction) {
    return LLVMBuildLoad2(shader->ir->builder, shader->ir->i32,
                          local_address(shader, pointer_of(shader, instruction->operands[0])), "");
}

static LLVMValueRef lift_initialization(Shader *shader, const Instruction *instruction) {
    enum { RAY = 4, ARGUMENT_COUNT = 12 };
    LLVMValueRef arguments[ARGUMENT_COUNT] = {query_of(shader, instruction)};
    for (uint32_t i = 1; i < RAY; i++)
        arguments[i] = operand(shader, instruction, i);
    unpack_ray(shader, instruction, RAY, arguments + RAY);
    return dx_call(shader, DX_QUERY_TRACE, NULL, arguments, ARGUMENT_COUNT);
}

static LLVMValueRef lift_state(Shader *shader, const Instruction *instruction) {
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        if (states[i].opcode != instruction->opcode)
            continue;
        bool is_committed = instruction->operand_count > 1 && fixed_value(&shader->lifter, instruction->operands[1]);
        DxOperation operation = states[i].operations[is_committed];
        LLVMValueRef value = read_ray_state(shader, operation, lift_type(&shader->lifter, instruction->type),
                                            query_of(shader, instruction));
        return operation == DX_QUERY_CANDIDATE_PROCEDURAL_NON_OPAQUE ? LLVMBuildNot(shader->ir->builder, value, "")
                                                                     : value;
    }
    return NULL;
}

LLVMValueRef lift_query_instruction(Shader *shader, const Instruction *instruction) {
    switch (instruction->opcode) {
    case SpvOpRayQueryInitializeKHR: return lift_initialization(shader, instruction);
    case SpvOpRayQueryTerminateKHR: return dx_call(shader, DX_QUERY_ABORT, NULL, VALUES(query_of(shader, instruction)));
    case SpvOpRayQueryConfirmIntersectionKHR:
        return dx_call(shader, DX_QUERY_COMMIT_NON_OPAQUE_HIT, NULL, VALUES(query_of(shader, instruction)));
    case SpvOpRayQueryGenerateIntersectionKHR:
        return dx_call(shader, DX_QUERY_COMMIT_PROCEDURAL_HIT, NULL,
                       VALUES(query_of(shader, instruction), operand(shader, instruction, 1)));
    default: return instruction->opcode >= SpvOpRayQueryInitializeKHR ? lift_state(shader, instruction) : NULL;
    }
}

static uint32_t bits_known_set(LLVMValueRef value) {
    if (LLVMIsAConstantInt(value))
        return (uint32_t)LLVMConstIntGetZExtValue(value);
    bool is_union = LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMOr;
    return is_union && LLVMIsAConstantInt(LLVMGetOperand(value, 1)) ? bits_known_set(LLVMGetOperand(value, 1)) : 0;
}

// A driver makes leaner code for the flags that every trace of a query has.
static uint32_t constant_flags(LLVMValueRef query) {
    uint32_t flags = UINT32_MAX;
    for (LLVMUseRef use = LLVMGetFirstUse(query); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!dx_operation_of(user))
            return 0;
        if (dx_operation_of(user) == DX_QUERY_TRACE)
            flags &= bits_known_set(LLVMGetOperand(user, TRACE_FLAGS_OPERAND));
    }
    return flags == UINT32_MAX ? 0 : flags;
}

void finish_queries(Shader *shader) {
    LLVMValueRef allocator = LLVMGetNamedFunction(shader->ir->module, "dx.op.allocateRayQuery");
    for (LLVMUseRef use = allocator ? LLVMGetFirstUse(allocator) : NULL; use;) {
        LLVMValueRef query = LLVMGetUser(use);
        use = LLVMGetNextUse(use);
        if (LLVMGetFirstUse(query))
            LLVMSetOperand(query, CONSTANT_FLAGS_OPERAND, ir_number(shader->ir, constant_flags(query)));
        else
            LLVMInstructionEraseFromParent(query);
    }
}

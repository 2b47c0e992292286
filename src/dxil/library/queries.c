// Ray queries. Each variable holds a number, which is allocated once, where its function starts.
#include "dxil/library/linked.h"

// Each row has the operation for the candidate hit and, if the instruction can choose, that for the committed hit.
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

static bool holds_queries(const Shader *shader, Id id) {
    const Instruction *type = definition_of(shader, id);
    for (uint32_t i = 0; type->opcode == SpvOpTypeStruct && i < type->operand_count; i++) {
        if (holds_queries(shader, type->operands[i]))
            return true;
    }
    return type->opcode == SpvOpTypeArray ? holds_queries(shader, type->operands[0])
                                          : type->opcode == SpvOpTypeRayQueryKHR;
}

static void allocate_in(Shader *shader, Pointer pointer) {
    if (!holds_queries(shader, pointer.type) || !count_copied_parts(shader, type_for(shader, pointer.type)))
        return;
    if (definition_of(shader, pointer.type)->opcode == SpvOpTypeRayQueryKHR) {
        DxValue *query = dx_call(shader, DX_ALLOCATE_RAY_QUERY, NULL, LIST(dx_number(shader->dx, 0)));
        dx_store(shader->dx, query, local_address(shader, pointer));
        return;
    }
    for (uint32_t i = 0; i < dx_part_count(type_for(shader, pointer.type)); i++)
        allocate_in(shader, pointer_step(shader, pointer, dx_number(shader->dx, i)));
}

static void allocate_among(Shader *shader, InstructionList variables) {
    FOR_EACH_INSTRUCTION(variable, variables) {
        if (variable->opcode != SpvOpVariable ||
            (variable->operands[0] != SpvStorageClassFunction && variable->operands[0] != SpvStorageClassPrivate))
            continue;
        shader->current = variable;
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

static DxValue *query_of(Shader *shader, const Instruction *instruction) {
    return dx_load(shader->dx, local_address(shader, pointer_of(shader, instruction->operands[0])));
}

static DxValue *translate_initialization(Shader *shader, const Instruction *instruction) {
    enum { RAY = 4, ARGUMENT_COUNT = 12 };
    DxValue *arguments[ARGUMENT_COUNT] = {query_of(shader, instruction)};
    for (uint32_t i = 1; i < RAY; i++)
        arguments[i] = operand(shader, instruction, i);
    unpack_ray(shader, instruction, RAY, arguments + RAY);
    return dx_call(shader, DX_QUERY_TRACE, NULL, arguments, ARGUMENT_COUNT);
}

static DxValue *translate_state(Shader *shader, const Instruction *instruction) {
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        if (states[i].opcode != instruction->opcode)
            continue;
        bool is_committed = instruction->operand_count > 1 && fixed_number(shader, instruction->operands[1]);
        DxOperation operation = states[i].operations[is_committed];
        DxValue *value =
            read_ray_state(shader, operation, type_for(shader, instruction->type), query_of(shader, instruction));
        return operation == DX_QUERY_CANDIDATE_PROCEDURAL_NON_OPAQUE ? dx_not(shader->dx, value) : value;
    }
    return NULL;
}

DxValue *translate_query_instruction(Shader *shader, const Instruction *instruction) {
    switch (instruction->opcode) {
    case SpvOpRayQueryInitializeKHR: return translate_initialization(shader, instruction);
    case SpvOpRayQueryTerminateKHR: return dx_call(shader, DX_QUERY_ABORT, NULL, LIST(query_of(shader, instruction)));
    case SpvOpRayQueryConfirmIntersectionKHR:
        return dx_call(shader, DX_QUERY_COMMIT_NON_OPAQUE_HIT, NULL, LIST(query_of(shader, instruction)));
    case SpvOpRayQueryGenerateIntersectionKHR:
        return dx_call(shader, DX_QUERY_COMMIT_PROCEDURAL_HIT, NULL,
                       LIST(query_of(shader, instruction), operand(shader, instruction, 1)));
    default: return instruction->opcode >= SpvOpRayQueryInitializeKHR ? translate_state(shader, instruction) : NULL;
    }
}

static uint32_t bits_known_set(const DxValue *value) {
    if (value->opcode == OP_OR)
        value = dx_operand(value, 1);
    return dx_is_number(value) ? (uint32_t)value->bits : 0;
}

// An allocation's `number` collects the flags that all its traces have. Any use other than by a dx.op call clears it.
static void note_uses(const DxValue *user) {
    DxOperation operation = dx_operation_of(user);
    for (uint32_t i = 0; i < user->count; i++) {
        DxValue *query = dx_operand(user, i);
        if (dx_operation_of(query) == DX_ALLOCATE_RAY_QUERY && (!operation || operation == DX_QUERY_TRACE))
            query->number &= operation ? bits_known_set(dx_operand(user, TRACE_FLAGS_OPERAND)) : 0;
    }
}

// A driver makes leaner code for the flags that every trace of a query has.
void finish_queries(Shader *shader, const DxValue *function) {
    if (!dx_find_global(shader->dx, "dx.op.allocateRayQuery"))
        return;
    DxValues queries = {0};
    DX_EACH_INSTRUCTION(instruction, function) {
        instruction->number = UINT32_MAX;
        if (dx_operation_of(instruction) == DX_ALLOCATE_RAY_QUERY)
            ARRAY_PUSH(shader->dx->arena, queries, instruction);
    }
    DX_EACH_INSTRUCTION(instruction, function)
        note_uses(instruction);
    FOR_EACH(DxValue *, query, queries)
        if ((*query)->number != UINT32_MAX)
            (*query)->operands[CONSTANT_FLAGS_OPERAND] = dx_number(shader->dx, (*query)->number);
}

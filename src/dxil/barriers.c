// Barriers: SPIR-V's, which become DX_BARRIER, and HLSL's Barrier(), which names kinds of memory or a resource.
#include "base/stages.h"
#include "dxil/resource/access.h"

// Barrier()'s two arguments.
enum { MEMORY_VIEWS = 1, MEMORY_SHARED = 2, MEMORY_OF_NODES = 12, MEMORY_ALL = 15 };
enum { GROUP_SYNC = 1, GROUP_SCOPE = 2, DEVICE_SCOPE = 4, REORDER_SCOPE = 8, ALL_SEMANTICS = 15 };
enum { MODEL_OF_REORDERING = 9 };

static bool has_group(KilnStage stage) {
    return stage_has_groups(stage) || stage == KILN_STAGE_LIBRARY;
}

static DxValue *refuse_group(Shader *shader) {
    return dxil_error(shader,
                      "only compute, mesh and amplification shaders have barriers for a group [barrier-without-group]");
}

// `scopes` holds the memory scope, and then the memory semantics.
static DxValue *barrier(Shader *shader, const uint32_t *scopes, bool waits) {
    uint64_t scope = fixed_number(shader, scopes[0]), semantics = fixed_number(shader, scopes[1]);
    bool is_in_group = has_group(shader->routine->stage);
    bool is_of_shared = semantics & SpvMemorySemanticsWorkgroupMemoryMask;
    if (!is_in_group && (waits || (is_of_shared && shader->options->is_from_hlsl)))
        return refuse_group(shader);
    uint32_t mode = is_of_shared && is_in_group ? BARRIER_SHARED_MEMORY : 0;
    if (semantics & (SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask))
        mode |= is_in_group && (scope == SpvScopeWorkgroup || scope == SpvScopeSubgroup) ? BARRIER_GROUP_VIEWS
                                                                                         : BARRIER_DEVICE_VIEWS;
    if (waits)
        mode |= BARRIER_WAITS | (mode ? 0 : BARRIER_SHARED_MEMORY); // it must order some memory
    return mode ? dx_call(shader, DX_BARRIER, NULL, LIST(dx_number(shader->dx, mode))) : nothing(shader);
}

bool is_barrier(DxOperation operation) {
    return operation == DX_BARRIER || operation == DX_BARRIER_BY_MEMORY_TYPE ||
           operation == DX_BARRIER_BY_MEMORY_HANDLE;
}

static uint32_t memory_of(DxValue *call) {
    return dx_operation_of(call) == DX_BARRIER_BY_MEMORY_TYPE ? number_in(dx_operand(call, 1)) : MEMORY_VIEWS;
}

static uint32_t semantics_of(DxValue *call) {
    return number_in(dx_operand(call, 2));
}

// MEMORY_ALL means only the memory that the stage has, so it does not need a thread group.
bool barrier_needs_group(DxValue *call) {
    if (dx_operation_of(call) == DX_BARRIER)
        return number_in(dx_operand(call, 1)) != BARRIER_DEVICE_VIEWS;
    return (memory_of(call) != MEMORY_ALL && memory_of(call) & MEMORY_SHARED) ||
           semantics_of(call) & (GROUP_SYNC | GROUP_SCOPE);
}

// Whether the linker can turn the call into a DX_BARRIER.
static bool has_older_form(DxValue *call) {
    uint32_t memory = memory_of(call), semantics = semantics_of(call);
    return dx_operation_of(call) == DX_BARRIER_BY_MEMORY_TYPE &&
           (memory & MEMORY_SHARED || semantics & GROUP_SYNC ||
            (memory & MEMORY_VIEWS && semantics & (GROUP_SCOPE | DEVICE_SCOPE)));
}

ModelRequirement barrier_needs(DxValue *call) {
    DxOperation operation = dx_operation_of(call);
    if (operation != DX_BARRIER && semantics_of(call) & REORDER_SCOPE)
        return (ModelRequirement){MODEL_OF_REORDERING, IN_RAY_GENERATION | IN_LIBRARY};
    return (ModelRequirement){operation == DX_BARRIER || has_older_form(call) ? 0 : dx_model_of(operation),
                              barrier_needs_group(call) ? IN_GROUPS | IN_LIBRARY : dx_stages_of(operation)};
}

static bool are_flags(DxValue *value, uint32_t all) {
    return dx_is_number(value) && !(number_in(value) & ~all);
}

// (kinds of memory or a resource, semantics)
static DxValue *barrier_by_memory(Shader *shader, const Instruction *instruction) {
    DxOperation operation = instruction->operands[1];
    bool is_by_type = operation == DX_BARRIER_BY_MEMORY_TYPE;
    DxValue *memory =
        is_by_type ? operand(shader, instruction, 2) : descriptor_of(shader, instruction->operands[2], false).handle;
    DxValue *semantics = operand(shader, instruction, 3);
    if (!memory)
        return nothing(shader);
    if (!are_flags(semantics, ALL_SEMANTICS) || (is_by_type && !are_flags(memory, MEMORY_ALL)))
        return dxil_lacks(shader, "barrier with flags that are unknown or not constant");
    if (is_by_type && number_in(memory) != MEMORY_ALL && number_in(memory) & MEMORY_OF_NODES)
        return dxil_lacks(shader, "memory of nodes outside a work graph");
    DxValue *call = dx_call(shader, operation, NULL, LIST(memory, semantics));
    ModelRequirement needs = barrier_needs(call);
    need_model(shader, needs.model, "this barrier");
    if (barrier_needs_group(call) && !has_group(shader->routine->stage))
        return refuse_group(shader);
    if (!(needs.stages >> shader->routine->stage & 1))
        return dxil_error(shader, "only a ray generation shader has barriers with REORDER_SCOPE [operation-in-stage]");
    return call;
}

DxValue *translate_barrier(Shader *shader, const Instruction *instruction) {
    const uint32_t *operands = instruction->operands;
    switch (instruction->opcode) {
    case SpvOpControlBarrier:
        return barrier(shader, operands + 1, fixed_number(shader, operands[0]) != SpvScopeSubgroup);
    case SpvOpMemoryBarrier: return barrier(shader, operands, false);
    case SpvOpExtInst:
        return is_barrier(operands[1]) && is_of_set(shader, instruction, SET_DIRECT3D)
                   ? barrier_by_memory(shader, instruction)
                   : NULL;
    default: return NULL;
    }
}

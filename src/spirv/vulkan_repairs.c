#include "spirv/vulkan_repairs.h"

#include "ir/code.h"
#include "ir/type_parts.h"

// A ray tracing shader may go on in another lane after it calls one, and demoting makes a pixel a helper.
static bool is_volatile(const Module *module, SpvExecutionModel model, SpvBuiltIn built_in) {
    bool can_move = model >= SpvExecutionModelRayGenerationKHR && model <= SpvExecutionModelCallableKHR &&
                    model != SpvExecutionModelAnyHitKHR;
    switch (built_in) {
    case SpvBuiltInHelperInvocation: return module->version >= SPIRV_1_6;
    case SpvBuiltInRayTmaxKHR: return model == SpvExecutionModelIntersectionKHR;
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupLocalInvocationId:
    case SpvBuiltInSMIDNV:
    case SpvBuiltInWarpIDNV: return can_move;
    default: return can_move && built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask;
    }
}

static bool mark_volatile_built_ins(Module *module) {
    bool is_changed = false;
    FOR_EACH(const EntryPoint, entry, module->entry_points) {
        FOR_EACH(const Id, id, entry->interface) {
            const Decoration *built_in = module_find_decoration(module, *id, NO_MEMBER, SpvDecorationBuiltIn);
            if (!built_in || !is_volatile(module, entry->model, built_in->values[0]) ||
                module->memory_model == SpvMemoryModelVulkan ||
                module_find_decoration(module, *id, NO_MEMBER, SpvDecorationVolatile))
                continue;
            module_decorate(module, *id, NO_MEMBER, SpvDecorationVolatile, NULL, 0);
            is_changed = true;
        }
    }
    return is_changed;
}

// Memory semantics need both an ordering and a storage class; either one alone means nothing.
static uint32_t meaningful_semantics(uint32_t semantics) {
    enum {
        ORDERS = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask,
        STORAGE = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask |
                  SpvMemorySemanticsImageMemoryMask | SpvMemorySemanticsOutputMemoryMask,
    };
    if (semantics & SpvMemorySemanticsSequentiallyConsistentMask)
        return meaningful_semantics((semantics ^ SpvMemorySemanticsSequentiallyConsistentMask) |
                                    SpvMemorySemanticsAcquireReleaseMask);
    return !(semantics & ORDERS) == !(semantics & STORAGE) ? semantics : semantics & SpvMemorySemanticsVolatileMask;
}

static bool repair_semantics(Module *module, Instruction *instruction, uint32_t index) {
    const Instruction *given = module_definition(module, instruction->operands[index]);
    if (given->opcode != SpvOpConstant || meaningful_semantics(given->operands[0]) == given->operands[0])
        return false;
    instruction->operands[index] =
        module_intern(module, SpvOpConstant, given->type, OPERANDS(meaningful_semantics(given->operands[0])));
    return true;
}

// To assign to a swizzle of all of an output's components, glslang loads the output and then takes nothing from it.
static bool repair_swizzle(Module *module, const Instruction *shuffle) {
    Instruction *load = module_definition(module, shuffle->operands[0]);
    if (load->opcode != SpvOpLoad || load->next != shuffle || shuffle->operands[1] == load->result ||
        shuffle->next->opcode != SpvOpStore || shuffle->next->operands[0] != load->operands[0] ||
        module_definition(module, module_type_of(module, load->operands[0]))->operands[0] != SpvStorageClassOutput)
        return false;
    for (uint32_t i = 2; i < shuffle->operand_count; i++) {
        if (shuffle->operands[i] < module_definition(module, load->type)->operands[1])
            return false;
    }
    load->opcode = SpvOpUndef;
    load->operand_count = 0;
    return true;
}

// Vulkan wants every scalar at its own alignment, however little the pointer that leads to it promises.
static bool repair_alignment(const Module *module, Instruction *access, uint32_t mask_index) {
    if (access->operand_count <= mask_index + 1 || !(access->operands[mask_index] & SpvMemoryAccessAlignedMask))
        return false;
    Id pointee = module_definition(module, module_type_of(module, access->operands[0]))->operands[1];
    uint32_t given = access->operands[mask_index + 1], needed = widest_scalar(module, pointee);
    access->operands[mask_index + 1] = MAX(given, needed);
    return given < needed;
}

static bool repair_instruction(Module *module, Instruction *instruction) {
    enum { SEMANTICS = 2, UNEQUAL_SEMANTICS };
    SpvOp opcode = instruction->opcode;
    if (opcode == SpvOpLoad || opcode == SpvOpStore)
        return repair_alignment(module, instruction, opcode == SpvOpLoad ? 1 : 2);
    bool is_changed = opcode == SpvOpAtomicCompareExchange && repair_semantics(module, instruction, UNEQUAL_SEMANTICS);
    if (opcode == SpvOpControlBarrier || (opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor) ||
        opcode == SpvOpAtomicFAddEXT || opcode == SpvOpAtomicFMinEXT || opcode == SpvOpAtomicFMaxEXT)
        return repair_semantics(module, instruction, SEMANTICS) || is_changed;
    return opcode == SpvOpVectorShuffle && module->entry_points.count &&
           module->entry_points.items->model == SpvExecutionModelMeshEXT && repair_swizzle(module, instruction);
}

bool repair_for_vulkan(Module *module) {
    bool is_changed = mark_volatile_built_ins(module);
    FOR_EACH_CODE(instruction, module)
        is_changed |= repair_instruction(module, instruction);
    return is_changed;
}

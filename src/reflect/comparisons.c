// Vulkan's samplers have one type, so only their uses tell which of them compare.
#include "reflect/reflector.h"

const Instruction *descriptor_source(const Module *module, Id value, bool of_sampler) {
    const Instruction *source = module_definition(module, value);
    while (source->opcode == SpvOpSampledImage || source->opcode == SpvOpImage || source->opcode == SpvOpCopyObject) {
        of_sampler &= source->opcode != SpvOpImage;
        source = module_definition(module, source->operands[of_sampler && source->opcode == SpvOpSampledImage]);
    }
    return source;
}

bool is_comparison(SpvOp opcode) {
    switch (opcode) {
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleDrefExplicitLod:
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageSampleProjDrefExplicitLod:
    case SpvOpImageDrefGather:
    case SpvOpImageSparseSampleDrefImplicitLod:
    case SpvOpImageSparseSampleDrefExplicitLod:
    case SpvOpImageSparseDrefGather: return true;
    default: return false;
    }
}

Id root_of_descriptor(const Module *module, const Instruction *source) {
    while (source->opcode == SpvOpLoad || is_access_chain(source) || source->opcode == SpvOpCopyObject)
        source = module_definition(module, source->operands[0]);
    return source->result;
}

// Marks the operand's sampler as comparing, and returns whether it was not marked before.
static bool note_comparison(const Module *module, Id operand, bool *compares) {
    Id root = root_of_descriptor(module, descriptor_source(module, operand, true));
    bool has_changed = !compares[root];
    compares[root] = true;
    return has_changed;
}

static bool note_comparisons_of(const Module *module, const Instruction *instruction, bool *compares) {
    if (instruction->opcode != SpvOpFunctionCall)
        return is_comparison(instruction->opcode) && note_comparison(module, instruction->operands[0], compares);
    bool has_changed = false;
    const Instruction *parameter = module_id(module, instruction->operands[0])->function->parameters.first;
    for (uint32_t i = 1; parameter && i < instruction->operand_count; i++, parameter = parameter->next)
        has_changed |= compares[parameter->result] && note_comparison(module, instruction->operands[i], compares);
    return has_changed;
}

// Each round carries what is known of a parameter to the callers' arguments.
const bool *find_comparisons(Arena *arena, const Module *module) {
    bool *compares = NEW_ARRAY(arena, bool, module->ids.count);
    for (bool has_news = true; has_news;) {
        has_news = false;
        for (const Function *function = module->first_function; function; function = function->next)
            FOR_EACH_BLOCK(block, function)
                FOR_EACH_INSTRUCTION(instruction, block->code)
                    has_news |= note_comparisons_of(module, instruction, compares);
    }
    return compares;
}

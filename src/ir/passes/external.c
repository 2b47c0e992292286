// Brings a module that was read from SPIR-V into the plain form that Kiln's own front end emits.
#include "ir/passes/context.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

enum {
    ACCESS_HINTS = SpvMemoryAccessAlignedMask | SpvMemoryAccessNontemporalMask,
    MOST_ACCESS_WORDS = 3, // a mask, an alignment and a scope
};

// "" if it is no extended instruction.
static const char *set_of(const Module *module, const Instruction *instruction) {
    return instruction->opcode == SpvOpExtInst
               ? (const char *)module_definition(module, instruction->operands[0])->operands
               : "";
}

static bool is_debug_information(const Module *module, const Instruction *instruction) {
    const char *set = set_of(module, instruction);
    return (text_starts_with(set, "NonSemantic.") && !text_equal(set, "NonSemantic.DebugPrintf")) ||
           text_equal(set, "OpenCL.DebugInfo.100") || text_equal(set, "DebugInfo");
}

static bool is_debug_line(const Module *module, const Instruction *instruction) {
    return text_equal(set_of(module, instruction), "NonSemantic.Shader.DebugInfo.100") &&
           instruction->operands[1] == NonSemanticShaderDebugInfo100DebugLine;
}

// The operands are the set, the instruction, a DebugSource, two lines and two columns.
static uint32_t read_debug_line(Module *module, const Instruction *instruction) {
    const Instruction *source = module_definition(module, instruction->operands[2]);
    uint32_t line = 0, column = 0;
    read_index(module, instruction->operands[3], &line);
    read_index(module, instruction->operands[5], &column);
    return module_add_line(module, (const char *)module_definition(module, source->operands[2])->operands, line,
                           column);
}

// Of the debug information, only the lines are kept.
static void remove_debug_information(Module *module, InstructionList *list) {
    uint32_t line = 0;
    FOR_EACH_INSTRUCTION(instruction, *list) {
        if (is_debug_line(module, instruction))
            line = read_debug_line(module, instruction);
        if (is_debug_information(module, instruction))
            instruction_remove(list, instruction);
        else if (!instruction->line)
            instruction->line = line;
    }
}

// Removes memory operands that have no effect, since any memory operand keeps an access from being merged with equal
// ones.
static void remove_needless_operands(const Module *module, Instruction *access) {
    uint32_t start = access->opcode == SpvOpLoad ? 1 : 2;
    SpvStorageClass storage = type_definition_of(module, access->operands[0])->operands[0];
    if (access->operand_count > start && storage != SpvStorageClassPhysicalStorageBuffer &&
        (!(access->operands[start] & ~(uint32_t)ACCESS_HINTS) || storage == SpvStorageClassFunction ||
         storage == SpvStorageClassPrivate))
        access->operand_count = (uint16_t)start;
}

static uint32_t access_length(uint32_t mask) {
    return 1 +
           (uint32_t)__builtin_popcount(mask & (SpvMemoryAccessAlignedMask | SpvMemoryAccessMakePointerAvailableMask |
                                                SpvMemoryAccessMakePointerVisibleMask));
}

// Appends what one side of a copy takes of the memory operands: all but the other side's scope.
static void add_access(Instruction *access, const uint32_t *words) {
    bool is_load = access->opcode == SpvOpLoad;
    uint32_t other = is_load ? SpvMemoryAccessMakePointerAvailableMask : SpvMemoryAccessMakePointerVisibleMask;
    uint32_t mask = words[0] & ~other, *added = access->operands + access->operand_count;
    for (uint32_t i = 0; i < access_length(mask); i++)
        added[i] = i ? words[i] : mask;
    if (mask & SpvMemoryAccessMakePointerVisibleMask)
        added[access_length(mask) - 1] = words[access_length(words[0]) - 1];
    access->operand_count += (uint16_t)access_length(mask);
}

// Of two sets of memory operands, the first is the target's. A single one is for both.
static void expand_copy(Module *module, InstructionList *code, Instruction *copy) {
    uint32_t load_words[1 + MOST_ACCESS_WORDS] = {copy->operands[1]};
    uint32_t store_words[2 + MOST_ACCESS_WORDS] = {copy->operands[0]};
    Instruction load = form_of(SpvOpLoad, pointee_of(module, copy->operands[1]), load_words, 1);
    Instruction store = form_of(SpvOpStore, 0, store_words, 2);
    if (copy->operand_count > 2) {
        uint32_t second = 2 + access_length(copy->operands[2]);
        add_access(&store, copy->operands + 2);
        add_access(&load, copy->operands + (second < copy->operand_count ? second : 2));
    }
    remove_needless_operands(module, &load);
    remove_needless_operands(module, &store);
    store_words[1] = insert_instruction(module, code, copy, load, copy->line)->result;
    insert_instruction(module, code, copy, store, copy->line);
    instruction_remove(code, copy);
}

// Modf and Frexp would keep the variable that they write in memory.
static void expand_output_parameter(Module *module, InstructionList *code, Instruction *call) {
    uint32_t number = call->operands[1] == GLSLstd450Modf ? GLSLstd450ModfStruct : GLSLstd450FrexpStruct;
    Id pointer = call->operands[3], part_type = pointee_of(module, pointer);
    Id type = module_intern(module, SpvOpTypeStruct, 0, OPERANDS(call->type, part_type));
    Id parts = insert_instruction(module, code, call,
                                  form_of(SpvOpExtInst, type, OPERANDS(call->operands[0], number, call->operands[2])),
                                  call->line)
                   ->result;
    Id second = insert_instruction(module, code, call, form_of(SpvOpCompositeExtract, part_type, OPERANDS(parts, 1)),
                                   call->line)
                    ->result;
    insert_instruction(module, code, call, form_of(SpvOpStore, 0, OPERANDS(pointer, second)), call->line);
    call->opcode = SpvOpCompositeExtract;
    call->operands[0] = parts;
    call->operands[1] = 0;
    call->operand_count = 2;
}

// The mark on an index is lost if the index folds or comes out of a variable.
static void inherit_non_uniform(const Module *module, Instruction *chain) {
    for (uint32_t i = 1; i < chain->operand_count; i++)
        chain->flags |= module_definition(module, chain->operands[i])->flags & VALUE_NON_UNIFORM;
}

static void normalize_instruction(Passes *passes, InstructionList *code, Instruction *instruction) {
    Module *module = passes->module;
    if (!opcode_info(instruction->opcode))
        fail(passes, KILN_SEVERITY_UNSUPPORTED, instruction->line,
             "Kiln does not know the instruction with opcode %u [not-in-dxil]", instruction->opcode);
    // Decorations other than a rounding mode describe the instruction as written, and need not hold once it is
    // simplified.
    if (instruction->result &&
        !module_find_decoration(module, instruction->result, NO_MEMBER, SpvDecorationFPRoundingMode))
        module_id(module, instruction->result)->decorations = NULL;
    if (instruction->opcode == SpvOpLoad || instruction->opcode == SpvOpStore)
        remove_needless_operands(module, instruction);
    else if (instruction->opcode == SpvOpCopyMemory)
        expand_copy(module, code, instruction);
    else if (is_access_chain(instruction))
        inherit_non_uniform(module, instruction);
    else if (text_equal(set_of(module, instruction), "GLSL.std.450") &&
             (instruction->operands[1] == GLSLstd450Modf || instruction->operands[1] == GLSLstd450Frexp))
        expand_output_parameter(module, code, instruction);
}

static void normalize_function(Passes *passes, Function *function) {
    FOR_EACH_BLOCK(block, function) {
        remove_debug_information(passes->module, &block->code);
        FOR_EACH_INSTRUCTION(instruction, block->code)
            normalize_instruction(passes, &block->code, instruction);
    }
    demote_phis(passes->module, function);
    reserve_notes(passes);
    name_joins(passes, function);
}

// Constants are folded with denormals, and rounded to the nearest.
static bool has_other_float_mode(const Module *module) {
    return module_has_capability(module, SpvCapabilityDenormFlushToZero) ||
           module_has_capability(module, SpvCapabilityRoundingModeRTZ);
}

void normalize_external_module(Passes *passes) {
    Module *module = passes->module;
    passes->first_own_id = module->ids.count;
    remove_debug_information(module, &module->globals);
    fold_specialization_constants(passes);
    passes->leaves_floats_unfolded = has_other_float_mode(module);
    for (Function *function = module->first_function; function && !passes->failed; function = function->next) {
        if (function->first_block)
            normalize_function(passes, function);
    }
    reserve_notes(passes);
}

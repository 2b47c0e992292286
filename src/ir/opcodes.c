#include "ir/opcodes.h"

enum {
    ROW_NONE,
#define OPCODE(number, name, has_type, has_result, fixed_count, tail, literal_mask) ROW_##number,
#include "spirv_opcodes.inc"
#undef OPCODE
};

static const uint16_t row_of_opcode[] = {
#define OPCODE(number, name, has_type, has_result, fixed_count, tail, literal_mask) [number] = ROW_##number,
#include "spirv_opcodes.inc"
#undef OPCODE
};

static const OpcodeInfo rows[] = {
    {0},
#define OPCODE(number, name, has_type, has_result, fixed_count, tail, literal_mask)                                    \
    {literal_mask, fixed_count, tail, has_type, has_result},
#include "spirv_opcodes.inc"
#undef OPCODE
};

const OpcodeInfo *opcode_info(uint32_t opcode) {
    return opcode < COUNT_OF(row_of_opcode) && row_of_opcode[opcode] ? &rows[row_of_opcode[opcode]] : NULL;
}

const char *opcode_name(uint32_t opcode) {
    switch (opcode) {
#define OPCODE(number, name, has_type, has_result, fixed_count, tail, literal_mask)                                    \
    case number:                                                                                                       \
        return name;
#include "spirv_opcodes.inc"
#undef OPCODE
    default: return "an unknown instruction";
    }
}

static bool is_past_string(const Instruction *instruction, uint32_t start, uint32_t index) {
    return memchr(instruction->operands + start, 0, (index - start) * sizeof(uint32_t)) != NULL;
}

// OpSpecConstantOp wraps another opcode, whose operands follow.
static bool wrapped_operand_is_id(const Module *module, const Instruction *instruction, uint32_t index) {
    Instruction wrapped = {.opcode = (uint16_t)instruction->operands[0], .operands = instruction->operands + 1};
    return index > 0 && operand_is_id(module, &wrapped, index - 1);
}

bool operand_is_id(const Module *module, const Instruction *instruction, uint32_t index) {
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    if (!info)
        return false;
    if (index < info->fixed_count)
        return !(info->literal_mask >> index & 1);
    uint32_t start = info->fixed_count;
    switch ((OperandTail)info->tail) {
    case TAIL_LITERALS: return instruction->opcode == SpvOpExecutionModeId || instruction->opcode == SpvOpDecorateId;
    case TAIL_IDS:
        return instruction->opcode != SpvOpSpecConstantOp || wrapped_operand_is_id(module, instruction, index);
    case TAIL_STRING_THEN_IDS: return is_past_string(instruction, start, index);
    case TAIL_MEMORY_ACCESS: return index > start + !!(instruction->operands[start] & SpvMemoryAccessAlignedMask);
    case TAIL_CASES: {
        const Instruction *selector = module_definition(module, module_type_of(module, instruction->operands[0]));
        uint32_t literal_words = selector->operands[0] > 32 ? 2 : 1;
        return (index - start) % (literal_words + 1) == literal_words;
    }
    }
    return false;
}

bool is_float_arithmetic(const Module *module, const Instruction *instruction) {
    if (instruction->opcode != SpvOpExtInst && (instruction->opcode < SpvOpFNegate || instruction->opcode > SpvOpDot))
        return false;
    const Instruction *type = module_definition(module, instruction->type);
    while (type->opcode == SpvOpTypeMatrix || type->opcode == SpvOpTypeVector)
        type = module_definition(module, type->operands[0]);
    return type->opcode == SpvOpTypeFloat;
}

bool is_only_information(const char *instruction_set) {
    return text_starts_with(instruction_set, "NonSemantic.") || strstr(instruction_set, "DebugInfo") ||
           strstr(instruction_set, "SPIRV.debug");
}

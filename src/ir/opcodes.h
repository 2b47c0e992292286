// What the SPIR-V grammar says of each opcode.
#pragma once

#include "ir/module.h"

typedef enum OperandTail {
    TAIL_LITERALS,
    TAIL_IDS,
    TAIL_STRING_THEN_IDS,
    TAIL_MEMORY_ACCESS, // a mask, an alignment if it asks for one, then ids
    TAIL_CASES,         // pairs of a literal as wide as the selector and a label
} OperandTail;

typedef struct OpcodeInfo {
    uint32_t literal_mask; // bit i: operand i is a literal
    uint8_t fixed_count;   // the operands that the mask describes
    uint8_t tail;          // an OperandTail: the operands after those
    bool has_type, has_result;
} OpcodeInfo;

// NULL if the SPIR-V headers that Kiln was built with do not know the opcode.
const OpcodeInfo *opcode_info(uint32_t opcode);
const char *opcode_name(uint32_t opcode);

// Whether `precise` has a meaning for the instruction.
bool is_float_arithmetic(const Module *module, const Instruction *instruction);

// Whether operand `index` is an id. Every operand of an extended instruction counts as one.
bool operand_is_id(const Module *module, const Instruction *instruction, uint32_t index);

// Whether the instructions of this extended set do nothing at run time.
bool is_only_information(const char *instruction_set);

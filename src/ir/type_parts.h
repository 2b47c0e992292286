// What a type is made of.
#pragma once

#include "ir/module.h"

// The types that it is made of are its first so many operands.
uint32_t type_part_count(const Instruction *type);
// In bytes, of the type with this id.
uint32_t widest_scalar(const Module *module, Id id);

static inline Id module_part_type(const Module *module, Id type, uint32_t index) {
    const Instruction *definition = module_definition(module, type);
    return definition->operands[definition->opcode == SpvOpTypeStruct ? index : 0];
}

// With no array, matrix or vector around it.
Id module_innermost_type(const Module *module, Id type);
// Whether that is an integer with a sign.
bool module_is_signed(const Module *module, Id type);

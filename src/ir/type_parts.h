// What a type is made of.
#pragma once

#include "ir/module.h"

// The number of leading operands that are the types of its members or elements.
uint32_t type_part_count(const Instruction *type);
// The size in bytes of the widest scalar within the type.
uint32_t widest_scalar(const Module *module, Id id);

static inline Id module_part_type(const Module *module, Id type, uint32_t index) {
    const Instruction *definition = module_definition(module, type);
    return definition->operands[definition->opcode == SpvOpTypeStruct ? index : 0];
}

// The type without any array, matrix or vector around it.
Id module_innermost_type(const Module *module, Id type);
// Whether the innermost type is a signed integer.
bool module_is_signed(const Module *module, Id type);

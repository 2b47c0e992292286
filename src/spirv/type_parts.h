// What a type is made of.
#pragma once

#include "spirv/module.h"

// The types that it is made of are its first so many operands.
uint32_t type_part_count(const Instruction *type);
// In bytes, of the type with this id.
uint32_t widest_scalar(const Module *module, Id id);

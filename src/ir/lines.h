// Finds the source's line for what has none of its own, so that a message can point at it.
#pragma once

#include "ir/module.h"

// The line of the id's definition, or else of the first instruction that uses it; 0 if neither has one. A type is
// found through the variables and values that have it.
uint32_t line_of_id(const Module *module, Id id);
// line_of_id for the first variable that is this built-in, or that has it as a member.
uint32_t line_of_built_in(const Module *module, SpvBuiltIn built_in);
// line_of_id for the first entry point's function.
uint32_t line_of_entry_point(const Module *module);
// The line of the first instruction, in any function, whose opcode is in this range.
uint32_t line_of_opcode(const Module *module, SpvOp first, SpvOp last);

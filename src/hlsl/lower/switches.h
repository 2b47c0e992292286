// What statements.c and switches.c need of each other.
#pragma once

#include "hlsl/lower/lower.h"

// statements.c

uint32_t selection_control(const Attribute *attributes);
void lower_statement(Lowerer *lowerer, const Statement *statement);

// switches.c

void lower_switch(Lowerer *lowerer, const Statement *statement);
// Lowers the condition of an if or a loop. While control is jumping to a case label, the result is whether the body
// holds that label.
Id lower_condition(Lowerer *lowerer, const Statement *statement);
void lower_searched_statements(Lowerer *lowerer, const Statement *first);

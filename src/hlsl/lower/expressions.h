// Lowers the nodes of the checked tree: expressions, statements and calls.
#pragma once

#include "hlsl/lower/lower.h"

// expressions.c

Id lower_value(Lowerer *lowerer, const Expr *expr);
Place lower_place(Lowerer *lowerer, const Expr *expr);
// As lower_place, for an operand that a member, swizzle or element is taken from, or that is passed by address.
Place lower_whole(Lowerer *lowerer, const Expr *whole);
void lower_effects(Lowerer *lowerer, const Expr *expr);

// statements.c

void lower_statements(Lowerer *lowerer, const Statement *first);
void lower_discard(Lowerer *lowerer);

// calls.c

// `arguments` has one place for each parameter, `this` first; those of out parameters are memory that it may change.
Id emit_call(Lowerer *lowerer, FunctionDecl *function, Place *arguments);
Place lower_call(Lowerer *lowerer, const Expr *call);
LoweredFunction *queue_function(Lowerer *lowerer, FunctionDecl *source);
// Lowers the functions that have been called, and those that they call.
void lower_called_functions(Lowerer *lowerer);

// inline_spirv.c

Id spelled_type(Lowerer *lowerer, const Type *type);
Id lower_inline_instruction(Lowerer *lowerer, const Expr *call, const Attribute *instruction);
// Adds the capabilities and extensions that the attributes ask for.
void apply_requirements(Lowerer *lowerer, const Attribute *list);
// As apply_requirements, and also applies the vk::ext_decorate attributes to `id`.
void apply_decorations(Lowerer *lowerer, Id id, uint32_t member, const Attribute *list);

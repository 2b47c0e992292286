// Visits every expression of a function's body, for the rules that concern a function as a whole.
#pragma once

#include "hlsl/ast.h"

// `expr` is operand `index` of `parent`, which is NULL where a statement holds it.
typedef void ExprVisitor(void *context, const Expr *expr, const Expr *parent, uint32_t index);

// Visits each expression before its operands, in `first` and its successors.
void walk_statements(const Statement *first, ExprVisitor *visit, void *context);
// Visits the bodies of these functions and of all that they call, each once.
void walk_reached(const Program *program, FunctionDecl *const *roots, uint32_t root_count, ExprVisitor *visit,
                  void *context);

// Makes a function that loops over the components of long vectors, or the rows of a matrix, and its call.
#pragma once

#include "hlsl/check/parser.h"

typedef struct Loop {
    Parser *parser;
    Location location;
    uint32_t length;
    Variables parameters;
    Exprs arguments;
    Expr *index;
    Statement *first, **link;
    bool is_operator;
} Loop;

Expr *loop_local(Loop *loop, const char *name, Type *type, Expr *value);
Expr *loop_number(const Loop *loop, uint32_t value);
// The length is that of the shortest operand that is no scalar. The caller has seen to it that it is over four.
void start_loop(Loop *loop, Parser *parser, Exprs operands, Location location);
// What stands for the operand in the function. `direction` is MODIFIER_IN, MODIFIER_OUT or both.
Expr *loop_parameter(Loop *loop, Expr *operand, uint32_t direction);
// Likewise, in one turn of the loop.
Expr *loop_component(Loop *loop, Expr *operand, uint32_t direction);
// Runs `turn` for each component, and gives `result`, which may be NULL.
Expr *finish_loop(Loop *loop, Expr *turn, Expr *result);
// The vector of the values that `component` has.
Expr *collect_components(Loop *loop, Expr *component);
// The values that `component` has, joined by the operator.
Expr *reduce_components(Loop *loop, Expr *component, TokenKind operation);

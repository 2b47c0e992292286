// Makes a function that loops over the components of long vectors, or the rows of a matrix, and its call.
#pragma once

#include "hlsl/check/parser.h"

typedef struct ComponentLoop {
    Parser *parser;
    Location location;
    uint32_t length;
    Variables parameters;
    Exprs arguments;
    Expr *index;
    Statement *first, **link;
    bool is_operator;
} ComponentLoop;

Expr *loop_local(ComponentLoop *loop, const char *name, Type *type, Expr *value);
Expr *loop_number(const ComponentLoop *loop, uint32_t value);
// The loop's length is that of the shortest operand that is not a scalar. The caller ensures that it is over four.
void start_loop(ComponentLoop *loop, Parser *parser, Exprs operands, Location location);
// Passes the operand to the generated function, and returns the parameter. `direction` is MODIFIER_IN, MODIFIER_OUT or
// both.
Expr *loop_parameter(ComponentLoop *loop, Expr *operand, uint32_t direction);
// As loop_parameter, but returns the component for the current iteration.
Expr *loop_component(ComponentLoop *loop, Expr *operand, uint32_t direction);
// Makes `turn` the loop's body, and returns the call of the function, which returns `result`. That may be NULL.
Expr *finish_loop(ComponentLoop *loop, Expr *turn, Expr *result);
// Finishes the loop with a vector that has the value of `component` in each iteration.
Expr *collect_components(ComponentLoop *loop, Expr *component);
// Finishes the loop by combining the values of `component` in all iterations with the operator.
Expr *reduce_components(ComponentLoop *loop, Expr *component, TokenKind operation);

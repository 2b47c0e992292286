// How a call hands its arguments to a function, and takes the results back.
#pragma once

#include "hlsl/lower/lower.h"

// `this` counts, and comes first.
static inline uint32_t parameter_count(const FunctionDecl *function) {
    return function->parameters.count + (function->self != NULL);
}

static inline Variable *parameter_at(const FunctionDecl *function, uint32_t index) {
    return function->self && !index ? function->self : function->parameters.items[index - (function->self != NULL)];
}

static inline bool is_output(const Variable *parameter) {
    return parameter->declared.modifiers & MODIFIER_OUT;
}

// Both arrays have one Place for each operand of the call.
typedef struct CallArguments {
    Place *passed;  // what the function gets
    Place *targets; // where each argument is copied back after the call; the type is NULL if it is not copied
} CallArguments;

CallArguments pass_arguments(Lowerer *lowerer, const Expr *call);

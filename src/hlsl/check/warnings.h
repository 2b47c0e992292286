// Warnings about code that is valid and likely wrong. Each has DXC's name and is given no more widely than by DXC, so
// that -WX passes whatever DXC passes. None changes the program.
#pragma once

#include "hlsl/check/scopes.h"

// precedence_warnings.c

// An expression, with its outermost binary operator if no parentheses are around that.
typedef struct Operand {
    Expr *expr;
    const Token *operation;
    const Expr *left, *right; // as written, before they were converted or folded
} Operand;

void warn_of_precedence(const Parser *parser, const Token *operation, const Operand *left, const Operand *right);
void warn_of_arithmetic_condition(const Parser *parser, const Token *question, const Operand *condition);

// statement_warnings.c. In each, `start` is the first token of what the parser has just read.

void warn_of_condition(const Parser *parser, const Token *start, const Expr *condition);
// For an `if` that has no `else`.
void warn_of_if_body(const Parser *parser, const Token *start);
void warn_of_loop_body(const Parser *parser, const Token *keyword, const Token *start);
// The parser is still at the first token of the body.
void warn_of_switch(const Parser *parser, const Expr *selector, const Switch *labels);
// For the attributes of loops and branches. `word` is the first of what they stand before, or 0.
void warn_of_control_attributes(const Parser *parser, const Attribute *list, Word word);

// unused_warnings.c

void warn_of_unused_result(const Parser *parser, const Token *start, const Expr *expr);
void warn_of_unused_variables(const Parser *parser, const FunctionDecl *function);
// For a typedef in a function, which has just been read.
void warn_of_unused_alias(const Parser *parser, const Declared *alias);
// At the end of the source, for the static variables and functions of the file that holds `end`.
void warn_of_unused_globals(const Parser *parser, Location end);

// conversion_warnings.c

// For a conversion that takes components or bits away.
void warn_of_loss(const Parser *parser, const Expr *value, const Type *to);
void warn_of_scalar_conversion(const Parser *parser, const Expr *value, const Type *to);

// For any implicit conversion.
static inline void warn_of_conversion(const Parser *parser, const Expr *value, const Type *to) {
    if (to->kind == TYPE_SCALAR && value->type != to && value->type->kind == TYPE_SCALAR)
        warn_of_scalar_conversion(parser, value, to);
}

// For the argument of an out parameter of that type.
void warn_of_output(const Parser *parser, const Expr *argument, const Type *parameter);
// For a binary operation on ints, before it is folded.
void warn_of_integer_overflow(const Parser *parser, const Expr *operation);
void warn_of_overflow(const Parser *parser, const Expr *value, const Type *to);
void warn_of_bit_field_value(const Parser *parser, const Field *field, const Expr *value);
void warn_of_comma(const Parser *parser, const Expr *value);
void warn_of_coherence(const Parser *parser, const Expr *value, const Declared *target);

// For the value that a variable, a parameter or a function's result starts with. `target` may be NULL.
static inline void warn_of_initial_value(const Parser *parser, const Expr *value, const Declared *target) {
    if (value->is_after_comma)
        warn_of_comma(parser, value);
    if (target && value->type->has_objects)
        warn_of_coherence(parser, value, target);
}

// For a shift or a division, before the operands are converted.
void warn_of_count(const Parser *parser, TokenKind operation, const Expr *left, const Expr *right, Location location);

// declaration_warnings.c

void warn_of_promotion(const Parser *parser, const Declared *declared);
// Before the local variable or parameter is declared.
void warn_of_shadowing(Parser *parser, const Declared *declared);
// Before HLSL 2021, a loop's variable is in the scope around the loop.
void warn_of_loop_redefinition(const Parser *parser, const Symbol *name, Location location);
void warn_of_entry_attributes(const Parser *parser, const Declared *function);
void warn_of_declaration_attributes(const Parser *parser, const Declared *declared, bool is_function);
// It depends on the job's entry point, so it comes after the last checkpoint.
void warn_of_old_positions(const Parser *parser);
// The semicolon that follows the type at `start` is next.
void warn_of_empty_declaration(const Parser *parser, const Token *start);

// uninitialized.c

void warn_of_uninitialized(const Parser *parser, const FunctionDecl *function);
void warn_of_self_reference(const Parser *parser, const Variable *variable);

// unsequenced.c

void warn_of_unsequenced(const Parser *parser, const FunctionDecl *function);

// payload_warnings.c

// At the end of the source.
void warn_of_payload_access(const Parser *parser);

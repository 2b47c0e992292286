// Reads expressions, and makes and folds their nodes.
#pragma once

#include "hlsl/check/scopes.h"

// literals.c

Expr *parse_number_literal(Parser *parser);
Expr *parse_character(Parser *parser);
Expr *parse_string(Parser *parser);
// A string as the array of its characters and a zero; any other expression as it is.
Expr *as_characters(Parser *parser, Expr *expr);

// expressions.c

Expr *parse_expression(Parser *parser);
Expr *parse_assignment(Parser *parser);
Expr *parse_conditional(Parser *parser);
Expr *parse_unary(Parser *parser);
// The operand of sizeof or __decltype.
Expr *parse_unevaluated(Parser *parser, Expr *(*parse)(Parser *));
Expr *value_named(Parser *parser, const Name *name);
Expr *expr_this(Parser *parser, Location location);
// Fails unless the expression is an integer constant.
Expr *require_integer_constant(Parser *parser, Expr *value);
int64_t parse_integer_constant(Parser *parser);
// The expressions up to the closing parenthesis, whose opening one is consumed.
Exprs parse_arguments(Parser *parser);
// An expression or a list in braces, as a value of `type`. It gives an array without a length its length.
Expr *parse_initializer(Parser *parser, Type *type);

// nodes.c

Expr *expr_create(Parser *parser, ExprKind kind, Type *type, Location location, Expr *const *operands, uint32_t count);
#define EXPRS(...) (Expr *const[]){__VA_ARGS__}, sizeof((Expr *const[]){__VA_ARGS__}) / sizeof(Expr *)
Expr *expr_constant(Parser *parser, Type *type, const Constant *values, Location location);
// Whether it may be a length, a label or the argument of an attribute.
bool is_constant_expression(const Expr *expr);
Expr *expr_number(Parser *parser, Scalar scalar, Constant value, Location location);
Expr *expr_variable(Parser *parser, Variable *variable, Location location);
// Returns `expr` as an rvalue, which cannot be assigned to.
Expr *as_value(Parser *parser, Expr *expr);
void note_written(const Expr *expr);
void note_changed_atomically(const Expr *expr);
// Fails unless the program may write to `expr`, and notes that it does.
void require_assignable(const Parser *parser, const Expr *expr, Location location);

// folding.c

Constant constant_convert(Constant value, Scalar from, Scalar to);
// The expression's value if its operands are constants and the value is defined; otherwise the expression.
Expr *fold(Parser *parser, Expr *expr);

// operators.c

Expr *check_unary(Parser *parser, TokenKind operation, Expr *operand, Location location);
Expr *check_binary(Parser *parser, TokenKind operation, Expr *left, Expr *right, Location location);
Expr *check_assignment(Parser *parser, TokenKind operation, Expr *left, Expr *right, Location location);
Expr *check_increment(Parser *parser, TokenKind operation, Expr *operand, bool is_postfix, Location location);
Expr *check_conditional(Parser *parser, Expr *condition, Expr *yes, Expr *no, Location location);
// Whether the condition is a constant that is not `wanted`.
bool rules_out(const Expr *condition, bool wanted);
Expr *check_condition(Parser *parser, Expr *condition);
// For Direct3D, literals that are not constant are compared in 64 bits if an int cannot hold them.
bool compares_in_64_bits(const Parser *parser, const Expr *left, const Expr *right);
// The shape that both convert to, or NULL.
const Type *common_shape(const Type *a, const Type *b);

// access.c

Expr *access_field(Parser *parser, Expr *object, const Field *field, Location location);
// The part of `object` that is of its base class `base`.
Expr *access_base(Parser *parser, Expr *object, const Type *base);
// Returns the static `member`, preceded by the side effects of `object`, through which it was named. `object` may be
// NULL.
Expr *after_effects_of(Parser *parser, Expr *object, Expr *member);
// Whether this is a cast that only truncates a matrix. It then names a part of the matrix, and can be assigned to.
bool is_cropped_matrix(const Expr *expr);
// Makes a swizzle of up to four components.
Expr *access_components(Parser *parser, Expr *object, const uint8_t *components, Type *type, Location location);
Expr *access_swizzle(Parser *parser, Expr *object, const char *letters, Location location);
Expr *access_index(Parser *parser, Expr *object, Expr *index, Location location);
// The scalar or object at this place in the flattened value.
Expr *access_leaf(Parser *parser, Expr *object, uint32_t leaf);
// Reads what follows the dot in a member access.
Expr *parse_member(Parser *parser, Expr *object);

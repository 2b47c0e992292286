// The types of operators' results, and the conversions of their operands.
#include "hlsl/check/parser.h"

static const char *spelling_of(TokenKind operation) {
    return token_spelling(&(Token){.kind = operation});
}

static bool is_comparison(TokenKind operation) {
    return operation >= TOKEN_LESS && operation <= TOKEN_NOT_EQUAL;
}

static bool is_shift(TokenKind operation) {
    return operation == TOKEN_SHIFT_LEFT || operation == TOKEN_SHIFT_RIGHT;
}

static void require_operand(const Parser *parser, TokenKind operation, const Expr *operand, Location location) {
    const Type *type = operand->type;
    bool needs_integers = (operation >= TOKEN_AMPERSAND && operation <= TOKEN_SHIFT_RIGHT) || operation == TOKEN_TILDE;
    bool is_scoped = type->record && type->record->is_scoped_enumeration && !is_comparison(operation);
    if (!type_is_numeric(type) || is_scoped || (needs_integers && scalar_is_float(type->scalar)))
        fail_at(parser, location, "'%s' cannot be applied to '%s'", spelling_of(operation), name_of(parser, type));
}

static Expr *operation_create(Parser *parser, ExprKind kind, TokenKind operation, Type *type, Location location,
                              Expr *const *operands, uint32_t count) {
    Expr *expr = expr_create(parser, kind, type, location, operands, count);
    expr->operation = operation;
    return expr;
}

static Expr *try_overloaded(Parser *parser, TokenKind operation, Expr *left, Expr *right, Location location) {
    if (left->type->kind != TYPE_STRUCT)
        return NULL;
    return try_operator_call(parser, spelling_of(operation), left, (Exprs){&right, right != NULL, 1}, location);
}

Expr *check_unary(Parser *parser, TokenKind operation, Expr *operand, Location location) {
    Expr *call = try_overloaded(parser, operation, operand, NULL, location);
    if (call)
        return call;
    require_operand(parser, operation, operand, location);
    Scalar scalar = operand->type->scalar;
    operand = convert_to_scalar(parser, operand,
                                operation == TOKEN_NOT  ? SCALAR_BOOL
                                : scalar == SCALAR_BOOL ? SCALAR_INT
                                                        : scalar);
    if (operation == TOKEN_PLUS)
        return operand;
    return fold(parser, operation_create(parser, EXPR_UNARY, operation, operand->type, location, EXPRS(operand)));
}

const Type *common_shape(const Type *a, const Type *b) {
    const Type *larger = a->leaf_count >= b->leaf_count ? a : b, *smaller = larger == a ? b : a;
    return shape_converts(smaller, larger) ? larger : shape_converts(larger, smaller) ? smaller : NULL;
}

static Scalar working_scalar(const Parser *parser, TokenKind operation, Scalar left, Scalar right, Location location) {
    if (operation == TOKEN_AND || operation == TOKEN_OR)
        return SCALAR_BOOL;
    Scalar scalar = is_shift(operation) ? left : scalar_common(left, right);
    if (is_shift(operation) && scalar_is_literal(left) && !scalar_is_literal(right))
        scalar = right == SCALAR_UINT ? SCALAR_UINT : SCALAR_INT;
    if (scalar == SCALAR_BOOL && operation != TOKEN_EQUAL && operation != TOKEN_NOT_EQUAL)
        scalar = SCALAR_INT;
    bool divides = operation == TOKEN_SLASH || operation == TOKEN_PERCENT;
    if (divides && (scalar == SCALAR_MIN16INT || scalar == SCALAR_MIN12INT))
        fail_at(parser, location, "signed integers of minimum precision cannot be divided");
    if (operation == TOKEN_PERCENT && scalar == SCALAR_DOUBLE)
        fail_at(parser, location, "'%%' cannot be applied to doubles");
    return scalar;
}

static bool is_worth_speculating(const Expr *expr) {
    enum { MOST_SPECULATED_COST = 6 };
    return expr->cost <= MOST_SPECULATED_COST;
}

// SPIR-V leaves the whole program undefined after an integer division by zero, or one that overflows.
static bool may_be_undefined_division(TokenKind operation, const Expr *divisor) {
    if ((operation != TOKEN_SLASH && operation != TOKEN_PERCENT) || scalar_is_float(divisor->type->scalar))
        return false;
    for (uint32_t i = 0; i < divisor->type->leaf_count; i++) {
        if (divisor->kind != EXPR_CONSTANT || divisor->values[i].integer == 0 || divisor->values[i].integer == -1)
            return true;
    }
    return false;
}

static Expr *short_circuit(Parser *parser, TokenKind operation, Expr *left, Expr *right, Location location) {
    Expr *decided = expr_number(parser, SCALAR_BOOL, (Constant){.bits = operation == TOKEN_OR}, location);
    return operation == TOKEN_AND ? check_conditional(parser, left, right, decided, location)
                                  : check_conditional(parser, left, decided, right, location);
}

Expr *check_binary(Parser *parser, TokenKind operation, Expr *left, Expr *right, Location location) {
    Expr *call = try_overloaded(parser, operation, left, right, location);
    if (call)
        return call;
    require_operand(parser, operation, left, location);
    require_operand(parser, operation, right, location);
    const Type *shape = common_shape(left->type, right->type);
    if (!shape)
        fail_at(parser, location, "'%s' cannot combine '%s' and '%s'", spelling_of(operation),
                name_of(parser, left->type), name_of(parser, right->type));
    bool is_lazy = (operation == TOKEN_AND || operation == TOKEN_OR) && version_at_least(parser->program, 2021);
    if (is_lazy && (left->type->kind != TYPE_SCALAR || right->type->kind != TYPE_SCALAR))
        fail_at(parser, location, "'%s' takes only scalars in HLSL 2021; use %s() for vectors", spelling_of(operation),
                operation == TOKEN_AND ? "and" : "or");
    Scalar scalar = working_scalar(parser, operation, left->type->scalar, right->type->scalar, location);
    Type *type = type_with_scalar(parser->types, shape, scalar);
    Type *enumeration = left->type == right->type && left->type->record ? left->type : NULL;
    left = convert_operand(parser, left, type);
    right = convert_operand(parser, right, type);
    if (is_lazy && (left->kind == EXPR_CONSTANT || !is_worth_speculating(right)))
        return short_circuit(parser, operation, left, right, location);
    if (is_comparison(operation))
        type = type_with_scalar(parser->types, shape, SCALAR_BOOL);
    else if (enumeration && enumeration->scalar == scalar)
        type = enumeration;
    Expr *expr = operation_create(parser, EXPR_BINARY, operation, type, location, EXPRS(left, right));
    if (may_be_undefined_division(operation, right))
        expr->cost = COST_UNSAFE;
    return fold(parser, expr);
}

Expr *check_assignment(Parser *parser, TokenKind operation, Expr *left, Expr *right, Location location) {
    require_assignable(parser, left, location);
    Type *type = left->type;
    if (operation == TOKEN_ASSIGN) {
        right = convert(parser, right, type);
    } else {
        require_operand(parser, operation, left, location);
        require_operand(parser, operation, right, location);
        if (type->scalar == SCALAR_BOOL && (operation < TOKEN_AMPERSAND || operation > TOKEN_CARET))
            fail_at(parser, location, "a bool cannot be changed by arithmetic");
        Scalar scalar = working_scalar(parser, operation, type->scalar, right->type->scalar, location);
        right = convert_operand(parser, right, type_with_scalar(parser->types, type, scalar));
    }
    Expr *assignment = operation_create(parser, EXPR_ASSIGN, operation, type, location, EXPRS(left, right));
    assignment->is_assignable = true;
    return assignment;
}

Expr *check_increment(Parser *parser, TokenKind operation, Expr *operand, bool is_postfix, Location location) {
    Expr *one = expr_number(parser, SCALAR_LITERAL_INT, (Constant){.bits = 1}, location);
    Expr *step =
        check_assignment(parser, operation == TOKEN_INCREMENT ? TOKEN_PLUS : TOKEN_MINUS, operand, one, location);
    if (is_postfix) {
        step->kind = EXPR_POSTFIX;
        step->is_assignable = false;
    }
    return step;
}

Expr *check_condition(Parser *parser, Expr *condition) {
    if (!type_is_numeric(condition->type) || condition->type->leaf_count != 1)
        fail_at(parser, condition->location, "a condition must be one scalar, not '%s'%s",
                name_of(parser, condition->type), type_is_numeric(condition->type) ? "; use any() or all()" : "");
    return convert_quietly(parser, condition, type_scalar(parser->types, SCALAR_BOOL));
}

bool rules_out(const Expr *condition, bool wanted) {
    return condition->kind == EXPR_CONSTANT && condition->type->kind == TYPE_SCALAR &&
           !condition->values[0].bits == wanted;
}

static Type *conditional_type(Parser *parser, const Type *condition, Type *yes, Type *no, Location location) {
    const Type *shape = type_is_numeric(yes) && type_is_numeric(no) ? common_shape(yes, no) : NULL;
    if (shape && condition->leaf_count > 1)
        shape = common_shape(shape, condition);
    if (shape && (yes != no || shape != yes))
        return type_with_scalar(parser->types, shape, scalar_common(yes->scalar, no->scalar));
    if (yes != no || (!shape && condition->leaf_count > 1))
        fail_at(parser, location, "'?:' cannot choose between '%s' and '%s'", name_of(parser, yes),
                name_of(parser, no));
    if (type_is_aggregate(yes))
        fail_at(parser, location, "'?:' cannot choose between structs or arrays");
    return yes;
}

Expr *check_conditional(Parser *parser, Expr *condition, Expr *yes, Expr *no, Location location) {
    bool is_lazy = version_at_least(parser->program, 2021);
    if (!type_is_numeric(condition->type) || (is_lazy && condition->type->kind != TYPE_SCALAR))
        fail_at(parser, condition->location, "the condition of '?:' must be a scalar%s",
                type_is_numeric(condition->type) ? " in HLSL 2021; use select() for vectors" : "");
    Type *type = conditional_type(parser, condition->type, yes->type, no->type, location);
    yes = convert_operand(parser, yes, type);
    no = convert_operand(parser, no, type);
    condition = condition->type->leaf_count == 1
                    ? check_condition(parser, condition)
                    : convert_operand(parser, condition, type_with_scalar(parser->types, type, SCALAR_BOOL));
    if (is_lazy && condition->kind == EXPR_CONSTANT)
        return condition->values[0].bits ? yes : no;
    bool is_eager = type_is_numeric(type) && (!is_lazy || (is_worth_speculating(yes) && is_worth_speculating(no)));
    return fold(parser, expr_create(parser, is_eager ? EXPR_SELECT : EXPR_CONDITIONAL, type, location,
                                    EXPRS(condition, yes, no)));
}

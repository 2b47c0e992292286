// The types of operators' results, and the conversions of their operands.
#include "hlsl/check/calls.h"
#include "hlsl/check/conversions.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/long_vectors.h"
#include "hlsl/check/recovery.h"
#include "hlsl/check/warnings.h"

static const char *spelling_of(TokenKind operation) {
    return token_spelling(&(Token){.kind = operation});
}

static bool is_comparison(TokenKind operation) {
    return operation >= TOKEN_LESS && operation <= TOKEN_NOT_EQUAL;
}

static bool is_shift(TokenKind operation) {
    return operation == TOKEN_SHIFT_LEFT || operation == TOKEN_SHIFT_RIGHT;
}

static bool is_division(TokenKind operation) {
    return operation == TOKEN_SLASH || operation == TOKEN_PERCENT;
}

static void require_operand(const Parser *parser, TokenKind operation, const Expr *operand, Location location) {
    const Type *type = operand->type;
    bool needs_integers = (operation >= TOKEN_AMPERSAND && operation <= TOKEN_SHIFT_RIGHT) || operation == TOKEN_TILDE;
    bool is_scoped = type_is_scoped_enumeration(type) && !is_comparison(operation);
    if (type->kind == TYPE_STRUCT)
        abandon_if_members_lost(parser, type);
    if (!type_is_numeric(type) || is_scoped || (needs_integers && scalar_is_float(type->scalar)))
        fail_at(parser, location, "'%s' cannot be applied to '%s' [operand-type]", spelling_of(operation),
                name_of(parser, type));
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
    if (operand->type->is_long_vector)
        return long_operation(parser, operation, (Exprs){&operand, 1, 1}, location);
    require_operand(parser, operation, operand, location);
    if (operation == TOKEN_NOT)
        warn_of_conversion(parser, operand, type_scalar(parser->types, SCALAR_BOOL));
    if (operation == TOKEN_NOT || operand->type->scalar == SCALAR_BOOL)
        operand = convert_to_scalar(parser, operand, operation == TOKEN_NOT ? SCALAR_BOOL : SCALAR_INT);
    if (operation == TOKEN_PLUS)
        return as_value(parser, operand);
    Expr *expr = fold(parser, operation_create(parser, EXPR_UNARY, operation, operand->type, location, EXPRS(operand)));
    expr->is_float_literal = operand->is_float_literal && !operand->is_negated;
    return expr;
}

const Type *common_shape(const Type *a, const Type *b) {
    const Type *larger = a->leaf_count >= b->leaf_count ? a : b, *smaller = larger == a ? b : a;
    return shape_converts(smaller, larger) ? larger : shape_converts(larger, smaller) ? smaller : NULL;
}

// An enumeration needs the other operand to have its own type if that is an enumeration too, or if it is being shifted.
static void check_enumerations(const Parser *parser, TokenKind operation, const Type *left, const Expr *right,
                               Location location) {
    bool is_scoped = type_is_scoped_enumeration(left) || type_is_scoped_enumeration(right->type);
    if (left != right->type && (is_scoped || (left->record && (right->type->record || is_shift(operation)))))
        refuse_conversion(parser, right, left);
    else if (is_scoped && is_comparison(operation) && operation != TOKEN_EQUAL && operation != TOKEN_NOT_EQUAL)
        refuse_as_dxc(parser, location, "'%s' cannot be applied to '%s' [operand-type]", spelling_of(operation),
                      name_of(parser, left));
}

static Scalar working_scalar(const Parser *parser, TokenKind operation, const Type *left, const Expr *right,
                             Location location) {
    if (operation == TOKEN_AND || operation == TOKEN_OR)
        return SCALAR_BOOL;
    check_enumerations(parser, operation, left, right, location);
    Scalar scalar = is_shift(operation) ? left->scalar : type_common_scalar(left, right->type);
    if (is_shift(operation) && scalar_is_literal(scalar) && !scalar_is_literal(right->type->scalar))
        scalar = right->type->scalar == SCALAR_UINT && !right->type->record ? SCALAR_UINT : SCALAR_INT;
    if (scalar == SCALAR_BOOL && operation != TOKEN_EQUAL && operation != TOKEN_NOT_EQUAL)
        scalar = SCALAR_INT;
    if (is_division(operation) && scalar_is_integer(scalar) && scalar_info[scalar].is_inexact &&
        scalar_info[scalar].is_signed)
        (scalar_info[scalar].is_min_precision ? fail_at : refuse_as_dxc)(
            parser, location, "signed integers of minimum precision cannot be divided [operand-type]");
    if (operation == TOKEN_PERCENT && scalar == SCALAR_DOUBLE)
        fail_at(parser, location, "'%%' cannot be applied to doubles [operand-type]");
    return scalar;
}

// Whether a literal, which need not be constant, is made from a number that no int holds.
static bool has_wide_literal(const Expr *expr) {
    if (expr->type->scalar != SCALAR_LITERAL_INT)
        return false;
    if (expr->kind == EXPR_CONSTANT)
        return expr->values[0].integer != (int32_t)expr->values[0].integer;
    bool is_wide = false;
    for (uint32_t i = 0; i < expr->operand_count; i++)
        is_wide |= has_wide_literal(expr->operands[i]);
    return is_wide;
}

bool compares_in_64_bits(const Parser *parser, const Expr *left, const Expr *right) {
    return parser->target->has_wide_literals && left->type->scalar == SCALAR_LITERAL_INT &&
           right->type->scalar == SCALAR_LITERAL_INT && (left->kind != EXPR_CONSTANT || right->kind != EXPR_CONSTANT) &&
           (has_wide_literal(left) || has_wide_literal(right));
}

static bool is_worth_speculating(const Expr *expr) {
    enum { MOST_SPECULATED_COST = 6 };
    return expr->cost <= MOST_SPECULATED_COST;
}

// SPIR-V leaves the whole program undefined after an integer division by zero, or one that overflows.
static bool may_be_undefined_division(TokenKind operation, const Expr *divisor) {
    if (!is_division(operation) || scalar_is_float(divisor->type->scalar))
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

static bool is_lazy_logic(const Parser *parser, TokenKind operation) {
    return (operation == TOKEN_AND || operation == TOKEN_OR) && version_at_least(parser->program, 2021);
}

static Expr *convert_right_operand(Parser *parser, TokenKind operation, Expr *right, Type *type) {
    return (is_shift(operation) ? convert_quietly : convert_operand)(parser, right, type);
}

static Expr *check_numeric_binary(Parser *parser, TokenKind operation, Expr *left, Expr *right, Location location) {
    require_operand(parser, operation, left, location);
    require_operand(parser, operation, right, location);
    const Type *shape = common_shape(left->type, right->type);
    if (!shape)
        fail_at(parser, location, "'%s' cannot combine '%s' and '%s' [operand-type]", spelling_of(operation),
                name_of(parser, left->type), name_of(parser, right->type));

    if (is_shift(operation) || is_division(operation))
        warn_of_count(parser, operation, left, right, location);
    Scalar scalar = working_scalar(parser, operation, left->type, right, location);
    if (is_comparison(operation) && compares_in_64_bits(parser, left, right))
        scalar = SCALAR_INT64;
    Type *type = type_with_scalar(parser->types, shape, scalar);
    Type *enumeration = left->type == right->type && left->type->record ? left->type : NULL;
    left = convert_operand(parser, left, type);
    right = convert_right_operand(parser, operation, right, type);
    if (is_lazy_logic(parser, operation) && (left->kind == EXPR_CONSTANT || !is_worth_speculating(right)))
        return short_circuit(parser, operation, left, right, location);
    if (is_comparison(operation))
        type = type_with_scalar(parser->types, shape, SCALAR_BOOL);
    else if (enumeration && enumeration->scalar == scalar)
        type = enumeration;
    Expr *expr = operation_create(parser, EXPR_BINARY, operation, type, location, EXPRS(left, right));
    if (may_be_undefined_division(operation, right))
        expr->cost = COST_UNSAFE;
    if (scalar == SCALAR_INT && left->kind == EXPR_CONSTANT)
        warn_of_integer_overflow(parser, expr);
    return fold(parser, expr);
}

Expr *check_binary(Parser *parser, TokenKind operation, Expr *left, Expr *right, Location location) {
    Expr *call = try_overloaded(parser, operation, left, right, location), *pair[] = {left, right};
    if (call)
        return call;
    if (is_lazy_logic(parser, operation) && (left->type->kind != TYPE_SCALAR || right->type->kind != TYPE_SCALAR))
        fail_at(parser, location, "'%s' takes only scalars in HLSL 2021; use %s() for vectors [vector-logic]",
                spelling_of(operation), operation == TOKEN_AND ? "and" : "or");
    if ((left->type->is_long_vector || right->type->is_long_vector) && fit_long_vectors(parser, (Exprs){pair, 2, 2}))
        return long_operation(parser, operation, (Exprs){pair, 2, 2}, location);
    return check_numeric_binary(parser, operation, pair[0], pair[1], location);
}

// A cast of an aggregate to another with the same leaves, or to fewer, is assigned to by rebuilding the whole.
static Expr *try_assignment_to_cast(Parser *parser, Expr *left, Expr *right, Location location) {
    Expr *whole = left->kind == EXPR_CONSTRUCT && left->operand_count == 1 ? left->operands[0] : NULL;
    if (!whole || !whole->is_assignable || whole->has_effects || !type_is_aggregate(whole->type) ||
        whole->type->has_objects)
        return NULL;
    Exprs parts = {0};
    ARRAY_PUSH(parser->arena, parts, convert(parser, right, left->type));
    for (uint32_t i = left->type->leaf_count; i < whole->type->leaf_count; i++)
        ARRAY_PUSH(parser->arena, parts, access_leaf(parser, whole, i));
    Expr *assignment =
        check_assignment(parser, TOKEN_ASSIGN, whole, construct(parser, whole->type, parts, location), location);
    return cast(parser, assignment, left->type, location);
}

// No single Place can name a truncated matrix, so it is assigned to row by row.
static Expr *assign_cropped_matrix(Parser *parser, TokenKind operation, Expr *left, Expr *right, Location location) {
    bool keeps_scalar = operation != TOKEN_ASSIGN && type_is_numeric(right->type);
    Scalar scalar = keeps_scalar ? type_common_scalar(left->type, right->type) : left->type->scalar;
    ComponentLoop loop;
    start_loop(&loop, parser, (Exprs){0}, location);
    loop.length = left->type->rows;
    loop.is_operator = true;
    right = convert(parser, right, type_with_scalar(parser->types, left->type, scalar));
    Expr *value = loop_parameter(&loop, right, MODIFIER_IN),
         *whole = loop_parameter(&loop, left->operands[0], MODIFIER_IN | MODIFIER_OUT),
         *part = cast(parser, whole, left->type, location);
    Expr *row = check_assignment(parser, operation, access_index(parser, part, loop.index, location),
                                 access_index(parser, value, loop.index, location), location);
    return finish_loop(&loop, row, part);
}

Expr *check_assignment(Parser *parser, TokenKind operation, Expr *left, Expr *right, Location location) {
    if (is_cropped_matrix(left))
        return assign_cropped_matrix(parser, operation, left, right, location);
    Expr *rebuilt = operation == TOKEN_ASSIGN ? try_assignment_to_cast(parser, left, right, location) : NULL;
    if (rebuilt)
        return rebuilt;
    require_assignable(parser, left, location);
    Type *type = left->type;
    parser->unit->nested_changes++;
    if (operation == TOKEN_ASSIGN) {
        if (left->kind == EXPR_MEMBER && left->field->bit_width)
            warn_of_bit_field_value(parser, left->field, right);
        if (right->kind == EXPR_CONSTANT)
            warn_of_overflow(parser, right, type);
        right = convert(parser, right, type);
    } else if (type->is_long_vector) {
        return long_assignment(parser, operation, left, right, false, location);
    } else {
        right = convert_operand(parser, right, short_form(parser, right->type));
        require_operand(parser, operation, left, location);
        require_operand(parser, operation, right, location);
        if (type->scalar == SCALAR_BOOL && (operation < TOKEN_AMPERSAND || operation > TOKEN_CARET))
            fail_at(parser, location, "a bool cannot be changed by arithmetic [operand-type]");
        if (type->record && !right->type->record && !is_shift(operation))
            refuse_conversion(parser, right, type);
        if (is_shift(operation) || is_division(operation))
            warn_of_count(parser, operation, left, right, location);
        Scalar scalar = working_scalar(parser, operation, type, right, location);
        right = convert_right_operand(parser, operation, right, type_with_scalar(parser->types, type, scalar));
        warn_of_loss(parser, right, type);
    }
    Expr *assignment = operation_create(parser, EXPR_ASSIGN, operation, type, location, EXPRS(left, right));
    assignment->is_assignable = true;
    return assignment;
}

Expr *check_increment(Parser *parser, TokenKind operation, Expr *operand, bool is_postfix, Location location) {
    Expr *one = expr_number(parser, SCALAR_LITERAL_INT, (Constant){.bits = 1}, location);
    operation = operation == TOKEN_INCREMENT ? TOKEN_PLUS : TOKEN_MINUS;
    if (operand->type->is_long_vector)
        return long_assignment(parser, operation, operand, one, is_postfix, location);
    if (is_postfix)
        require_assignable(parser, operand, location);
    Expr *step = check_assignment(parser, operation, operand, one, location);
    if (is_postfix) {
        step->kind = EXPR_POSTFIX;
        step->is_assignable = false;
    }
    return step;
}

Expr *check_condition(Parser *parser, Expr *condition) {
    if (!type_is_numeric(condition->type) || condition->type->leaf_count != 1)
        fail_at(parser, condition->location, "a condition must be one scalar, not '%s'%s [condition-type]",
                name_of(parser, condition->type), type_is_numeric(condition->type) ? "; use any() or all()" : "");
    Type *type = type_scalar(parser->types, SCALAR_BOOL);
    check_enumeration_part(parser, condition, type);
    warn_of_conversion(parser, condition, type);
    return convert_quietly(parser, condition, type);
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
        return type_with_scalar(parser->types, shape, type_common_scalar(yes, no));
    if (condition->leaf_count == 1 && (yes->is_long_vector || no->is_long_vector) &&
        long_vector_converts(no->is_long_vector ? yes : no, no->is_long_vector ? no : yes))
        return type_long_vector(parser->types,
                                scalar_common(type_without_arrays(yes)->scalar, type_without_arrays(no)->scalar),
                                (no->is_long_vector ? no : yes)->length);
    if (yes != no || (!shape && condition->leaf_count > 1))
        fail_at(parser, location, "'?:' cannot choose between '%s' and '%s' [conditional-operands]",
                name_of(parser, yes), name_of(parser, no));
    if (type_is_aggregate(yes))
        fail_at(parser, location, "'?:' cannot choose between structs or arrays [conditional-operands]");
    return yes;
}

Expr *check_conditional(Parser *parser, Expr *condition, Expr *yes, Expr *no, Location location) {
    bool is_lazy = version_at_least(parser->program, 2021);
    Expr *all[] = {condition, yes, no};
    if (!is_lazy && fit_long_vectors(parser, (Exprs){all, 3, 3}))
        return long_operation(parser, TOKEN_QUESTION, (Exprs){all, 3, 3}, location);
    if (!type_is_numeric(condition->type) || (is_lazy && condition->type->kind != TYPE_SCALAR))
        fail_at(parser, condition->location, "the condition of '?:' must be a scalar%s [condition-type]",
                type_is_numeric(condition->type) ? " in HLSL 2021; use select() for vectors" : "");
    Type *type = conditional_type(parser, condition->type, yes->type, no->type, location);
    if (type_is_numeric(type))
        check_enumerations(parser, TOKEN_QUESTION, yes->type, no, location);
    if (condition->type->leaf_count > 1 && MAX(yes->type->leaf_count, no->type->leaf_count) > 1 &&
        common_shape(yes->type, no->type)->leaf_count != condition->type->leaf_count)
        refuse_as_dxc(parser, location,
                      "this condition has another size than what it chooses between [conditional-operands]");
    if (type->kind == TYPE_VOID)
        refuse_as_dxc(parser, location, "'?:' cannot choose between calls that give nothing [conditional-operands]");
    yes = convert_operand(parser, yes, type);
    no = convert_operand(parser, no, type);
    condition = condition->type->leaf_count == 1
                    ? check_condition(parser, condition)
                    : convert_operand(parser, condition, type_with_scalar(parser->types, type, SCALAR_BOOL));
    // Before HLSL 2021 both operands are evaluated, unless DXC's DXIL back end can choose a scalar at once.
    if (condition->kind == EXPR_CONSTANT && (is_lazy || (type->kind == TYPE_SCALAR && parser->target->folds_as_c)))
        return as_value(parser, condition->values[0].bits ? yes : no);
    bool is_eager = type_is_numeric(type) && (!is_lazy || (is_worth_speculating(yes) && is_worth_speculating(no)));
    return fold(parser, expr_create(parser, is_eager ? EXPR_SELECT : EXPR_CONDITIONAL, type, location,
                                    EXPRS(condition, yes, no)));
}

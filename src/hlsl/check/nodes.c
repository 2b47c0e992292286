// Making expressions.
#include "hlsl/check/expressions.h"
#include "hlsl/check/type_names.h"

static uint32_t own_cost(ExprKind kind, Expr *const *operands) {
    switch (kind) {
    case EXPR_CONSTANT:
    case EXPR_VARIABLE:
    case EXPR_MEMBER:
    case EXPR_SWIZZLE: return 0;

    case EXPR_INDEX:
        return operands[1]->kind == EXPR_CONSTANT && !type_is_resource(operands[0]->type) ? 0 : COST_UNSAFE;
    case EXPR_CONVERT:
    case EXPR_CONSTRUCT:
    case EXPR_FILL:
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_SELECT:
    case EXPR_INTRINSIC: return 1;
    default: return COST_UNSAFE;
    }
}

Expr *expr_create(Parser *parser, ExprKind kind, Type *type, Location location, Expr *const *operands, uint32_t count) {
    Expr *expr = arena_allocate_raw(parser->arena, sizeof(Expr) + count * sizeof(Expr *));
    uint32_t cost = own_cost(kind, operands), depth = 0;
    bool has_effects = kind == EXPR_CALL || kind == EXPR_ASSIGN;
    for (uint32_t i = 0; i < count; i++) {
        expr->operands[i] = operands[i];
        cost += operands[i]->cost;
        has_effects |= operands[i]->has_effects;
        depth = MAX(depth, operands[i]->depth + 1u);
    }
    if (depth > MOST_EXPRESSION_DEPTH)
        fail_for_limit(parser, location, "operations within each other", MOST_EXPRESSION_DEPTH);
    *expr = (Expr){.kind = kind,
                   .cost = MIN(cost, (uint32_t)COST_UNSAFE),
                   .has_effects = has_effects,
                   .depth = depth,
                   .location = location,
                   .operand_count = count,
                   .type = type};
    return expr;
}

Expr *expr_constant(Parser *parser, Type *type, const Constant *values, Location location) {
    Expr *expr = NEW(parser->arena, Expr);
    *expr = (Expr){.kind = EXPR_CONSTANT, .location = location, .type = type, .values = values};
    return expr;
}

bool is_constant_expression(const Expr *expr) {
    return expr->kind == EXPR_CONSTANT && !expr->is_late;
}

Expr *expr_number(Parser *parser, Scalar scalar, Constant value, Location location) {
    Constant *values = NEW(parser->arena, Constant);
    *values = value;
    return expr_constant(parser, type_scalar(parser->types, scalar), values, location);
}

Expr *expr_variable(Parser *parser, Variable *variable, Location location) {
    const Declared *declared = &variable->declared;
    variable->is_referenced = true;
    if (variable->is_member)
        require_complete(parser, declared->type, location);
    bool is_const = declared->modifiers & MODIFIER_CONST;
    bool is_private = variable->kind == VARIABLE_LOCAL || variable->kind == VARIABLE_STATIC;
    Expr *value = declared->modifiers & MODIFIER_IN ? NULL : variable->initializer;
    if (value && value->kind == EXPR_STRING)
        return value;
    if (value && value->kind == EXPR_CONSTANT && is_const && is_private) {
        Expr *constant = expr_constant(parser, declared->type, value->values, location);
        constant->is_named = declared->type->kind != TYPE_SCALAR && !parser->target->has_min_precision;
        constant->is_late = value->is_late;
        return constant;
    }
    Expr *expr = expr_create(parser, EXPR_VARIABLE, declared->type, location, NULL, 0);
    expr->variable = variable;
    variable->reads_itself |= variable->is_initializing;
    expr->is_assignable =
        !is_const && (is_private || variable->kind == VARIABLE_GROUPSHARED || variable->kind == VARIABLE_BUILT_IN);
    return expr;
}

Expr *as_value(Parser *parser, Expr *expr) {
    if (!expr->is_assignable)
        return expr;
    Expr *copy = arena_copy(parser->arena, expr, sizeof(Expr) + expr->operand_count * sizeof(Expr *));
    copy->is_assignable = false;
    return copy;
}

void note_written(const Expr *expr) {
    Variable *variable = root_variable(expr);
    if (variable)
        variable->is_written = true;
}

void note_changed_atomically(const Expr *expr) {
    Variable *variable = root_variable(expr);
    if (variable)
        variable->is_changed_atomically = true;
}

void require_assignable(const Parser *parser, const Expr *expr, Location location) {
    if (expr->is_assignable) {
        note_written(expr);
        return;
    }
    const Variable *variable = root_variable(expr);
    if (expr->kind == EXPR_SWIZZLE && expr->operands[0]->is_assignable)
        fail_at(parser, location, "a swizzle that repeats a component cannot be assigned to [not-assignable]");
    if (variable)
        fail_at(parser, location, "'%s' is read-only [not-assignable]", variable->declared.name->text);
    fail_at(parser, location, "this expression cannot be assigned to [not-assignable]");
}

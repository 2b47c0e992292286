// Evaluates expressions whose operands are constants, so that they can size arrays, label cases and fill tables.
#include "hlsl/check/intrinsic_calls.h"

#include "base/half.h"
#include "hlsl/check/expressions.h"

#include <math.h>

// Larger constants are built at run time, since a source of a few bytes can ask for millions of leaves.
enum { MOST_FILLED_LEAVES = 1024 };

// As in DXC, a constant of minimum precision has 16 bits, although it is stored in 32.
static uint32_t folding_bits(Scalar scalar) {
    return scalar_is_literal(scalar) ? 64 : scalar_info[scalar].is_min_precision ? 16 : scalar_info[scalar].bits;
}

static Constant normalized(Constant value, Scalar scalar) {
    uint32_t bits = folding_bits(scalar), unused = 64 - bits;
    if (scalar_is_float(scalar)) {
        value.real = bits == 16   ? half_to_double(half_from_double(value.real))
                     : bits == 32 ? (float)value.real
                                  : value.real;
        return value;
    }
    value.bits <<= unused;
    if (scalar_info[scalar].is_signed)
        value.integer >>= unused;
    else
        value.bits >>= unused;
    return value;
}

static Constant truncated(double real, Scalar to) {
    uint32_t bits = folding_bits(to) - scalar_info[to].is_signed;
    double limit = ldexp(1, (int)bits);
    if (real >= limit)
        return (Constant){.bits = UINT64_MAX >> (64 - bits)};
    if (real < 0)
        return (Constant){.integer = scalar_info[to].is_signed ? (int64_t)fmax(real, -limit) : 0};
    return (Constant){.bits = isnan(real) ? 0 : (uint64_t)real};
}

// Converts to float directly, since going through double would round twice.
static double from_integer(Constant value, bool is_signed, uint32_t bits) {
    if (bits == 64)
        return is_signed ? (double)value.integer : (double)value.bits;
    return is_signed ? (float)value.integer : (float)value.bits;
}

Constant constant_convert(Constant value, Scalar from, Scalar to) {
    if (to == SCALAR_BOOL)
        return (Constant){.bits = scalar_is_float(from) ? value.real != 0 : value.bits != 0};
    if (scalar_is_float(from) && !scalar_is_float(to))
        value = truncated(value.real, to);
    else if (scalar_is_float(to) && !scalar_is_float(from))
        value.real = from_integer(value, scalar_info[from].is_signed, folding_bits(to));
    return from == to ? value : normalized(value, to);
}

// -1, 0 or 1; 2 if they are unordered.
static int compare(Constant a, Constant b, Scalar scalar) {
    if (scalar_is_float(scalar))
        return a.real < b.real ? -1 : a.real > b.real ? 1 : a.real == b.real ? 0 : 2;
    if (scalar_info[scalar].is_signed)
        return (a.integer > b.integer) - (a.integer < b.integer);
    return (a.bits > b.bits) - (a.bits < b.bits);
}

static double real_operation(TokenKind operation, double a, double b) {
    switch (operation) {
    case TOKEN_PLUS: return a + b;
    case TOKEN_MINUS: return a - b;
    case TOKEN_STAR: return a * b;
    case TOKEN_SLASH: return a / b;
    default: return fmod(a, b);
    }
}

static uint64_t integer_operation(TokenKind operation, Constant a, Constant b, Scalar scalar) {
    bool is_signed = scalar_info[scalar].is_signed;
    uint32_t shift = b.bits & (folding_bits(scalar) - 1);
    switch (operation) {
    case TOKEN_PLUS: return a.bits + b.bits;
    case TOKEN_MINUS: return a.bits - b.bits;
    case TOKEN_STAR: return a.bits * b.bits;
    case TOKEN_SLASH:
        return !is_signed ? a.bits / b.bits : b.integer == -1 ? -a.bits : (uint64_t)(a.integer / b.integer);
    case TOKEN_PERCENT: return !is_signed ? a.bits % b.bits : b.integer == -1 ? 0 : (uint64_t)(a.integer % b.integer);
    case TOKEN_SHIFT_LEFT: return a.bits << shift;
    case TOKEN_SHIFT_RIGHT: return is_signed ? (uint64_t)(a.integer >> shift) : a.bits >> shift;
    case TOKEN_AMPERSAND:
    case TOKEN_AND: return a.bits & b.bits;
    case TOKEN_CARET: return a.bits ^ b.bits;
    default: return a.bits | b.bits;
    }
}

static bool fold_binary(TokenKind operation, Constant a, Constant b, Scalar scalar, Constant *result) {
    int order = compare(a, b, scalar);
    switch (operation) {
    case TOKEN_LESS: result->bits = order == -1; return true;
    case TOKEN_GREATER: result->bits = order == 1; return true;
    case TOKEN_LESS_EQUAL: result->bits = order <= 0; return true;
    case TOKEN_GREATER_EQUAL: result->bits = order == 0 || order == 1; return true;
    case TOKEN_EQUAL: result->bits = order == 0; return true;
    case TOKEN_NOT_EQUAL: result->bits = order != 0; return true;
    default: break;
    }
    if (scalar_is_float(scalar))
        result->real = real_operation(operation, a.real, b.real);
    else if ((operation == TOKEN_SLASH || operation == TOKEN_PERCENT) && !b.bits)
        return false;
    else
        result->bits = integer_operation(operation, a, b, scalar);
    *result = normalized(*result, scalar);
    return true;
}

static Constant fold_unary(TokenKind operation, Constant value, Scalar scalar) {
    if (scalar_is_float(scalar))
        return (Constant){.real = -value.real};
    return normalized((Constant){.bits = operation == TOKEN_MINUS ? -value.bits
                                         : operation == TOKEN_NOT ? !value.bits
                                                                  : ~value.bits},
                      scalar);
}

// For Vulkan, DXC leaves vectors and matrices to its optimiser, which works in the bits that are stored.
static Scalar working_scalar(const Parser *parser, const Type *type) {
    const ScalarInfo *info = &scalar_info[type->scalar];
    if (!info->is_min_precision || type->kind == TYPE_SCALAR || parser->target->has_min_precision)
        return type->scalar;
    return scalar_is_float(type->scalar) ? SCALAR_FLOAT : scalar_integer(info->bits, info->is_signed);
}

static bool fold_component(const Parser *parser, const Expr *expr, uint32_t index, Constant *result) {
    const Expr *first = expr->operands[0];
    Scalar scalar = expr->kind == EXPR_CONVERT ? first->type->scalar : working_scalar(parser, first->type);
    switch (expr->kind) {
    case EXPR_SWIZZLE: *result = first->values[expr->components[index]]; return true;
    case EXPR_CONVERT:
        *result = constant_convert(first->values[converted_component(first->type, expr->type, index)], scalar,
                                   first->is_named ? scalar_stored(expr->type->scalar) : expr->type->scalar);
        return true;
    case EXPR_UNARY: *result = fold_unary(expr->operation, first->values[index], scalar); return true;
    case EXPR_BINARY:
        return fold_binary(expr->operation, first->values[index], expr->operands[1]->values[index], scalar, result);
    case EXPR_SELECT:
        *result = expr->operands[first->values[first->type->leaf_count > 1 ? index : 0].bits ? 1 : 2]->values[index];
        return true;
    case EXPR_INTRINSIC: {
        // For Vulkan, DXC computes with floats in 32 bits.
        bool is_wide = expr->intrinsic->scalar == SCALAR_LITERAL_INT ||
                       (expr->intrinsic->scalar == SCALAR_LITERAL_FLOAT && parser->target->has_wide_literals);
        return (is_wide && fold_literal_arithmetic(expr, result)) ||
               fold_intrinsic_call(parser->program->options, expr, index, result);
    }
    default: return false;
    }
}

static Expr *fold_leaves(Parser *parser, Expr *expr) {
    Type *type = expr->type;
    if (type->has_objects || type->has_odd_leaves || (expr->kind == EXPR_FILL && type->leaf_count > MOST_FILLED_LEAVES))
        return expr;
    Constant *values = arena_allocate_raw(parser->arena, type->leaf_count * sizeof *values);
    for (uint32_t next = 0, part = 0; next < type->leaf_count; part += expr->kind == EXPR_CONSTRUCT) {
        const Expr *source = expr->operands[part];
        for (uint32_t i = 0; i < source->type->leaf_count && next < type->leaf_count; i++, next++)
            values[next] = constant_convert(source->values[i], type_leaf(parser->types, source->type, i)->scalar,
                                            type_leaf(parser->types, type, next)->scalar);
    }
    return expr_constant(parser, type, values, expr->location);
}

static Expr *fold_constants(Parser *parser, Expr *expr) {
    Type *type = expr->type;
    if (expr->kind == EXPR_CONSTRUCT || expr->kind == EXPR_FILL)
        return fold_leaves(parser, expr);
    if (!expr->operand_count)
        return expr;
    const Expr *first = expr->operands[0];
    if (expr->kind == EXPR_SEQUENCE)
        return expr->operands[1];
    if (expr->kind == EXPR_MEMBER)
        return expr_constant(parser, type, first->values + expr->field->first_leaf, expr->location);
    if (expr->kind == EXPR_INDEX)
        return expr_constant(parser, type, first->values + expr->operands[1]->values[0].bits * type->leaf_count,
                             expr->location);
    if (!type_is_numeric(type))
        return expr;
    Constant *values = NEW_ARRAY(parser->arena, Constant, type->leaf_count);
    for (uint32_t i = 0; i < type->leaf_count; i++) {
        if (!fold_component(parser, expr, i, &values[i]))
            return expr;
    }
    Expr *constant = expr_constant(parser, type, values, expr->location);
    constant->is_negated = expr->kind == EXPR_UNARY
                               ? expr->operation == TOKEN_MINUS || first->is_negated
                               : expr->kind == EXPR_BINARY && first->is_negated && expr->operands[1]->is_negated;
    return constant;
}

Expr *fold(Parser *parser, Expr *expr) {
    bool is_late = false;
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        if (expr->operands[i]->kind != EXPR_CONSTANT)
            return expr;
        is_late |= expr->operands[i]->is_late;
    }
    Expr *folded = fold_constants(parser, expr);
    if (folded != expr)
        folded->is_late = is_late || (expr->kind == EXPR_INTRINSIC && is_folded_late(parser->program->options, expr));
    return folded;
}

// Conversions that change a value, and operands whose type or range is not what it seems.
#include "base/numbers.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/recovery.h"
#include "hlsl/check/templates.h"
#include "hlsl/check/warnings.h"

#include <math.h>

// Walks outward from `token` in one direction, to find whether what is there is part of a comparison's operand.
static bool leads_to_comparison(const Token *token, const Token *bound, int step) {
    bool is_other_operand = false; // an operator that binds less tightly came first
    for (int depth = 0; token != bound && token->kind != TOKEN_END; token += step) {
        TokenKind kind = token->kind;
        if (kind == TOKEN_SEMICOLON || kind == TOKEN_OPEN_BRACE || kind == TOKEN_CLOSE_BRACE)
            break;
        if (kind >= TOKEN_OPEN_PAREN && kind <= TOKEN_CLOSE_BRACKET)
            depth += kind == TOKEN_OPEN_PAREN || kind == TOKEN_OPEN_BRACKET ? step : -step;
        if (depth < 0) {
            depth = 0;
            is_other_operand = false;
        }
        if (!depth && !is_other_operand && kind >= TOKEN_LESS && kind <= TOKEN_NOT_EQUAL)
            return true;
        is_other_operand |= !depth && (kind == TOKEN_COMMA || kind == TOKEN_COLON || kind == TOKEN_QUESTION ||
                                       (kind >= TOKEN_AMPERSAND && kind <= TOKEN_CARET) || kind == TOKEN_AND ||
                                       kind == TOKEN_OR || (kind >= TOKEN_PLUS_ASSIGN && kind <= TOKEN_ASSIGN));
    }
    return false;
}

// DXC looks at no conversion of a scalar in sizeof, or anywhere within the operands of a comparison.
static bool is_examined(const Parser *parser) {
    return !parser->is_unevaluated && !leads_to_comparison(parser->token, NULL, 1) &&
           !(parser->statement && parser->token > parser->statement &&
             leads_to_comparison(parser->token - 1, parser->statement, -1));
}

static uint32_t width_of(Scalar scalar) {
    return scalar == SCALAR_BOOL ? 1 : scalar_info[scalar].is_min_precision ? 16 : scalar_info[scalar].bits;
}

static const char *integer_text(const Parser *parser, Constant value, Scalar scalar) {
    return scalar_info[scalar].is_signed ? text_format(parser->arena, "%lld", (long long)value.integer)
                                         : text_format(parser->arena, "%llu", (unsigned long long)value.bits);
}

// Whether the bits hold the integer, either as a signed or as an unsigned number.
static bool fits_bits(Constant value, Scalar scalar, uint32_t bits) {
    bool is_negative = scalar_info[scalar].is_signed && value.integer < 0;
    return bits >= 64 || (is_negative ? !(~value.bits >> (bits - 1)) : !(value.bits >> bits));
}

static bool is_in_range(double real, Scalar to) {
    bool is_signed = scalar_info[to].is_signed;
    double limit = ldexp(1, (int)width_of(to) - is_signed);
    return trunc(real) < limit && trunc(real) >= (is_signed ? -limit : 0);
}

// Whether the value is a constant within the type's range. DXC makes this exception only for scalars.
static bool survives(const Expr *value, Scalar to) {
    if (!is_constant_expression(value) || value->type->kind != TYPE_SCALAR)
        return false;
    double real = constant_convert(value->values[0], value->type->scalar, SCALAR_DOUBLE).real;
    if (!scalar_is_float(to))
        return is_in_range(real, to);
    return !isfinite(real) || isfinite(constant_convert((Constant){.real = real}, SCALAR_DOUBLE, to).real);
}

// Whether the value is as wide as it is for the sake of literals, whose width DXC leaves open until much later.
static bool is_widened_by_literals(const Expr *value) {
    bool is_widened = value->is_wide_literal;
    for (uint32_t i = 0; !is_widened && width_of(value->type->scalar) == 64 && i < value->operand_count; i++)
        is_widened = is_widened_by_literals(value->operands[i]);
    return is_widened;
}

void warn_of_loss(const Parser *parser, const Expr *value, const Type *to) {
    const Type *from = value->type;
    const ScalarInfo *source = &scalar_info[from->scalar], *target = &scalar_info[to->scalar];
    if (to->leaf_count < from->leaf_count)
        warn(parser, "conversion", value->location, "implicit truncation from '%s' to '%s'", name_of(parser, from),
             name_of(parser, to));
    else if (target->rank && target->rank < source->rank && !from->record && !survives(value, to->scalar) &&
             !is_widened_by_literals(value))
        warn(parser, "conversion", value->location, "conversion from '%s' to the smaller '%s' may lose data",
             name_of(parser, from), name_of(parser, to));
}

void warn_of_output(const Parser *parser, const Expr *argument, const Type *parameter) {
    warn_of_loss(parser, argument, parameter);
    if (argument->type->leaf_count < parameter->leaf_count && parser->target->copies_arguments && !parser->is_dead &&
        !parser->is_unevaluated)
        warn_if_reached(parser, "conversion", argument->location,
                        "implicit truncation from the parameter's '%s' to '%s'", name_of(parser, parameter),
                        name_of(parser, argument->type));
}

// Whether the integer may have any value of its type, as far as DXC works that out. `bits` is that type's width.
static bool has_full_range(const Expr *value, uint32_t bits) {
    if (!scalar_is_integer(value->type->scalar) || scalar_is_literal(value->type->scalar) || value->type->record ||
        width_of(value->type->scalar) < bits)
        return false;
    switch (value->kind) {
    case EXPR_VARIABLE:
    case EXPR_SWIZZLE:
    case EXPR_INDEX:
    case EXPR_TEXEL:
    case EXPR_CALL: return true;
    case EXPR_MEMBER: return !value->field->bit_width;
    case EXPR_BINARY:
        return (value->operation == TOKEN_PLUS || value->operation == TOKEN_MINUS || value->operation == TOKEN_STAR) &&
               (has_full_range(value->operands[0], bits) || has_full_range(value->operands[1], bits));
    default: return false;
    }
}

static bool may_change_sign(const Expr *value, Scalar to) {
    Scalar from = value->type->scalar;
    if (value->kind == EXPR_CONSTANT)
        return !value->is_late && fits_bits(value->values[0], from, width_of(to)) && width_of(to) < 64 &&
               constant_convert(value->values[0], from, to).integer != value->values[0].integer;
    bool keeps_values = scalar_info[from].is_signed == scalar_info[to].is_signed ||
                        (scalar_info[to].is_signed && width_of(to) > width_of(from));
    return !keeps_values && width_of(to) >= width_of(from) && has_full_range(value, width_of(from));
}

static void warn_of_integer_change(const Parser *parser, const Expr *value, const Type *to) {
    if (width_of(to->scalar) == 32 && has_full_range(value, 64)) {
        if (is_asked_for(parser, "shorten-64-to-32") && is_examined(parser))
            warn(parser, "shorten-64-to-32", value->location, "'%s' loses its upper half as '%s'",
                 name_of(parser, value->type), name_of(parser, to));
    } else if (may_change_sign(value, to->scalar) && is_asked_for(parser, "sign-conversion") && is_examined(parser)) {
        warn(parser, "sign-conversion", value->location, "this may change its sign as it becomes '%s'",
             name_of(parser, to));
    }
}

static void warn_of_float_to_integer(const Parser *parser, const Expr *value, const Type *to) {
    if (!value->is_float_literal) {
        if (is_asked_for(parser, "float-conversion") && is_examined(parser))
            warn(parser, "float-conversion", value->location, "'%s' becomes '%s' without a cast",
                 name_of(parser, value->type), name_of(parser, to));
        return;
    }
    double size = fabs(value->values[0].real);
    if ((size != trunc(size) || !is_in_range(size, to->scalar)) && is_examined(parser))
        warn(parser, "literal-conversion", value->location, "%s becomes %s as a '%s'",
             number_to_text(parser->arena, 6, value->values[0].real),
             integer_text(parser, constant_convert(value->values[0], value->type->scalar, to->scalar), to->scalar),
             name_of(parser, to));
}

void warn_of_scalar_conversion(const Parser *parser, const Expr *value, const Type *to) {
    Scalar from = value->type->scalar;
    if (value->kind == EXPR_CONDITIONAL || value->kind == EXPR_SELECT) {
        warn_of_conversion(parser, value->operands[1], to);
        warn_of_conversion(parser, value->operands[2], to);
    } else if (scalar_is_float(to->scalar)) {
        if (parser->unit->has_opt_in_warnings && scalar_is_float(from) && !scalar_is_literal(from) &&
            from < to->scalar && is_asked_for(parser, "double-promotion") && is_examined(parser))
            warn(parser, "double-promotion", value->location, "'%s' becomes the more precise '%s' without a cast",
                 name_of(parser, value->type), name_of(parser, to));
    } else if (scalar_is_float(from)) {
        warn_of_float_to_integer(parser, value, to);
    } else if (value->kind == EXPR_CONSTANT && scalar_is_integer(to->scalar) && !scalar_is_literal(to->scalar) &&
               !fits_bits(value->values[0], from, width_of(to->scalar)) && !value->is_late && !parser->is_dead &&
               is_examined(parser)) {
        warn(parser, "constant-conversion", value->location, "%s becomes %s as a '%s'",
             integer_text(parser, value->values[0], from),
             integer_text(parser, constant_convert(value->values[0], from, to->scalar), to->scalar),
             name_of(parser, to));
    } else if (parser->unit->has_opt_in_warnings && scalar_is_integer(from) && scalar_is_integer(to->scalar) &&
               !scalar_is_literal(to->scalar)) {
        warn_of_integer_change(parser, value, to);
    }
}

// DXC works out a statement's arithmetic to look for overflow, but not that of arguments, lists and `?:`, nor that
// of an operand which a constant `&&` or `||` skips.
static bool is_plain_statement(const Parser *parser) {
    const Token *token = parser->statement;
    for (; token && token->kind != TOKEN_END && (token < parser->token || token->kind != TOKEN_SEMICOLON); token++) {
        bool opens_arguments = token->kind == TOKEN_OPEN_PAREN && token > parser->statement && is_name(token - 1);
        bool opens_list = opens_arguments || token->kind == TOKEN_OPEN_BRACE || token->kind == TOKEN_OPEN_BRACKET;
        bool may_skip = parser->is_dead && token < parser->token && IS_ANY_OF(token, TOKEN_AND, TOKEN_OR);
        if (token->kind == TOKEN_QUESTION || may_skip ||
            (opens_list && token < parser->token && past_brackets(token) > parser->token))
            return false;
    }
    return token;
}

void warn_of_integer_overflow(const Parser *parser, const Expr *operation) {
    const Expr *left = operation->operands[0], *right = operation->operands[1];
    if (operation->type->kind != TYPE_SCALAR || !is_constant_expression(left) || !is_constant_expression(right))
        return;
    int64_t a = left->values[0].integer, b = right->values[0].integer;
    int64_t result = operation->operation == TOKEN_PLUS    ? a + b
                     : operation->operation == TOKEN_MINUS ? a - b
                     : operation->operation == TOKEN_STAR  ? a * b
                                                           : 0;
    if (result != (int32_t)result && !parser->is_unevaluated && is_plain_statement(parser))
        warn(parser, "integer-overflow", operation->location, "%lld does not fit in an 'int', and becomes %d",
             (long long)result, (int32_t)result);
}

void warn_of_overflow(const Parser *parser, const Expr *value, const Type *to) {
    if (is_constant_expression(value) && value->type->kind == TYPE_SCALAR && to->kind == TYPE_SCALAR &&
        scalar_is_float(value->type->scalar) && scalar_is_integer(to->scalar) &&
        !is_in_range(value->values[0].real, to->scalar) && at(parser, TOKEN_SEMICOLON))
        warn(parser, "const-expr-overflow", value->location, "%s is outside the range of '%s'",
             number_to_text(parser->arena, 6, value->values[0].real), name_of(parser, to));
}

void warn_of_bit_field_value(const Parser *parser, const Field *field, const Expr *value) {
    if (!is_constant_expression(value) || value->type->kind != TYPE_SCALAR || !scalar_is_integer(value->type->scalar) ||
        field->declared.type->scalar == SCALAR_BOOL || field->bit_width >= width_of(value->type->scalar))
        return;
    Constant given = value->values[0], kept = {.bits = given.bits << (64 - field->bit_width)};
    bool is_signed = bit_field_is_signed(field);
    kept.bits = is_signed ? (uint64_t)(kept.integer >> (64 - field->bit_width)) : kept.bits >> (64 - field->bit_width);
    if (kept.bits != given.bits && given.bits != 1 && given.integer >= 0 && is_examined(parser))
        warn(parser, "bitfield-constant-conversion", value->location, "%s becomes %lld in the %u bits of '%s'",
             integer_text(parser, given, value->type->scalar), (long long)kept.integer, field->bit_width,
             field->declared.name->text);
}

// The declaration that gives a resource its coherence, or NULL.
static const Declared *declaration_of(const Expr *resource) {
    while (resource->kind == EXPR_INDEX)
        resource = resource->operands[0];
    return resource->kind == EXPR_MEMBER ? &resource->field->declared
           : resource->kind == EXPR_CALL ? (resource->function->instance ? NULL : &resource->function->declared)
           : resource->kind == EXPR_VARIABLE && !type_is_object(resource->type, OBJECT_HEAP)
               ? &resource->variable->declared
               : NULL;
}

static const char *coherence_of(const Declared *declared) {
    return declared->modifiers & MODIFIER_COHERENT           ? "globallycoherent"
           : declared->modifiers & MODIFIER_REORDER_COHERENT ? "reordercoherent"
                                                             : "not coherent";
}

void warn_of_comma(const Parser *parser, const Expr *value) {
    warn(parser, "comma-in-init", value->location,
         "only this last operand of the commas gives the value; is a type missing before the parentheses?");
}

void warn_of_coherence(const Parser *parser, const Expr *value, const Declared *target) {
    // A template's parameter has the coherence of its argument.
    const Declared *source = is_in_instance(parser->scope) ? NULL : declaration_of(value);
    if (source && !text_equal(coherence_of(source), coherence_of(target)))
        warn(parser, "conversion", value->location, "this resource is %s, but becomes one that is %s",
             coherence_of(source), coherence_of(target));
}

void warn_of_count(const Parser *parser, TokenKind operation, const Expr *left, const Expr *right, Location location) {
    bool shifts = operation == TOKEN_SHIFT_LEFT || operation == TOKEN_SHIFT_RIGHT;
    Scalar scalar = left->type->scalar;
    if (shifts && scalar_is_literal(scalar) && !scalar_is_literal(right->type->scalar))
        warn(parser, "ambig-lit-shift", location,
             "the literal that is shifted takes its type from the count; give it a suffix such as 'u'");
    if (!parser->unit->has_opt_in_warnings || right->kind != EXPR_CONSTANT || parser->is_dead ||
        scalar_is_float(scalar) || scalar_is_float(right->type->scalar))
        return;
    bool has_zero = false, has_long_count = false;
    uint32_t width = scalar_is_literal(scalar) ? 64 : scalar == SCALAR_BOOL ? 32 : width_of(scalar);
    for (uint32_t i = 0; i < right->type->leaf_count; i++) {
        has_zero |= !right->values[i].bits;
        has_long_count |= right->values[i].bits >= width;
    }
    if ((operation == TOKEN_SLASH || operation == TOKEN_PERCENT) && has_zero &&
        is_asked_for(parser, "division-by-zero"))
        warn(parser, "division-by-zero", location, "this divides an integer by zero");
    if (shifts && has_long_count && is_asked_for(parser, "shift-count-overflow"))
        warn(parser, "shift-count-overflow", location, "the count is not from 0 to %u, so only its low bits are used",
             width - 1);
}

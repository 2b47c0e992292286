// Implicit conversions, casts and construction.
#include "hlsl/check/conversions.h"
#include "hlsl/check/calls.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/recovery.h"
#include "hlsl/check/type_names.h"
#include "hlsl/check/warnings.h"
#include "hlsl/intrinsics.h"

Type *concrete_type(Parser *parser, Type *type) {
    bool is_literal = type_is_numeric(type) && scalar_is_literal(type->scalar);
    return is_literal ? type_with_scalar(parser->types, type, scalar_concrete(type->scalar)) : type;
}

Expr *without_constant_buffer(Parser *parser, Expr *value) {
    if (!type_is_object(value->type, OBJECT_CONSTANT_BUFFER))
        return value;
    if (value->type->element->has_objects)
        unsupported(parser, value->location,
                    "a constant buffer that holds resources and is not a single global [buffer-element]");
    return expr_create(parser, EXPR_CONTENTS, value->type->element, value->location, EXPRS(value));
}

static Expr *convert_node(Parser *parser, Expr *value, Type *to) {
    return fold(parser, expr_create(parser, EXPR_CONVERT, to, value->location, EXPRS(value)));
}

static const IntrinsicCall *call_in(Parser *parser, const Expr *call, Scalar scalar) {
    IntrinsicCall *copy =
        arena_copy(parser->arena, call->intrinsic, sizeof *copy + call->operand_count * sizeof *copy->parameters);
    copy->scalar = scalar;
    for (IntrinsicParameter *parameter = copy->parameters; parameter < copy->parameters + call->operand_count;
         parameter++) {
        if (type_is_numeric(parameter->type) && parameter->type->scalar == call->intrinsic->scalar)
            parameter->type = type_with_scalar(parser->types, parameter->type, scalar);
    }
    return copy;
}

// An intrinsic on integer literals is computed in 64 bits if its result is converted to a 64-bit type.
static Expr *widened_call(Parser *parser, Expr *call) {
    if (call->intrinsic->scalar != SCALAR_LITERAL_INT || !scalar_set_has(call->intrinsic->row->scalars, SCALAR_INT64))
        return call;
    Expr *copy = arena_copy(parser->arena, call, sizeof(Expr) + call->operand_count * sizeof(Expr *));
    copy->type = type_with_scalar(parser->types, call->type, SCALAR_INT64);
    copy->intrinsic = call_in(parser, call, SCALAR_INT64);
    for (uint32_t i = 0; i < call->operand_count; i++)
        copy->operands[i] = convert_quietly(parser, call->operands[i], copy->intrinsic->parameters[i].type);
    return copy;
}

// A literal that is not constant, such as `c ? 1 : 2`, is worked out in the type that it is converted to.
static Expr *with_literals_as(Parser *parser, Expr *value, Scalar scalar) {
    if (value->kind == EXPR_INTRINSIC && scalar_is_integer(scalar) && scalar_info[scalar].bits == 64)
        return widened_call(parser, value);
    bool is_choice = value->kind == EXPR_CONDITIONAL || value->kind == EXPR_SELECT;
    bool is_arithmetic = (value->kind == EXPR_BINARY || value->kind == EXPR_UNARY) && scalar != SCALAR_BOOL &&
                         scalar_is_float(scalar) == scalar_is_float(value->type->scalar) &&
                         scalar_info[scalar].bits == 64;
    if (!is_choice && !is_arithmetic)
        return value;
    Type *type = type_with_scalar(parser->types, value->type, scalar);
    Expr *copy = arena_copy(parser->arena, value, sizeof(Expr) + value->operand_count * sizeof(Expr *));
    copy->type = type;
    for (uint32_t i = is_choice; i < value->operand_count; i++)
        copy->operands[i] = convert_quietly(parser, value->operands[i], type);
    return copy;
}

static _Noreturn void fail_conversion(const Parser *parser, const Expr *value, const Type *to, Location location) {
    abandon_if_base_lost(parser, value->type);
    fail_at(parser, location, "cannot convert from '%s' to '%s' [no-conversion]", name_of(parser, value->type),
            name_of(parser, to));
}

void refuse_conversion(const Parser *parser, const Expr *value, const Type *to) {
    refuse_as_dxc(parser, value->location, "'%s' needs a cast to become '%s' [enumeration-conversion]",
                  name_of(parser, value->type), name_of(parser, to));
}

void check_enumeration_part(const Parser *parser, const Expr *part, const Type *to) {
    if (part->type != to && (type_is_enumeration(to) || type_is_scoped_enumeration(part->type)))
        refuse_conversion(parser, part, to);
}

Expr *convert_quietly(Parser *parser, Expr *value, Type *to) {
    Type *from = value->type;
    if (from == to)
        return value;
    if (type_is_numeric(from) && type_is_numeric(to) && shape_converts(from, to)) {
        if (scalar_is_literal(from->scalar) && value->kind != EXPR_CONSTANT)
            value = with_literals_as(parser, value, scalar_stored(to->scalar));
        return value->type == to ? value : convert_node(parser, value, to);
    }
    if (conversion_cost(parser, from, to) == NO_CONVERSION)
        fail_conversion(parser, value, to, value->location);
    if (type_is_object(from, OBJECT_HEAP_ELEMENT))
        return convert_node(parser, value, to);
    value = without_constant_buffer(parser, value);
    if (type_derives_from(value->type, to))
        return access_base(parser, value, to);
    if (type_is_unsized(to) || type_is_unsized(from))
        return value;
    ExprKind kind = to->is_long_vector && from->leaf_count == 1 ? EXPR_FILL : EXPR_CONSTRUCT;
    return fold(parser, expr_create(parser, kind, to, value->location, EXPRS(value)));
}

Expr *convert(Parser *parser, Expr *value, Type *to) {
    if (value->type != to && type_is_numeric(value->type) && type_is_numeric(to)) {
        if (conversion_cost(parser, value->type, to) == NO_CONVERSION)
            fail_conversion(parser, value, to, value->location);
        warn_of_loss(parser, value, to);
        warn_of_conversion(parser, value, to);
    } else if (value->type->is_long_vector && long_vector_converts(value->type, to)) {
        warn_of_loss(parser, value, to);
    }
    return convert_quietly(parser, value, to);
}

Expr *convert_operand(Parser *parser, Expr *operand, Type *type) {
    if (operand->type == type)
        return operand;
    if (type->leaf_count < operand->type->leaf_count)
        return convert(parser, operand, type);
    if (type_is_numeric(operand->type) && type_is_numeric(type)) {
        warn_of_loss(parser, operand, type);
        warn_of_conversion(parser, operand, type);
    }
    return convert_quietly(parser, operand, type);
}

Expr *convert_to_scalar(Parser *parser, Expr *value, Scalar scalar) {
    return convert_quietly(parser, value, type_with_scalar(parser->types, value->type, scalar));
}

// Numbers convert to each other; any other leaf must meet its own type.
static bool leaves_convert(Parser *parser, Type *from, Type *to, uint32_t first) {
    if (!from->has_objects && !from->has_odd_leaves && !to->has_objects && !to->has_odd_leaves)
        return from->kind < TYPE_STRING;
    for (uint32_t i = 0; i < from->leaf_count && first + i < to->leaf_count; i++) {
        const Type *source = type_leaf(parser->types, from, i), *target = type_leaf(parser->types, to, first + i);
        if (source != target && (source->kind != TYPE_SCALAR || target->kind != TYPE_SCALAR))
            return false;
    }
    return from->kind < TYPE_STRING;
}

static bool is_address(const Type *type) {
    return type_is_object(type, OBJECT_BUFFER_POINTER);
}

static Expr *cast_address(Parser *parser, Expr *value, Type *to, Location location) {
    Type *address = type_scalar(parser->types, SCALAR_UINT64);
    if (is_address(value->type) && is_address(to))
        fail_conversion(parser, value, to, location);
    if (is_address(to))
        return convert_node(parser, convert(parser, value, address), to);
    return convert_quietly(parser, convert_node(parser, value, address), to);
}

// A cast that only leaves out components of a vector is a swizzle, and so can be assigned to.
static Expr *cast_like_conversion(Parser *parser, Expr *value, Type *to) {
    const Type *from = value->type;
    bool is_swizzle = value->is_assignable && from->kind == TYPE_VECTOR && to->leaf_count < from->leaf_count &&
                      to->kind <= TYPE_VECTOR && to->scalar == from->scalar && !to->record;
    return is_swizzle ? access_components(parser, value, (uint8_t[]){0, 1, 2, 3}, to, value->location)
                      : convert_quietly(parser, value, to);
}

Expr *cast(Parser *parser, Expr *value, Type *to, Location location) {
    Type *from = value->type;
    value->is_float_literal = value->is_after_comma = false;
    if (to->kind == TYPE_VOID)
        return expr_create(parser, EXPR_CONVERT, to, location, EXPRS(value));
    require_complete(parser, to, location);
    if (value->kind == EXPR_MEMBER && value->field->bit_width && from == to)
        return convert_node(parser, value, to); // it is no longer a bit-field
    if ((type_is_numeric(from) && type_is_numeric(to)) || conversion_cost(parser, from, to) != NO_CONVERSION)
        return cast_like_conversion(parser, value, to);
    if ((is_address(from) || is_address(to)) && !type_is_aggregate(from) && !type_is_aggregate(to))
        return cast_address(parser, value, to, location);
    value = without_constant_buffer(parser, value);
    from = value->type;
    bool is_sized = !type_is_unsized(to);
    if (is_sized && type_is_numeric(from) && from->leaf_count == 1 && type_is_aggregate(to) && !to->has_objects)
        return fold(parser, expr_create(parser, EXPR_FILL, to, location, EXPRS(value)));
    if (!is_sized || from->leaf_count < to->leaf_count || !leaves_convert(parser, from, to, 0) ||
        to->kind > TYPE_STRUCT)
        fail_conversion(parser, value, to, location);
    ExprKind kind = from->has_bit_fields || to->has_bit_fields ? EXPR_CONVERT : EXPR_CONSTRUCT;
    return fold(parser, expr_create(parser, kind, to, location, EXPRS(value)));
}

Expr *construct(Parser *parser, Type *type, Exprs parts, Location location) {
    uint64_t total = 0;
    FOR_EACH(Expr *, part, parts)
        total += (*part)->type->leaf_count;
    const Record *record = type_without_arrays(type)->record;
    if (total != type->leaf_count && record && record->has_lost_members)
        abandon(parser);
    if (total != type->leaf_count)
        fail_at(parser, location, "too %s values for '%s': it takes %u, not %llu [initializer-count]",
                total < type->leaf_count ? "few" : "many", name_of(parser, type), type->leaf_count,
                (unsigned long long)total);
    uint32_t next = 0;
    FOR_EACH(Expr *, part, parts) {
        Type *from = (*part)->type, *leaf = from->leaf_count ? type_leaf(parser->types, type, next) : NULL;
        if (leaf && from->kind == TYPE_SCALAR) {
            check_enumeration_part(parser, *part, leaf);
            warn_of_conversion(parser, *part, leaf);
        }
        if (leaf && (from->kind == TYPE_SCALAR || type_is_object(from, OBJECT_HEAP_ELEMENT)))
            *part = convert_quietly(parser, *part, leaf);
        else if (leaf && type_is_numeric(from) && type_is_numeric(type))
            *part = convert_to_scalar(parser, *part, type->scalar);
        else if (!leaves_convert(parser, from, type, next))
            fail_conversion(parser, *part, leaf ? leaf : type, (*part)->location);
        next += from->leaf_count;
    }
    return fold(parser, expr_create(parser, EXPR_CONSTRUCT, type, location, parts.items, parts.count));
}

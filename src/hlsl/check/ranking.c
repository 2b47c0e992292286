// Which implicit conversions exist, and how overload resolution ranks them. As in DXC, a scalar is taken first to the
// type that it has in common with the target, and from there to the target.
#include "hlsl/check/calls.h"
#include "hlsl/check/conversions.h"

// Each sort of change outweighs any number of those before it.
typedef enum ConversionStep {
    CHANGE_SPLAT,
    CHANGE_PROMOTION_FROM_COMMON,
    CHANGE_PROMOTION_TO_COMMON,
    CHANGE_SIGN_FROM_COMMON,
    CHANGE_SIGN_TO_COMMON,
    CHANGE_CAST_FROM_COMMON,
    CHANGE_CAST_TO_COMMON,
    CHANGE_TRUNCATION,
} ConversionStep;

static uint64_t weight(ConversionStep change) {
    return UINT64_C(1) << (7 * change);
}

static bool is_promotion(Scalar from, Scalar to) {
    if (scalar_is_literal(from) || from == SCALAR_BOOL || scalar_is_float(from) != scalar_is_float(to))
        return false;
    if (scalar_is_float(from))
        return to > from;
    return scalar_info[to].rank > scalar_info[from].rank &&
           (!scalar_info[from].is_inexact || scalar_info[from].is_signed == scalar_info[to].is_signed);
}

// `promotion` tells whether this is the step to the common type or the step from it.
static uint64_t step_cost(Scalar from, Scalar to, ConversionStep promotion) {
    if (from == to)
        return 0;
    if (is_promotion(from, to))
        return weight(promotion);
    bool is_first = promotion == CHANGE_PROMOTION_TO_COMMON;
    if (!scalar_info[from].is_inexact && !scalar_info[to].is_inexact && from != SCALAR_BOOL && to != SCALAR_BOOL &&
        scalar_is_float(from) == scalar_is_float(to)) {
        if (scalar_is_literal(from))
            return 0;
        if (!scalar_is_float(from) && scalar_info[from].rank == scalar_info[to].rank)
            return weight(is_first ? CHANGE_SIGN_TO_COMMON : CHANGE_SIGN_FROM_COMMON);
    }
    return weight(is_first ? CHANGE_CAST_TO_COMMON : CHANGE_CAST_FROM_COMMON);
}

static uint64_t scalar_cost(const Type *from, const Type *to) {
    Scalar common = type_common_scalar(from, to);
    return (from->record ? weight(CHANGE_CAST_TO_COMMON)
                         : step_cost(from->scalar, common, CHANGE_PROMOTION_TO_COMMON)) |
           step_cost(common, to->scalar, CHANGE_PROMOTION_FROM_COMMON);
}

static uint64_t size_cost(uint32_t from, uint32_t to) {
    return from == to ? 0 : weight(from < to ? CHANGE_SPLAT : CHANGE_TRUNCATION);
}

bool shape_converts(const Type *from, const Type *to) {
    if (from->leaf_count == 1 || to->leaf_count == 1)
        return true;
    if (from->kind == TYPE_MATRIX && to->kind == TYPE_MATRIX)
        return from->rows >= to->rows && from->columns >= to->columns;
    bool is_linear = !type_is_full_matrix(from) && !type_is_full_matrix(to);
    return is_linear ? from->leaf_count >= to->leaf_count : from->leaf_count == to->leaf_count;
}

// Aggregates convert implicitly only if their leaves have the same types, or are halves and floats.
static uint64_t leaves_cost(Parser *parser, Type *from, Type *to) {
    if (from->leaf_count != to->leaf_count || !from->leaf_count)
        return NO_CONVERSION;
    bool is_uniform = type_is_numeric(type_without_arrays(from)) && type_is_numeric(type_without_arrays(to));
    uint64_t cost = from->kind == TYPE_ARRAY && from->length != to->length ? weight(CHANGE_SPLAT) : 0;
    for (uint32_t i = 0; i < (is_uniform ? 1 : from->leaf_count); i++) {
        const Type *source = type_leaf(parser->types, from, i), *target = type_leaf(parser->types, to, i);
        if (source == target)
            continue;
        if (source->kind != TYPE_SCALAR || target->kind != TYPE_SCALAR ||
            MIN(source->scalar, target->scalar) != SCALAR_HALF || MAX(source->scalar, target->scalar) != SCALAR_FLOAT)
            return NO_CONVERSION;
        cost |= scalar_cost(source, target);
    }
    return cost;
}

static uint32_t inherited_leaves(const Type *type) {
    return type_base(type) ? type_base(type)->leaf_count : 0;
}

// DXC compares the members that each struct adds to its base, as if one were converted to the other.
static uint64_t base_cost(Parser *parser, Type *derived, Type *base) {
    uint32_t from = inherited_leaves(derived), to = inherited_leaves(base);
    uint64_t cost = size_cost(derived->leaf_count - from, base->leaf_count - to);
    for (; from < derived->leaf_count && to < base->leaf_count; from++, to++) {
        const Type *source = type_leaf(parser->types, derived, from), *target = type_leaf(parser->types, base, to);
        if (source != target)
            cost |= type_is_numeric(source) && type_is_numeric(target)
                        ? scalar_cost(source, target)
                        : weight(CHANGE_CAST_TO_COMMON) | weight(CHANGE_CAST_FROM_COMMON);
    }
    return cost + weight(CHANGE_SPLAT); // so that the struct's own type is better
}

static uint64_t numeric_cost(const Type *from, const Type *to) {
    if (to->record || type_is_scoped_enumeration(from) || !shape_converts(from, to))
        return NO_CONVERSION;
    return scalar_cost(from, to) | size_cost(from->leaf_count, to->leaf_count);
}

uint64_t conversion_cost(Parser *parser, Type *from, Type *to) {
    if (from == to)
        return 0;
    if (type_is_numeric(from) && type_is_numeric(to))
        return numeric_cost(from, to);
    if (from->is_long_vector || to->is_long_vector)
        return long_vector_converts(from, to) ? scalar_cost(short_form(parser, from), short_form(parser, to)) |
                                                    size_cost(from->leaf_count, to->leaf_count)
                                              : NO_CONVERSION;
    if (type_is_object(from, OBJECT_CONSTANT_BUFFER) && to->kind == TYPE_STRUCT)
        return type_derives_from(from->element, to) ? weight(CHANGE_CAST_TO_COMMON) : NO_CONVERSION;
    if (type_is_object(from, OBJECT_HEAP_ELEMENT))
        return type_is_resource(to) ? weight(CHANGE_CAST_TO_COMMON) : NO_CONVERSION;
    if (from->kind == TYPE_STRUCT && type_derives_from(from, to))
        return base_cost(parser, from, to);
    if (from->kind == TYPE_ARRAY && to->kind == TYPE_ARRAY && from->element == to->element &&
        (!to->length || (!from->length && from->has_objects)))
        return weight(CHANGE_SPLAT);
    bool is_lax = !version_at_least(parser->program, 2021) ||
                  (from->kind == TYPE_STRUCT && to->kind == TYPE_STRUCT && to->record->is_anonymous);
    bool is_flat = type_is_aggregate(from) && type_is_aggregate(to) &&
                   (is_lax || (from->kind == TYPE_ARRAY && to->kind == TYPE_ARRAY));
    return is_flat ? leaves_cost(parser, from, to) : NO_CONVERSION;
}

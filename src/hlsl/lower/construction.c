// Builds a value from the scalars of others, in order, as constructors, lists and casts between aggregates do.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/expressions.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"

typedef struct Part {
    Id value;
    Type *type;
} Part;

// The values that are left to build from, the next one last. Each is taken apart only as far as needed.
typedef struct PartStack {
    Lowerer *lowerer;
    ARRAY(Part) parts;
    bool repeats; // its one scalar is never used up
    Type *cast;   // the type that is cast from, or NULL for a list; a list fills bit-fields, and a cast their words
} PartStack;

static uint32_t part_count(const Type *type) {
    if (type->kind == TYPE_STRUCT)
        return type->record->fields.count;
    return type->kind == TYPE_ARRAY ? type->length : type_is_full_matrix(type) ? type->rows : type->leaf_count;
}

static Type *part_type(Lowerer *lowerer, Type *type, uint32_t index) {
    if (type->kind == TYPE_STRUCT)
        return type->record->fields.items[index]->declared.type;
    return type->kind == TYPE_ARRAY    ? type->element
           : type_is_full_matrix(type) ? row_type(lowerer, type)
                                       : scalar_type(lowerer, type->scalar);
}

static void split_next(PartStack *stack) {
    Lowerer *lowerer = stack->lowerer;
    Part whole = stack->parts.items[--stack->parts.count];
    for (uint32_t i = part_count(whole.type); i-- > 0;) {
        Part part = {whole.value, part_type(lowerer, whole.type, i)};
        const Field *field = whole.type->kind == TYPE_STRUCT ? whole.type->record->fields.items[i] : NULL;
        if (field && stack->cast) {
            part.type = member_type_of(lowerer, field);
            part.value = emit_extract(lowerer, part.type, whole.value, field->member);
        } else if (field)
            part.value = extract_field(lowerer, whole.value, field);
        else if (whole.type->kind == TYPE_ARRAY || whole.type->leaf_count > 1)
            part.value = emit_extract(lowerer, part.type, whole.value, i);
        ARRAY_PUSH(lowerer->arena, stack->parts, part);
    }
}

static bool is_leaf(const Type *type) {
    return type->kind == TYPE_SCALAR || type->kind > TYPE_STRUCT;
}

static Id take(PartStack *stack, Type *type);

// For Vulkan, DXC casts a struct or an array field by field, unless the result is one word.
static bool takes_words(const PartStack *stack, const Type *type) {
    return stack->cast && type->kind == TYPE_STRUCT &&
           (stack->lowerer->target->has_c_bit_fields || !type_is_aggregate(stack->cast) ||
            type->record->member_count == 1);
}

// For Direct3D, each bit-field consumes a whole word, and the last of those that share a member decides its value.
static Id take_words(PartStack *stack, Type *type) {
    Lowerer *lowerer = stack->lowerer;
    Id *members = NEW_ARRAY(lowerer->arena, Id, type->record->member_count);
    FOR_EACH(Field *const, field, type->record->fields) {
        if (!members[(*field)->member] || lowerer->target->has_c_bit_fields)
            members[(*field)->member] = take(stack, member_type_of(lowerer, *field));
    }
    return emit_construct(lowerer, type, members, type->record->member_count);
}

static Id take(PartStack *stack, Type *type) {
    Lowerer *lowerer = stack->lowerer;
    if (!type->leaf_count)
        return constant_null(lowerer, type);
    while (!is_leaf(ARRAY_LAST(stack->parts).type) &&
           (is_leaf(type) || ARRAY_LAST(stack->parts).type->leaf_count > type->leaf_count))
        split_next(stack);
    Part next = ARRAY_LAST(stack->parts);
    bool fits = type_is_numeric(type) && type_is_numeric(next.type) &&
                (stack->repeats || (type->rows == next.type->rows && type->columns == next.type->columns));
    if (fits || next.type == type || is_leaf(type)) {
        stack->parts.count -= !stack->repeats;
        return convert_value(lowerer, next.value, next.type, type);
    }
    if (takes_words(stack, type))
        return take_words(stack, type);
    uint32_t count = part_count(type);
    Id *parts = NEW_ARRAY(lowerer->arena, Id, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] =
            stack->repeats && i && type->kind == TYPE_ARRAY ? parts[0] : take(stack, part_type(lowerer, type, i));
    if (type->kind == TYPE_STRUCT)
        return from_fields(lowerer, type, parts);
    return type_is_numeric(type) && count == 1 ? parts[0] : emit_construct(lowerer, type, parts, count);
}

static bool is_vector_of_vectors(const Expr *expr) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        const Type *part = expr->operands[i]->type;
        if (part->kind > TYPE_VECTOR || part->scalar != expr->type->scalar)
            return false;
        total += part->leaf_count;
    }
    return expr->type->kind == TYPE_VECTOR && total == expr->type->leaf_count && expr->operand_count > 1;
}

Id lower_construct(Lowerer *lowerer, const Expr *expr) {
    uint32_t count = expr->operand_count;
    const Expr *first = count ? expr->operands[0] : NULL;
    if (expr->kind == EXPR_FILL && first->kind == EXPR_CONSTANT && !first->values[0].bits)
        return constant_null(lowerer, expr->type);
    if (is_vector_of_vectors(expr)) {
        Id parts[4];
        for (uint32_t i = 0; i < count; i++)
            parts[i] = lower_value(lowerer, expr->operands[i]);
        return emit_construct(lowerer, expr->type, parts, count);
    }
    PartStack stack = {lowerer,
                       {NEW_ARRAY(lowerer->arena, Part, count), count, count},
                       expr->kind == EXPR_FILL,
                       expr->kind == EXPR_FILL ? first->type : NULL};
    for (uint32_t i = 0; i < count; i++) {
        Type *type = expr->operands[i]->type;
        stack.parts.items[count - 1 - i] =
            (Part){lower_value(lowerer, expr->operands[i]), stack.repeats ? scalar_type(lowerer, type->scalar) : type};
    }
    return take(&stack, expr->type);
}

Id rebuild_value(Lowerer *lowerer, Id value, Type *from, Type *to) {
    return take(&(PartStack){lowerer, {&(Part){value, from}, 1, 1}, false, from}, to);
}

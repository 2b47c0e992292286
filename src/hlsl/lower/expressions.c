// Expressions. Operands are evaluated from left to right, but mostly an assignment's right side comes first.
#include "hlsl/lower/expressions.h"
#include "hlsl/lower/builder.h"
#include "hlsl/lower/operation.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/source_scopes.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"
#include "hlsl/lower/variables.h"

// The order is that of DXC's back end for the target.
static bool takes_index_first(const Lowerer *lowerer, const Expr *object) {
    return lowerer->target->evaluates_as_clang ? object->type->kind == TYPE_ARRAY && !object->type->is_long_vector
                                               : type_is_numeric(object->type) && object->kind == EXPR_CALL;
}

static bool takes_target_first(const Lowerer *lowerer, const Type *type) {
    return lowerer->target->evaluates_as_clang && (type->kind == TYPE_MATRIX || type_is_struct_or_array(type));
}

static bool is_plain_assignment(const Expr *expr) {
    return expr->kind == EXPR_SEQUENCE ? is_plain_assignment(expr->operands[1])
                                       : expr->kind == EXPR_ASSIGN && expr->operation == TOKEN_ASSIGN;
}

// In DXC an assignment that is used as such an operand gives a copy. For Vulkan that holds only for structs and arrays.
Place lower_whole(Lowerer *lowerer, const Expr *whole) {
    if (is_plain_assignment(whole) && (lowerer->target->evaluates_as_clang || type_is_aggregate(whole->type)))
        return in_memory(lowerer, value_place(lower_value(lowerer, whole), whole->type));
    return lower_place(lowerer, whole);
}

static Place lower_index(Lowerer *lowerer, const Expr *expr) {
    const Expr *object = expr->operands[0];
    if (type_is_object(object->type, OBJECT_HEAP))
        reject(lowerer, "a descriptor from a heap must be given a resource type [heap-element-kept]");
    if (is_buffer(object->type)) {
        Id buffer = lower_resource(lowerer, object);
        return buffer_element(lowerer, buffer, object->type, lower_value(lowerer, expr->operands[1]));
    }
    Id index = takes_index_first(lowerer, object) ? lower_value(lowerer, expr->operands[1]) : 0;
    Place place = lower_whole(lowerer, object);
    return place_element(lowerer, place, index ? index : lower_value(lowerer, expr->operands[1]), expr->type);
}

static Place lower_texel(Lowerer *lowerer, const Expr *expr) {
    Place texel = {.kind = PLACE_TEXEL, .type = expr->type, .image = expr->operands[0]->type};
    texel.base = lower_value(lowerer, expr->operands[0]);
    texel.level = expr->operand_count > 2 ? lower_value(lowerer, expr->operands[2]) : 0;
    texel.index = lower_value(lowerer, expr->operands[1]);
    return texel;
}

static Place lower_contents(Lowerer *lowerer, const Expr *expr) {
    const Expr *object = expr->operands[0];
    Type *type = object->type;
    Place place = lower_place(lowerer, object);
    if (stands_for_buffer(&place, type))
        return place;
    if (is_buffer(type))
        return buffer_block(lowerer, load(lowerer, place), type);
    uint32_t alignment = type->length ? type->length : layout_of(expr->type, LAYOUT_SCALAR, false).alignment;
    return memory_place(load(lowerer, place), expr->type, address_storage(lowerer, alignment));
}

// Gives the value of the expression, and leaves what was assigned to in `target`.
static Id lower_assignment(Lowerer *lowerer, const Expr *expr, Place *target) {
    Type *working = expr->operands[1]->type;
    bool is_target_first = takes_target_first(lowerer, expr->type);
    if (is_target_first)
        *target = lower_place(lowerer, expr->operands[0]);
    Id value = lower_value(lowerer, expr->operands[1]), old = 0;
    if (!is_target_first)
        *target = lower_place(lowerer, expr->operands[0]);
    if (expr->operation != TOKEN_ASSIGN) {
        old = load(lowerer, *target);
        value =
            lower_binary(lowerer, expr->operation, working, convert_value(lowerer, old, expr->type, working), value);
        value = convert_value(lowerer, value, working, expr->type);
    }
    store(lowerer, *target, value);
    return expr->kind == EXPR_POSTFIX ? old : target->bit_field ? load(lowerer, *target) : value;
}

static void lower_arm(Lowerer *lowerer, const Expr *arm, Label *start, const Place *result, Label *merge) {
    start_block(lowerer, start);
    if (result->type)
        store(lowerer, *result, lower_value(lowerer, arm));
    else
        lower_effects(lowerer, arm);
    emit_branch(lowerer, merge);
}

static Place lower_conditional(Lowerer *lowerer, const Expr *expr) {
    if (expr->type->kind == TYPE_OBJECT && expr->type->object->register_class == 's')
        require_portable(lowerer, "a choice between samplers with '?:'");
    Id condition = lower_value(lowerer, expr->operands[0]);
    Place result = expr->type->kind == TYPE_VOID ? (Place){0} : new_local(lowerer, expr->type, NULL);
    Label arms[] = {new_label(lowerer), new_label(lowerer)}, merge = begin_if_else(lowerer, condition, arms);
    for (uint32_t i = 0; i < COUNT_OF(arms); i++)
        lower_arm(lowerer, expr->operands[1 + i], &arms[i], &result, &merge);
    start_block(lowerer, &merge);
    return result;
}

// The scalar that a vector or matrix of floats was spread from, or NULL.
static const Expr *spread_scalar(const Expr *expr) {
    bool is_spread =
        expr->kind == EXPR_CONVERT && expr->operands[0]->type->leaf_count == 1 && expr->type->leaf_count > 1;
    return is_spread && scalar_is_float(expr->type->scalar) ? expr->operands[0] : NULL;
}

static Id lower_factor(Lowerer *lowerer, const Expr *factor, const Expr *scalar) {
    if (!scalar)
        return lower_value(lowerer, factor);
    return convert_value(lowerer, lower_value(lowerer, scalar), scalar->type,
                         scalar_type(lowerer, factor->type->scalar));
}

static Id lower_operation(Lowerer *lowerer, const Expr *expr) {
    const Expr *left = expr->operands[0], *right = expr->operands[1];
    bool multiplies = expr->operation == TOKEN_STAR;
    const Expr *right_scalar = multiplies ? spread_scalar(right) : NULL,
               *left_scalar = multiplies && !right_scalar ? spread_scalar(left) : NULL;
    Id first = lower_factor(lowerer, left, left_scalar), second = lower_factor(lowerer, right, right_scalar);
    if (!left_scalar && !right_scalar)
        return lower_binary(lowerer, expr->operation, left->type, first, second);
    SpvOp opcode = type_is_full_matrix(expr->type) ? SpvOpMatrixTimesScalar : SpvOpVectorTimesScalar;
    return emit(lowerer, opcode, expr->type, OPERANDS(left_scalar ? second : first, left_scalar ? first : second));
}

static Id lower_conversion(Lowerer *lowerer, const Expr *expr) {
    const Expr *operand = expr->operands[0];
    if (type_is_object(operand->type, OBJECT_HEAP_ELEMENT))
        return load(lowerer, heap_place(lowerer, operand, expr->type, 0));
    if (expr->type->kind != TYPE_VOID)
        return convert_value(lowerer, lower_value(lowerer, operand), operand->type, expr->type);
    lower_effects(lowerer, operand);
    return 0;
}

Id lower_value(Lowerer *lowerer, const Expr *expr) {
    Expr *const *operands = expr->operands;
    switch (expr->kind) {
    case EXPR_CONSTANT: return constant_of(lowerer, expr->type, expr->values);
    case EXPR_STRING: return module_add_string(lowerer->module, expr->text);
    case EXPR_CONVERT: return lower_conversion(lowerer, expr);
    case EXPR_CONSTRUCT:
    case EXPR_FILL: return lower_construct(lowerer, expr);
    case EXPR_UNARY: return lower_unary(lowerer, expr->operation, expr->type, lower_value(lowerer, operands[0]));
    case EXPR_BINARY: return lower_operation(lowerer, expr);
    case EXPR_ASSIGN:
    case EXPR_POSTFIX: return lower_assignment(lowerer, expr, &(Place){0});
    case EXPR_SELECT: {
        Id condition = lower_value(lowerer, operands[0]), yes = lower_value(lowerer, operands[1]);
        return lower_select(lowerer, condition, operands[0]->type, expr->type, yes, lower_value(lowerer, operands[2]));
    }
    case EXPR_INTRINSIC: return lower_intrinsic(lowerer, expr);
    default: {
        Place place = lower_place(lowerer, expr);
        require_descriptor(lowerer, &place, expr->type);
        Id value = load(lowerer, place);
        if (lowerer->describer && (place.kind == PLACE_STAGE || place.storage.is_read_only))
            describe_read(lowerer, expr, value);
        return value;
    }
    }
}

Place lower_place(Lowerer *lowerer, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_VARIABLE: return variable_place(lowerer, expr->variable);
    case EXPR_MEMBER: return place_member_of(lowerer, lower_whole(lowerer, expr->operands[0]), expr->field);
    case EXPR_SWIZZLE:
        return place_swizzle(lowerer, lower_whole(lowerer, expr->operands[0]), expr->components, expr->type);
    case EXPR_INDEX: return lower_index(lowerer, expr);
    case EXPR_TEXEL: return lower_texel(lowerer, expr);
    case EXPR_CONTENTS: return lower_contents(lowerer, expr);
    case EXPR_NEW: {
        Place made = new_local(lowerer, expr->type, NULL);
        start_hit_objects(lowerer, made);
        return made;
    }
    case EXPR_CONDITIONAL: return lower_conditional(lowerer, expr);
    case EXPR_CALL: return lower_call(lowerer, expr);
    case EXPR_SEQUENCE: lower_effects(lowerer, expr->operands[0]); return lower_place(lowerer, expr->operands[1]);
    case EXPR_ASSIGN: {
        Place target;
        lower_assignment(lowerer, expr, &target);
        return target;
    }
    default: return value_place(lower_value(lowerer, expr), expr->type);
    }
}

void lower_effects(Lowerer *lowerer, const Expr *expr) {
    lower_place(lowerer, expr);
}

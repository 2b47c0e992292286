// HLSL copies arguments in and out; a pointer takes the place of a copy wherever the program cannot tell the
// difference.
//
// The order is DXC's. For Vulkan it is from left to right. For Direct3D the object, the out arguments and the structs
// and arrays come first, from left to right, and then the others from right to left. Where DXC passes a pointer, the
// function sees what later arguments did to the variable, so there the copy is made last.
#include "hlsl/lower/arguments.h"

#include "hlsl/lower/expressions.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/stage_places.h"
#include "hlsl/lower/values.h"

static bool is_reference(const Expr *call, uint32_t index) {
    const Variable *parameter = parameter_at(call->function, index);
    return is_output(parameter) || parameter == call->function->self;
}

static bool comes_first_in_direct3d(const Expr *call, uint32_t index) {
    return is_reference(call, index) || type_is_struct_or_array(parameter_at(call->function, index)->declared.type);
}

static bool is_passed_by_address(const Expr *call, uint32_t index) {
    return comes_first_in_direct3d(call, index) && call->operands[index]->kind != EXPR_SWIZZLE;
}

// What an argument's passing depends on among the others.
typedef struct ArgumentFacts {
    // The function could change, through another argument, the variable that it is part of. For Vulkan, an out argument
    // that is part of the object aliases it, so there the object does not count.
    bool is_shared;
    // No earlier argument passes the same variable by address. The object counts only if this argument is not `in`.
    bool is_first;
    bool others_have_effects;
} ArgumentFacts;

static RootUse *use_of_root(const Lowerer *lowerer, const Expr *argument, RootUse *rootless) {
    const Variable *root = root_variable(argument);
    return root ? &lowerer->variables[root->number].in_call : rootless;
}

static ArgumentFacts *facts_of_arguments(const Lowerer *lowerer, const Expr *call) {
    uint32_t count = call->operand_count, first = call->function->self != NULL, effects = 0;
    ArgumentFacts *facts = NEW_ARRAY(lowerer->arena, ArgumentFacts, count);
    RootUse rootless = {0}, *object = first ? use_of_root(lowerer, call->operands[0], &rootless) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        RootUse *use = use_of_root(lowerer, call->operands[i], &rootless);
        bool follows_object = i && use == object && is_passed_by_address(call, 0) &&
                              !(parameter_at(call->function, i)->declared.modifiers & MODIFIER_IN);
        facts[i].is_first = !use->is_addressed && !follows_object;
        effects += call->operands[i]->has_effects;
        use->is_addressed |= i >= first && is_passed_by_address(call, i);
        use->references += i >= first && is_reference(call, i);
    }
    for (uint32_t i = 0; i < count; i++) {
        const RootUse *use = use_of_root(lowerer, call->operands[i], &rootless);
        bool shares_object = i && use == object && (lowerer->target->copies_arguments || !is_reference(call, i));
        facts[i].is_shared = shares_object || use->references > (i >= first && is_reference(call, i));
        facts[i].others_have_effects = effects > call->operands[i]->has_effects;
    }
    for (uint32_t i = 0; i < count; i++)
        *use_of_root(lowerer, call->operands[i], &rootless) = (RootUse){0};
    return facts;
}

// For Vulkan, DXC has no address for a swizzle of a matrix or a scalar, nor for an element of a swizzle.
static bool has_vulkan_address(const Expr *expr) {
    for (; expr->kind == EXPR_SWIZZLE || expr->kind == EXPR_INDEX; expr = expr->operands[0]) {
        const Expr *whole = expr->operands[0];
        if (expr->kind == EXPR_SWIZZLE ? whole->type->kind != TYPE_VECTOR : whole->kind == EXPR_SWIZZLE)
            return false;
    }
    return true;
}

static bool is_copied_last(const Lowerer *lowerer, const Expr *call, uint32_t index, ArgumentFacts facts,
                           const Place *place) {
    const Variable *parameter = parameter_at(call->function, index);
    if (place->kind != PLACE_MEMORY || place->whole || place->type != parameter->declared.type)
        return false;
    if (!lowerer->target->copies_arguments)
        return is_output(parameter) && has_vulkan_address(call->operands[index]);
    const FunctionDecl *caller = lowerer->current->source;
    bool is_in_own_object = caller && caller->self && root_variable(call->operands[index]) == caller->self;
    return is_passed_by_address(call, index) && place->storage.class == SpvStorageClassFunction && !is_in_own_object &&
           facts.is_first;
}

// For Vulkan, DXC does not copy memory that other invocations see, where a copy would undo their writes.
static bool is_changed_in_place(const Lowerer *lowerer, SpvStorageClass class) {
    return !lowerer->target->copies_arguments &&
           (class == SpvStorageClassWorkgroup || class == SpvStorageClassTaskPayloadWorkgroupEXT ||
            class == SpvStorageClassStorageBuffer || class == SpvStorageClassUniform ||
            class == SpvStorageClassPhysicalStorageBuffer);
}

static bool can_point_to(const Lowerer *lowerer, const Expr *call, uint32_t index, ArgumentFacts facts,
                         const Place *place) {
    const Variable *parameter = parameter_at(call->function, index);
    if (place->kind != PLACE_MEMORY || place->whole || place->type != parameter->declared.type)
        return false;
    if (type_is_object(place->type, OBJECT_RAY_QUERY) || parameter->declared.modifiers & MODIFIER_GROUPSHARED ||
        (is_output(parameter) && parameter->is_changed_atomically))
        return true;
    if (!is_output(parameter) &&
        (parameter->is_written || !(type_is_aggregate(place->type) || place->type->has_arrays)))
        return false;
    if (place->storage.is_read_only)
        return !is_output(parameter);
    if (is_changed_in_place(lowerer, place->storage.class))
        return is_copied_last(lowerer, call, index, facts, place);
    // A ray's payload must be current when the function ends the shader.
    if (place->storage.class != SpvStorageClassFunction)
        return place->storage.class == SpvStorageClassIncomingRayPayloadKHR && is_output(parameter) && !facts.is_shared;
    if (lowerer->target->copies_arguments && is_output(parameter) && is_copied_last(lowerer, call, index, facts, place))
        return true;
    return !facts.is_shared && (!facts.others_have_effects || is_copied_last(lowerer, call, index, facts, place));
}

// Whether the argument need not be passed, because the function can name its stage variables or resources directly.
static bool can_name(const Expr *call, uint32_t index, const Place *place) {
    const Variable *parameter = parameter_at(call->function, index);
    if (place->kind == PLACE_DESCRIPTOR)
        return type_is_aggregate(parameter->declared.type) && !parameter->is_written && !place->index;
    if (place->kind != PLACE_STAGE || (parameter->is_written && !place->stage->is_output))
        return false;
    // A member function that changes a mesh shader's vertex must do so in place, since outputs cannot be read.
    return !place->index ||
           (parameter == call->function->self && parameter->is_written && call->operands[index]->is_assignable);
}

// Leaves `target` with a type if the argument must be copied back to it.
static Place pass_argument(Lowerer *lowerer, const Expr *call, uint32_t index, ArgumentFacts facts, Place place,
                           Place *target) {
    const Variable *parameter = parameter_at(call->function, index);
    Type *type = parameter->declared.type;
    if (can_name(call, index, &place))
        return place;
    if (parameter->is_written || is_output(parameter))
        require_descriptor(lowerer, &place, type);
    if (stands_for_buffer(&place, type))
        return place;
    if (parameter == call->function->self)
        return place.storage.is_read_only && parameter->is_written
                   ? in_memory(lowerer, value_place(load(lowerer, place), type))
                   : in_memory(lowerer, place);
    if (can_point_to(lowerer, call, index, facts, &place))
        return place;
    if (type_is_unsized(type) && !type->has_objects)
        require_portable(lowerer, "a copy of an array into a parameter without a length");
    if (!is_output(parameter))
        return value_place(load(lowerer, place), type->kind == TYPE_ARRAY ? place.type : type);
    type = type_is_unsized(type) ? place.type : type;
    Place copy = new_local(lowerer, type, NULL);
    if (parameter->declared.modifiers & MODIFIER_IN)
        store(lowerer, copy, convert_value(lowerer, load(lowerer, place), place.type, type));
    if (call->operands[index]->is_assignable)
        *target = place;
    return copy;
}

static void order_arguments(const Lowerer *lowerer, const Expr *call, uint32_t *order) {
    uint32_t first = 0, last = call->operand_count;
    bool is_in_order = !lowerer->target->evaluates_as_clang || call->function->takes_operands;
    for (uint32_t i = 0; i < call->operand_count; i++)
        order[is_in_order || comes_first_in_direct3d(call, i) ? first++ : --last] = i;
}

static Place argument_place(Lowerer *lowerer, const Expr *call, uint32_t index) {
    const Expr *argument = call->operands[index];
    if (!type_is_aggregate(argument->type))
        return lower_place(lowerer, argument);
    // For Direct3D, DXC copies the result of a comma operator at once.
    if (lowerer->target->evaluates_as_clang && argument->kind == EXPR_SEQUENCE && !is_reference(call, index))
        return value_place(lower_value(lowerer, argument), argument->type);
    return lower_whole(lowerer, argument);
}

CallArguments pass_arguments(Lowerer *lowerer, const Expr *call) {
    uint32_t count = call->operand_count, *order = NEW_ARRAY(lowerer->arena, uint32_t, count), late_count = 0;
    Place *passed = NEW_ARRAY(lowerer->arena, Place, 2 * count), *targets = passed + count;
    const ArgumentFacts *facts = facts_of_arguments(lowerer, call);
    order_arguments(lowerer, call, order);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = order[i];
        passed[index] = argument_place(lowerer, call, index);
        if (is_copied_last(lowerer, call, index, facts[index], &passed[index]))
            order[late_count++] = index;
        else
            passed[index] = pass_argument(lowerer, call, index, facts[index], passed[index], &targets[index]);
    }
    for (uint32_t i = 0; i < late_count; i++)
        passed[order[i]] =
            pass_argument(lowerer, call, order[i], facts[order[i]], passed[order[i]], &targets[order[i]]);
    return (CallArguments){passed, targets};
}

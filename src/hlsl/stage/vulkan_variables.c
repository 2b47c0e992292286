// Stage variables for Vulkan: built-ins, and the decorations that say how the others are passed.
#include "base/stages.h"
#include "hlsl/lower/builder.h"
#include "hlsl/lower/expressions.h"
#include "hlsl/stage/stage.h"

static void decorate_interpolation(Lowerer *lowerer, const StageNode *leaf, uint32_t modifiers) {
    Scalar scalar = type_without_arrays(leaf->type)->scalar;
    bool is_plain = leaf->built_in == SpvBuiltInMax, is_flat = !scalar_is_float(scalar) || scalar == SCALAR_DOUBLE;
    if (is_flat && !leaf->is_output && leaf->declared->modifiers & INTERPOLATION & ~(uint32_t)MODIFIER_NO_INTERPOLATION)
        reject(lowerer, "'%s' cannot be interpolated, because it is not a float [interpolation]", leaf->name);
    if (is_plain && (is_flat || modifiers & MODIFIER_NO_INTERPOLATION))
        decorate_once(lowerer, leaf->variable, NO_MEMBER, SpvDecorationFlat);
    if (is_plain && !is_flat && modifiers & MODIFIER_NO_PERSPECTIVE)
        decorate_once(lowerer, leaf->variable, NO_MEMBER, SpvDecorationNoPerspective);
    if ((!is_flat || leaf->declared->modifiers & INTERPOLATION) && modifiers & (MODIFIER_CENTROID | MODIFIER_SAMPLE))
        decorate_once(lowerer, leaf->variable, NO_MEMBER,
                      modifiers & MODIFIER_SAMPLE ? SpvDecorationSample : SpvDecorationCentroid);
}

static void decorate_leaf(const Interface *interface, const StageNode *leaf, Port port, uint32_t modifiers) {
    Lowerer *lowerer = interface->lowerer;
    Id variable = leaf->variable;
    KilnStage stage = interface->stage;
    if (port.is_output ? stage == KILN_STAGE_VERTEX || stage == KILN_STAGE_MESH : stage == KILN_STAGE_FRAGMENT)
        decorate_interpolation(lowerer, leaf, modifiers);
    bool is_factor = leaf->built_in == SpvBuiltInTessLevelOuter || leaf->built_in == SpvBuiltInTessLevelInner;
    if (port.rate == RATE_PATCH && (leaf->built_in == SpvBuiltInMax || is_factor))
        decorate_once(lowerer, variable, NO_MEMBER, SpvDecorationPatch);
    if (port.rate == RATE_PRIMITIVE)
        decorate_once(lowerer, variable, NO_MEMBER, SpvDecorationPerPrimitiveEXT);
    if (port.stream)
        module_decorate(lowerer->module, variable, NO_MEMBER, SpvDecorationStream, OPERANDS(port.stream));
    if (port.is_output && modifiers & MODIFIER_PRECISE && leaf->built_in == SpvBuiltInPosition)
        decorate_once(lowerer, variable, NO_MEMBER, SpvDecorationInvariant);
    if (scalar_info[type_without_arrays(leaf->stored)->scalar].is_min_precision)
        decorate_once(lowerer, variable, NO_MEMBER, SpvDecorationRelaxedPrecision);
    apply_decorations(lowerer, variable, NO_MEMBER, leaf->declared->attributes);
}

static bool is_distance(const StageNode *leaf) {
    return leaf->built_in == SpvBuiltInClipDistance || leaf->built_in == SpvBuiltInCullDistance;
}

// A hull shader and its patch function both see the built-in inputs, and a thread's numbers may be taken twice.
static bool may_repeat(const Interface *interface, const StageNode *leaf) {
    return find_attribute(leaf->declared->attributes, "vk::builtin") ||
           (!leaf->is_output && leaf->built_in != SpvBuiltInMax && (IN_HULL | IN_GROUPS) & 1u << interface->stage);
}

// To Vulkan, the case of a semantic counts unless it is a system value.
static bool has_same_semantic(const StageNode *a, const StageNode *b) {
    return is_system_value(a->semantic.name)
               ? a->semantic.index == b->semantic.index && text_equal_ignoring_case(a->semantic.name, b->semantic.name)
               : text_equal(a->semantic.text, b->semantic.text);
}

static void reject_second_use(const Interface *interface, const StageNode *leaf) {
    FOR_EACH(StageNode *const, entry, interface->leaves) {
        const StageNode *other = *entry;
        if (leaf->built_in == SpvBuiltInFragDepth && other->built_in == SpvBuiltInFragDepth)
            reject(interface->lowerer, "a pixel shader can put out only one depth [two-depths]");
        if (other->is_output != leaf->is_output || other->vertex_count != leaf->vertex_count || !other->semantic.name ||
            !has_same_semantic(leaf, other) || may_repeat(interface, leaf))
            continue;
        if (other->stream == leaf->stream)
            reject(interface->lowerer, "the semantic '%s' is used twice [repeated-semantic]", leaf->semantic.text);
        require_portable(interface->lowerer, "one semantic in two streams");
    }
}

// There are two sets of coordinates: with the correction for perspective, and without.
static void classify_barycentrics(const Interface *interface, StageNode *leaf, uint32_t modifiers) {
    if (modifiers & MODIFIER_NO_PERSPECTIVE)
        leaf->built_in = SpvBuiltInBaryCoordNoPerspKHR;
    if (modifiers & MODIFIER_NO_INTERPOLATION)
        reject(interface->lowerer, "SV_Barycentrics cannot be nointerpolation [interpolation]");
    FOR_EACH(StageNode *const, other, interface->leaves) {
        if ((*other)->built_in == leaf->built_in)
            reject(interface->lowerer, "of two SV_Barycentrics, exactly one must be noperspective [interpolation]");
    }
}

static void check_semantic_index(Lowerer *lowerer, const StageNode *leaf) {
    enum { TARGETS = 8, SETS_OF_BARYCENTRICS = 2 };
    uint32_t count = text_equal_ignoring_case(leaf->semantic.name, "SV_Target")         ? TARGETS
                     : text_equal_ignoring_case(leaf->semantic.name, "SV_Barycentrics") ? SETS_OF_BARYCENTRICS
                                                                                        : UINT32_MAX;
    if (leaf->semantic.index >= count)
        reject(lowerer, "the index of %s must be less than %u [semantic-index]", leaf->semantic.name, count);
}

static void check_placement(const Interface *interface, const StageNode *leaf) {
    Lowerer *lowerer = interface->lowerer;
    const Attribute *list = leaf->declared->attributes, *index = find_attribute(list, "vk::index"),
                    *location = find_attribute(list, "vk::location");
    if (index && (interface->stage != KILN_STAGE_FRAGMENT || !leaf->is_output))
        reject(lowerer, "only the output of a pixel shader can have a vk::index [blend-index]");
    if (index && (!location || attribute_number(location, 0) || attribute_number(index, 0) > 1))
        reject(lowerer, "a vk::index must be 0 or 1, and have vk::location(0) beside it [blend-index]");
    if (location && find_attribute(list, "vk::builtin"))
        reject(lowerer, "a vk::builtin cannot have a vk::location [conflicting-attributes]");
}

void declare_for_vulkan(Interface *interface, StageNode *leaf, Port port, uint32_t modifiers) {
    Lowerer *lowerer = interface->lowerer;
    check_placement(interface, leaf);
    classify_leaf(interface, leaf, port);
    check_semantic_index(lowerer, leaf);
    reject_second_use(interface, leaf);
    if (leaf->built_in == SpvBuiltInBaryCoordKHR)
        classify_barycentrics(interface, leaf, modifiers);
    leaf->is_inverted =
        leaf->built_in == SpvBuiltInPosition && lowerer->options->invert_y && interface->stage != KILN_STAGE_HULL;
    ARRAY_PUSH(lowerer->arena, interface->leaves, leaf);
    if (is_distance(leaf))
        return;
    if (leaf->built_in == SpvBuiltInMax)
        add_plain_variable(lowerer, leaf, LAYOUT_STAGE);
    else
        add_built_in_variable(lowerer, leaf);
    describe_leaf(lowerer, leaf);
    decorate_leaf(interface, leaf, port, modifiers);
}

// All the distances of one kind share an array, in the order of their semantics' indices.
static void declare_distances(Interface *interface, SpvBuiltIn built_in, bool of_outputs) {
    Lowerer *lowerer = interface->lowerer;
    StageNodes group = {0};
    FOR_EACH(StageNode *, leaf, interface->leaves) {
        if ((*leaf)->built_in == built_in && (*leaf)->is_output == of_outputs)
            ARRAY_PUSH(lowerer->arena, group, *leaf);
    }
    uint32_t total = 0;
    FOR_EACH(StageNode *, leaf, group) {
        FOR_EACH(StageNode *, other, group)
            (*leaf)->first_element +=
                (*other)->semantic.index < (*leaf)->semantic.index ? (*other)->type->leaf_count : 0;
        total = MAX(total, (*leaf)->first_element + (*leaf)->type->leaf_count);
    }

    FOR_EACH(StageNode *, entry, group) {
        StageNode *leaf = *entry;
        leaf->stored = type_array(lowerer->types, leaf->stored->element, total);
        add_built_in_variable(lowerer, leaf);
        if (!leaf->first_element)
            describe_leaf(lowerer, leaf);
    }
}

void finish_interface(Interface *interface) {
    for (int is_output = 0; is_output < 2 && !interface->lowerer->target->has_signatures; is_output++) {
        declare_distances(interface, SpvBuiltInClipDistance, is_output);
        declare_distances(interface, SpvBuiltInCullDistance, is_output);
        assign_locations(interface, is_output);
    }
}

// Gives each stage variable that is not a built-in its location.
#include "hlsl/stage/stage.h"

#include "spirv/bindings.h"

#include <stdlib.h>

uint32_t locations_taken(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return type->length * locations_taken(type->element);
    uint32_t rows = type_is_full_matrix(type) ? type->rows : 1;
    return rows * (scalar_info[type->scalar].bits == 64 && type->leaf_count / rows > 2 ? 2 : 1);
}

static const Attribute *given_location(const StageNode *leaf) {
    return find_attribute(leaf->declared->attributes, "vk::location");
}

static bool is_target(const StageNode *leaf) {
    return text_equal_ignoring_case(leaf->semantic.name, "SV_Target");
}

static int compare_semantics(const void *a, const void *b) {
    const StageNode *first = *(StageNode *const *)a, *second = *(StageNode *const *)b;
    int order = strcmp(first->semantic.text, second->semantic.text);
    return order ? order : (int)first->stream - (int)second->stream;
}

static StageNodes unplaced_leaves(const Interface *interface, bool of_outputs) {
    const Module *module = interface->lowerer->module;
    StageNodes leaves = {0};
    FOR_EACH(StageNode *const, entry, interface->leaves) {
        const StageNode *leaf = *entry;
        if (leaf->is_output == of_outputs &&
            !module_find_decoration(module, leaf->variable, NO_MEMBER, SpvDecorationBuiltIn) &&
            !module_find_decoration(module, leaf->variable, NO_MEMBER, SpvDecorationLocation))
            ARRAY_PUSH(interface->lowerer->arena, leaves, *entry);
    }
    return leaves;
}

// The allocator's sets stand for the indices of dual-source blending.
static void place_leaf(Lowerer *lowerer, BindingAllocator *taken, const StageNode *leaf) {
    const Attribute *given = given_location(leaf), *index = find_attribute(leaf->declared->attributes, "vk::index");
    uint32_t wanted = given ? attribute_number(given, 0) : is_target(leaf) ? leaf->semantic.index : 0;
    if (index && wanted)
        reject(lowerer, "an output with a vk::index must be at location 0");
    uint32_t location =
        bindings_allocate(taken, index ? attribute_number(index, 0) : 0, wanted, locations_taken(leaf->type));
    if (location != wanted && (given || is_target(leaf)))
        reject(lowerer, "location %u of '%s' is taken by another %s", wanted, leaf->name,
               leaf->is_output ? "output" : "input");
    module_decorate(lowerer->module, leaf->variable, NO_MEMBER, SpvDecorationLocation, OPERANDS(location));
    if (index)
        module_decorate(lowerer->module, leaf->variable, NO_MEMBER, SpvDecorationIndex,
                        OPERANDS(attribute_number(index, 0)));
}

void assign_locations(Interface *interface, bool of_outputs) {
    Lowerer *lowerer = interface->lowerer;
    StageNodes leaves = unplaced_leaves(interface, of_outputs);
    // The hull and domain stages declare their patch's values in different orders, so they meet by name.
    bool is_between_tessellation_stages = interface->stage == (of_outputs ? KILN_STAGE_HULL : KILN_STAGE_DOMAIN);
    if (leaves.count && (is_between_tessellation_stages || lowerer->options->alphabetical_locations))
        qsort(leaves.items, leaves.count, sizeof *leaves.items, compare_semantics);
    BindingAllocator taken = {.arena = lowerer->arena};
    FOR_EACH(StageNode *, leaf, leaves) {
        lowerer->location = (*leaf)->declared->location;
        if (!given_location(*leaf) != !given_location(leaves.items[0]))
            reject(lowerer, "either every %s has a vk::location or none does; '%s' and '%s' differ",
                   of_outputs ? "output" : "input", leaves.items[0]->name, (*leaf)->name);
        place_leaf(lowerer, &taken, *leaf);
    }
}

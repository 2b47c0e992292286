// Gives each stage variable that is not a built-in its location.
#include "hlsl/stage/stage.h"

#include "spirv/bindings.h"

#include <stdlib.h>

enum { COMPONENTS = 4 }; // of a location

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
    uint32_t location =
        bindings_allocate(taken, index ? attribute_number(index, 0) : 0, wanted, locations_taken(leaf->type));
    if (location != wanted && (given || is_target(leaf)))
        reject(lowerer, "location %u of '%s' is taken by another %s [location-taken]", wanted, leaf->name,
               leaf->is_output ? "output" : "input");
    module_decorate(lowerer->module, leaf->variable, NO_MEMBER, SpvDecorationLocation, OPERANDS(location));
    if (index)
        module_decorate(lowerer->module, leaf->variable, NO_MEMBER, SpvDecorationIndex,
                        OPERANDS(attribute_number(index, 0)));
}

static uint32_t components_taken(const Type *type) {
    return MIN(type->leaf_count * (scalar_info[type->scalar].bits == 64 ? 2 : 1), (uint32_t)COMPONENTS);
}

// The first free component of `count` locations, or COMPONENTS if the leaf does not fit there.
static uint32_t free_component(Words used, uint32_t location, uint32_t count, const StageNode *leaf) {
    uint32_t first = 0;
    for (uint32_t i = location; i < location + count; i++)
        first = MAX(first, i < used.count ? used.items[i] : COMPONENTS);
    first += first & (scalar_info[leaf->type->scalar].bits == 64);
    return first + components_taken(leaf->type) > COMPONENTS ? COMPONENTS : first;
}

// Places the rows of one value under each other. `used` has the number of components that each location has given out.
static void pack_rows(Lowerer *lowerer, Words *used, StageNode *const *rows) {
    const StageNode *first = rows[0];
    uint32_t location = 0, step = locations_taken(first->type), count = MAX(first->row_count, 1u) * step;
    while (location < used->count && free_component(*used, location, count, first) == COMPONENTS)
        location++;
    uint32_t component = location < used->count ? free_component(*used, location, count, first) : 0;
    while (used->count < location + count)
        ARRAY_PUSH(lowerer->arena, *used, 0);
    for (uint32_t i = 0; i < count; i++)
        used->items[location + i] = component + components_taken(first->type);
    for (uint32_t i = 0; i < count / step; i++) {
        module_decorate(lowerer->module, rows[i]->variable, NO_MEMBER, SpvDecorationLocation,
                        OPERANDS(location + i * step));
        if (component)
            module_decorate(lowerer->module, rows[i]->variable, NO_MEMBER, SpvDecorationComponent, OPERANDS(component));
    }
}

// As DXC does: the patch's values first, and each leaf in the first place that it fits.
static void pack_leaves(Lowerer *lowerer, StageNodes leaves) {
    Words used = {0};
    for (int of_vertices = 0; of_vertices < 2; of_vertices++) {
        for (uint32_t i = 0; i < leaves.count; i += MAX(leaves.items[i]->row_count, 1u)) {
            bool is_of_patch =
                module_find_decoration(lowerer->module, leaves.items[i]->variable, NO_MEMBER, SpvDecorationPatch);
            if (is_of_patch != of_vertices)
                pack_rows(lowerer, &used, &leaves.items[i]);
        }
    }
}

bool packs_locations(const Interface *interface, bool of_outputs) {
    const HlslOptions *options = interface->lowerer->options;
    return options->pack_optimized && !options->target->has_signatures && !options->alphabetical_locations &&
           interface->stage != (of_outputs ? KILN_STAGE_FRAGMENT : KILN_STAGE_VERTEX);
}

static bool can_pack(StageNodes leaves) {
    FOR_EACH(StageNode *, leaf, leaves) {
        if (given_location(*leaf) || (*leaf)->type->kind == TYPE_ARRAY || type_is_full_matrix((*leaf)->type))
            return false;
    }
    return true;
}

void assign_locations(Interface *interface, bool of_outputs) {
    Lowerer *lowerer = interface->lowerer;
    StageNodes leaves = unplaced_leaves(interface, of_outputs);
    if (packs_locations(interface, of_outputs) && can_pack(leaves)) {
        pack_leaves(lowerer, leaves);
        return;
    }
    // The hull and domain stages declare their patch's values in different orders, so they meet by name.
    bool is_between_tessellation_stages = interface->stage == (of_outputs ? KILN_STAGE_HULL : KILN_STAGE_DOMAIN);
    if (leaves.count && (is_between_tessellation_stages || lowerer->options->alphabetical_locations))
        qsort(leaves.items, leaves.count, sizeof *leaves.items, compare_semantics);
    BindingAllocator taken = binding_allocator_create(lowerer->arena);
    FOR_EACH(StageNode *, leaf, leaves) {
        lowerer->location = (*leaf)->declared->location;
        if (!given_location(*leaf) != !given_location(leaves.items[0]))
            reject(lowerer, "either every %s has a vk::location or none does; '%s' and '%s' differ [partial-locations]",
                   of_outputs ? "output" : "input", leaves.items[0]->name, (*leaf)->name);
        place_leaf(lowerer, &taken, *leaf);
    }
}

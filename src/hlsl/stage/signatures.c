// Flattens parameters into stage variables.
#include "hlsl/vulkan/vulkan.h"

enum {
    INTERPOLATION =
        MODIFIER_LINEAR | MODIFIER_CENTROID | MODIFIER_NO_INTERPOLATION | MODIFIER_NO_PERSPECTIVE | MODIFIER_SAMPLE,
};

enum { MOST_NODES = 4096 };

// What a struct hands down to its members.
typedef struct Inherited {
    Semantic *semantic; // it overrides theirs, and counts up
    uint32_t modifiers;
    const char *name;
} Inherited;

uint32_t locations_taken(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return type->length * locations_taken(type->element);
    uint32_t rows = type_is_full_matrix(type) ? type->rows : 1;
    return rows * (scalar_info[type->scalar].bits == 64 && type->leaf_count / rows > 2 ? 2 : 1);
}

static SpvStorageClass class_of(const StageNode *leaf) {
    return leaf->is_output ? SpvStorageClassOutput : SpvStorageClassInput;
}

static Type *for_all_vertices(Lowerer *lowerer, const StageNode *leaf) {
    return leaf->vertex_count ? type_array(lowerer->types, leaf->stored, leaf->vertex_count) : leaf->stored;
}

static void decorate_once(Lowerer *lowerer, Id variable, SpvDecoration kind) {
    if (!module_find_decoration(lowerer->module, variable, NO_MEMBER, kind))
        module_decorate(lowerer->module, variable, NO_MEMBER, kind, NULL, 0);
}

static void decorate_interpolation(Lowerer *lowerer, const StageNode *leaf, uint32_t modifiers) {
    Scalar scalar = type_without_arrays(leaf->type)->scalar;
    bool is_plain = leaf->built_in == SpvBuiltInMax, is_flat = !scalar_is_float(scalar) || scalar == SCALAR_DOUBLE;
    if (is_flat && !leaf->is_output && modifiers & INTERPOLATION & ~(uint32_t)MODIFIER_NO_INTERPOLATION)
        reject(lowerer, "'%s' cannot be interpolated, because it is not a float", leaf->name);
    if (is_plain && (is_flat || modifiers & MODIFIER_NO_INTERPOLATION))
        decorate_once(lowerer, leaf->variable, SpvDecorationFlat);
    if (is_plain && !is_flat && modifiers & MODIFIER_NO_PERSPECTIVE)
        decorate_once(lowerer, leaf->variable, SpvDecorationNoPerspective);
    if (modifiers & (MODIFIER_CENTROID | MODIFIER_SAMPLE))
        decorate_once(lowerer, leaf->variable,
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
        decorate_once(lowerer, variable, SpvDecorationPatch);
    if (port.rate == RATE_PRIMITIVE)
        decorate_once(lowerer, variable, SpvDecorationPerPrimitiveEXT);
    if (port.stream)
        module_decorate(lowerer->module, variable, NO_MEMBER, SpvDecorationStream, OPERANDS(port.stream));
    if (port.is_output && modifiers & MODIFIER_PRECISE && leaf->built_in == SpvBuiltInPosition)
        decorate_once(lowerer, variable, SpvDecorationInvariant);
    if (scalar_info[type_without_arrays(leaf->stored)->scalar].is_min_precision)
        decorate_once(lowerer, variable, SpvDecorationRelaxedPrecision);
    apply_decorations(lowerer, variable, NO_MEMBER, leaf->declared->attributes);
}

static void describe(Lowerer *lowerer, const StageNode *leaf) {
    HlslFacts *facts = add_facts(lowerer, leaf->variable, leaf->name);
    facts->semantic = leaf->semantic.name;
    facts->semantic_index = leaf->semantic.index;
    if (lowerer->options->reflection_decorations &&
        !module_find_decoration(lowerer->module, leaf->variable, NO_MEMBER, SpvDecorationUserSemantic))
        module_decorate_with_text(lowerer->module, leaf->variable, NO_MEMBER, SpvDecorationUserSemantic,
                                  leaf->semantic.text);
}

static bool is_distance(const StageNode *leaf) {
    return leaf->built_in == SpvBuiltInClipDistance || leaf->built_in == SpvBuiltInCullDistance;
}

static void reject_second_use(const Interface *interface, const StageNode *leaf) {
    FOR_EACH(StageNode *const, entry, interface->leaves) {
        const StageNode *other = *entry;
        // A hull shader and its patch function both see the built-in inputs.
        bool may_repeat = !leaf->is_output && leaf->built_in != SpvBuiltInMax && interface->stage == KILN_STAGE_HULL;
        if (other->is_output == leaf->is_output && other->stream == leaf->stream &&
            other->vertex_count == leaf->vertex_count && other->semantic.name && !may_repeat &&
            other->semantic.index == leaf->semantic.index &&
            text_equal_ignoring_case(other->semantic.name, leaf->semantic.name) &&
            !find_attribute(leaf->declared->attributes, "vk::builtin"))
            reject(interface->lowerer, "the semantic '%s' is used twice", leaf->semantic.text);
    }
}

static void add_plain_variable(Lowerer *lowerer, StageNode *leaf, Layout layout) {
    const char *name = text_format(lowerer->arena, "%s.var.%s", leaf->is_output ? "out" : "in", leaf->semantic.text);
    Id type = stored_type(lowerer, for_all_vertices(lowerer, leaf), (Storage){.layout = layout});
    leaf->variable = add_variable(lowerer, class_of(leaf), type, name, 0);
}

static void declare_for_direct3d(Interface *interface, StageNode *leaf, Port port, uint32_t modifiers) {
    Lowerer *lowerer = interface->lowerer;
    bool is_interpolated = modifiers & INTERPOLATION & ~(uint32_t)MODIFIER_NO_INTERPOLATION;
    if (is_interpolated && (modifiers & MODIFIER_NO_INTERPOLATION || port.rate == RATE_PRIMITIVE))
        reject(lowerer, "'%s' cannot be interpolated, because it is %s", leaf->name,
               port.rate == RATE_PRIMITIVE ? "given for each primitive" : "also nointerpolation");
    if (!leaf->type->leaf_count)
        reject(lowerer, "the array '%s' needs a length", leaf->name);
    leaf->built_in = SpvBuiltInMax;
    leaf->stored = leaf->type;
    ARRAY_PUSH(lowerer->arena, interface->leaves, leaf);
    add_plain_variable(lowerer, leaf, LAYOUT_NONE);
    describe(lowerer, leaf);
    describe_element(interface, leaf, port, modifiers);
}

static void declare_for_vulkan(Interface *interface, StageNode *leaf, Port port, uint32_t modifiers) {
    Lowerer *lowerer = interface->lowerer;
    if (find_attribute(leaf->declared->attributes, "vk::index") &&
        (interface->stage != KILN_STAGE_FRAGMENT || !port.is_output))
        reject(lowerer, "only the output of a pixel shader can have a vk::index");
    classify_leaf(interface, leaf, port);
    reject_second_use(interface, leaf);
    ARRAY_PUSH(lowerer->arena, interface->leaves, leaf);
    if (is_distance(leaf))
        return;
    if (leaf->built_in == SpvBuiltInMax)
        add_plain_variable(lowerer, leaf, LAYOUT_STAGE);
    else
        leaf->variable = built_in_variable(lowerer, leaf->built_in, class_of(leaf), for_all_vertices(lowerer, leaf));
    describe(lowerer, leaf);
    decorate_leaf(interface, leaf, port, modifiers);
}

static void declare_leaf(Interface *interface, StageNode *leaf, Port port, Inherited inherited) {
    Lowerer *lowerer = interface->lowerer;
    if (!inherited.semantic)
        reject(lowerer, "'%s' needs a semantic", inherited.name);
    if (!type_is_numeric(type_without_arrays(leaf->type)))
        reject(lowerer, "a '%s' cannot be passed between stages", type_name(lowerer->arena, leaf->type));
    leaf->name = inherited.name;
    leaf->semantic = *inherited.semantic;
    if (leaf->semantic.index)
        leaf->semantic.text = text_format(lowerer->arena, "%s%u", leaf->semantic.name, leaf->semantic.index);
    bool is_direct3d = lowerer->options->direct3d;
    inherited.semantic->index += is_direct3d ? rows_taken(leaf) : locations_taken(leaf->type);
    (is_direct3d ? declare_for_direct3d : declare_for_vulkan)(interface, leaf, port, inherited.modifiers);
}

static StageNode *node_create(Lowerer *lowerer, Type *type, Port port) {
    StageNode *node = NEW(lowerer->arena, StageNode);
    *node = (StageNode){
        .type = type, .vertex_count = port.vertex_count, .stream = port.stream, .is_output = port.is_output};
    return node;
}

static StageNode *declare_node(Interface *interface, const Declared *declared, Type *type, Port port,
                               Inherited inherited) {
    Lowerer *lowerer = interface->lowerer;
    StageNode *node = node_create(lowerer, type, port);
    node->declared = declared;
    lowerer->location = declared->location;
    if (++interface->node_count > MOST_NODES)
        reject(lowerer, "this is past the limit of %d members in the inputs and outputs of an entry point", MOST_NODES);
    Semantic own = declared->semantic ? parse_semantic(lowerer->arena, declared->semantic->text) : (Semantic){0};
    if (!inherited.semantic && own.text)
        inherited.semantic = &own;
    if (declared->modifiers & INTERPOLATION)
        inherited.modifiers &= ~(uint32_t)INTERPOLATION;
    inherited.modifiers |= declared->modifiers;
    if (type_without_arrays(type)->kind != TYPE_STRUCT) {
        declare_leaf(interface, node, port, inherited);
        return node;
    }
    node->children = NEW_ARRAY(lowerer->arena, StageNode *, place_part_count(type));
    uint32_t first_element = interface->element_count;
    for (uint32_t i = 0; i < place_part_count(type); i++) {
        if (type->kind == TYPE_ARRAY) // in Direct3D, an array of structs is a struct of arrays
            interface->element_count = first_element;
        const Declared *member = type->kind == TYPE_STRUCT ? &type->record->fields.items[i]->declared : NULL;
        Inherited handed = inherited;
        if (!member || member->name)
            handed.name = member ? text_format(lowerer->arena, "%s.%s", inherited.name, member->name->text)
                                 : text_format(lowerer->arena, "%s[%u]", inherited.name, i);
        node->children[i] =
            declare_node(interface, member ? member : declared, member ? member->type : type->element, port, handed);
    }
    return node;
}

StageNode *declare_stage_variables(Interface *interface, const Declared *declared, Type *type, Port port) {
    return declare_node(interface, declared, type, port,
                        (Inherited){.name = declared->name ? declared->name->text : "parameter"});
}

StageNode *declare_built_in(Interface *interface, SpvBuiltIn built_in, Type *type, Port port) {
    Lowerer *lowerer = interface->lowerer;
    StageNode *leaf = node_create(lowerer, type, port);
    leaf->built_in = built_in;
    leaf->stored = type;
    leaf->variable = built_in_variable(lowerer, built_in, class_of(leaf), for_all_vertices(lowerer, leaf));
    ARRAY_PUSH(lowerer->arena, interface->leaves, leaf);
    return leaf;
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
        leaf->variable = built_in_variable(lowerer, built_in, class_of(leaf), for_all_vertices(lowerer, leaf));
        if (!leaf->first_element)
            describe(lowerer, leaf);
    }
}

void finish_interface(Interface *interface) {
    for (int is_output = 0; is_output < 2 && !interface->lowerer->options->direct3d; is_output++) {
        declare_distances(interface, SpvBuiltInClipDistance, is_output);
        declare_distances(interface, SpvBuiltInCullDistance, is_output);
        assign_locations(interface, is_output);
    }
}

// Flattens parameters into stage variables.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/variables.h"
#include "hlsl/stage/stage.h"

enum { MOST_NODES = 4096 };

// What a struct hands down to its members.
typedef struct Inherited {
    Semantic *semantic; // overrides the members' own; its index goes up with each leaf
    uint32_t modifiers;
    const char *name;
} Inherited;

static SpvStorageClass class_of(const StageNode *leaf) {
    return leaf->is_output ? SpvStorageClassOutput : SpvStorageClassInput;
}

static Type *for_all_vertices(Lowerer *lowerer, const StageNode *leaf) {
    return leaf->vertex_count ? type_array(lowerer->types, leaf->stored, leaf->vertex_count) : leaf->stored;
}

void describe_leaf(Lowerer *lowerer, const StageNode *leaf) {
    HlslFacts *facts = add_facts(lowerer, leaf->variable, leaf->name);
    facts->semantic = leaf->semantic.name;
    facts->semantic_index = leaf->semantic.index;
    if (lowerer->options->reflection_decorations &&
        !module_find_decoration(lowerer->module, leaf->variable, NO_MEMBER, SpvDecorationUserSemantic))
        module_decorate_with_text(lowerer->module, leaf->variable, NO_MEMBER, SpvDecorationUserSemantic,
                                  leaf->semantic.text);
}

void add_built_in_variable(Lowerer *lowerer, StageNode *leaf) {
    leaf->variable = built_in_variable(lowerer, leaf->built_in, class_of(leaf), for_all_vertices(lowerer, leaf));
}

void add_plain_variable(Lowerer *lowerer, StageNode *leaf, Layout layout) {
    const char *name = text_format(lowerer->arena, "%s.var.%s", leaf->is_output ? "out" : "in", leaf->semantic.text);
    Id type = stored_type(lowerer, for_all_vertices(lowerer, leaf), (Storage){.layout = layout});
    leaf->variable = add_variable(lowerer, class_of(leaf), type, name, 0);
}

static void declare_leaf(Interface *interface, StageNode *leaf, Port port, Inherited inherited) {
    Lowerer *lowerer = interface->lowerer;
    if (!inherited.semantic)
        reject(lowerer, "'%s' needs a semantic [missing-semantic]", inherited.name);
    if (!type_is_numeric(type_without_arrays(leaf->type)))
        reject(lowerer, "a '%s' cannot be passed between stages [stage-variable-type]",
               type_name(lowerer->arena, leaf->type));
    leaf->name = inherited.name;
    leaf->semantic = *inherited.semantic;
    leaf->is_precise = leaf->declared->modifiers & MODIFIER_PRECISE;
    if (leaf->semantic.index)
        leaf->semantic.text = text_format(lowerer->arena, "%s%u", leaf->semantic.name, leaf->semantic.index);
    bool has_signatures = lowerer->target->has_signatures;
    inherited.semantic->index += has_signatures ? rows_taken(leaf) : locations_taken(leaf->type);
    (has_signatures ? declare_for_direct3d : declare_for_vulkan)(interface, leaf, port, inherited.modifiers);
}

static StageNode *node_create(const Interface *interface, Type *type, Port port) {
    StageNode *node = NEW(interface->lowerer->arena, StageNode);
    *node = (StageNode){.type = type,
                        .vertex_count = port.vertex_count,
                        .stream = port.stream,
                        .is_output = port.is_output,
                        .is_read_back = interface->stage == KILN_STAGE_HULL};
    return node;
}

static StageNode *declare_node(Interface *interface, const Declared *declared, Type *type, Port port,
                               Inherited inherited);

static bool is_split_into_rows(const Interface *interface, const StageNode *node, Inherited inherited) {
    const Attribute *list = node->declared->attributes;
    return packs_locations(interface, node->is_output) && type_is_numeric(type_without_arrays(node->type)) &&
           (node->type->kind == TYPE_ARRAY || type_is_full_matrix(node->type)) && inherited.semantic &&
           !is_system_value(inherited.semantic->name) && !find_attribute(list, "vk::location") &&
           !find_attribute(list, "vk::builtin") && !find_attribute(list, "vk::ext_decorate");
}

// In Direct3D, an array of structs is a struct of arrays.
static void declare_elements(Interface *interface, StageNode *array, Port port, Inherited inherited) {
    uint32_t first_element = interface->element_count;
    Type *element = array->type->kind == TYPE_ARRAY ? array->type->element : row_type(interface->lowerer, array->type);
    for (uint32_t i = 0; i < stage_child_count(array->type); i++) {
        Inherited handed = inherited;
        handed.name = text_format(interface->lowerer->arena, "%s[%u]", inherited.name, i);
        interface->element_count = first_element;
        array->children[i] = declare_node(interface, array->declared, element, port, handed);
    }
}

// Bit-fields are passed as the word that they share, which the first of them describes.
static void declare_members(Interface *interface, StageNode *structure, Port port, Inherited inherited) {
    FOR_EACH(Field *, entry, structure->type->record->fields) {
        const Field *field = *entry;
        const Declared *member = &field->declared;
        Inherited handed = inherited;
        if (member->name)
            handed.name = text_format(interface->lowerer->arena, "%s.%s", inherited.name, member->name->text);
        if (inherited.semantic && member->semantic && interface->lowerer->target->has_signatures)
            warn_in_lowering(interface->lowerer, "inline-asm", member->location,
                             "the semantic '%s' is ignored, since the whole struct has '%s'", member->semantic->text,
                             inherited.semantic->text);
        if (!structure->children[field->member])
            structure->children[field->member] =
                declare_node(interface, member, field->bit_width ? field->word : member->type, port, handed);
    }
}

static StageNode *declare_node(Interface *interface, const Declared *declared, Type *type, Port port,
                               Inherited inherited) {
    Lowerer *lowerer = interface->lowerer;
    StageNode *node = node_create(interface, type, port);
    node->declared = declared;
    lowerer->location = declared->location;
    if (++interface->node_count > MOST_NODES)
        reject(lowerer,
               "this is past the limit of %d members in the inputs and outputs of an entry point [stage-limit]",
               MOST_NODES);
    if (type_is_unsized(type))
        reject(lowerer, "the array '%s' needs a length [stage-variable-type]", inherited.name);
    Semantic own = declared->semantic ? parse_semantic(lowerer->arena, declared->semantic->text) : (Semantic){0};
    if (!inherited.semantic && own.text)
        inherited.semantic = &own;
    if (declared->modifiers & INTERPOLATION)
        inherited.modifiers &= ~(uint32_t)INTERPOLATION;
    inherited.modifiers |= declared->modifiers;
    bool is_split = is_split_into_rows(interface, node, inherited);
    if (type_without_arrays(type)->kind != TYPE_STRUCT && !is_split) {
        declare_leaf(interface, node, port, inherited);
        return node;
    }
    node->children = NEW_ARRAY(lowerer->arena, StageNode *, stage_child_count(type));
    uint32_t first_leaf = interface->leaves.count;
    (type->kind == TYPE_STRUCT ? declare_members : declare_elements)(interface, node, port, inherited);
    if (is_split)
        interface->leaves.items[first_leaf]->row_count = interface->leaves.count - first_leaf;
    return node;
}

StageNode *declare_stage_variables(Interface *interface, const Declared *declared, Type *type, Port port) {
    return declare_node(interface, declared, type, port,
                        (Inherited){.name = declared->name ? declared->name->text : "parameter"});
}

StageNode *declare_implied(Interface *interface, const Declared *declared, const char *semantic, Port port) {
    Semantic parsed = parse_semantic(interface->lowerer->arena, semantic);
    return declare_node(interface, declared, declared->type, port, (Inherited){.semantic = &parsed, .name = semantic});
}

StageNode *declare_built_in(Interface *interface, SpvBuiltIn built_in, Type *type, Port port) {
    Lowerer *lowerer = interface->lowerer;
    StageNode *leaf = node_create(interface, type, port);
    leaf->built_in = built_in;
    leaf->stored = type;
    add_built_in_variable(lowerer, leaf);
    ARRAY_PUSH(lowerer->arena, interface->leaves, leaf);
    return leaf;
}

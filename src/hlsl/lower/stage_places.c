// Reads and writes stage variables, making up for where Vulkan's built-ins differ from Direct3D's.
#include "hlsl/lower/stage_places.h"

static Place leaf_place(Lowerer *lowerer, const StageNode *leaf, Id vertex) {
    bool is_direct3d = lowerer->options->direct3d;
    Storage storage = {.class = leaf->is_output ? SpvStorageClassOutput : SpvStorageClassInput,
                       .layout = leaf->built_in == SpvBuiltInMax && !is_direct3d ? LAYOUT_STAGE : LAYOUT_NONE,
                       .is_read_only = is_direct3d && !leaf->is_output,
                       .is_precise = leaf->declared && leaf->declared->modifiers & MODIFIER_PRECISE};
    Place place = memory_place(leaf->variable, leaf->stored, storage);
    return leaf->vertex_count ? with_step(lowerer, place, vertex, leaf->stored) : place;
}

static Id with_component(Lowerer *lowerer, Type *type, Id vector, uint32_t index, Id component) {
    return emit(lowerer, SpvOpCompositeInsert, type, OPERANDS(component, vector, index));
}

static Id as_direct3d_input(Lowerer *lowerer, const StageNode *leaf, Id value) {
    const HlslOptions *options = lowerer->options;
    Type *type = leaf->stored;
    if (leaf->built_in == SpvBuiltInFragCoord && options->dx_position_w) {
        Type *scalar = scalar_type(lowerer, SCALAR_FLOAT);
        Id w = lower_binary(lowerer, TOKEN_SLASH, scalar, constant_splat(lowerer, scalar, 1),
                            extract_component(lowerer, value, type, 3));
        return with_component(lowerer, type, value, 3, w);
    }
    if (leaf->built_in == SpvBuiltInInstanceIndex && options->nonzero_base_instance)
        return lower_binary(lowerer, TOKEN_MINUS, type, value, read_built_in(lowerer, SpvBuiltInBaseInstance, type));
    if (leaf->built_in == SpvBuiltInVertexIndex && options->nonzero_base_vertex)
        return lower_binary(lowerer, TOKEN_MINUS, type, value, read_built_in(lowerer, SpvBuiltInBaseVertex, type));
    return value;
}

static Type *spread_type(Lowerer *lowerer, const StageNode *leaf) {
    return type_array(lowerer->types, leaf->stored->element, leaf->type->leaf_count);
}

static Id read_leaf(Lowerer *lowerer, const StageNode *leaf, Id vertex) {
    Place place = leaf_place(lowerer, leaf, vertex);
    if (!leaf->is_spread)
        return convert_value(lowerer, as_direct3d_input(lowerer, leaf, load(lowerer, place)), leaf->stored, leaf->type);
    Type *scalars = spread_type(lowerer, leaf);
    Id *parts = NEW_ARRAY(lowerer->arena, Id, scalars->length);
    for (uint32_t i = 0; i < scalars->length; i++)
        parts[i] = load(lowerer, place_part(lowerer, place, leaf->first_element + i));
    return convert_value(lowerer, from_parts(lowerer, scalars, parts), scalars, leaf->type);
}

static Id read_node(Lowerer *lowerer, const StageNode *node, Id vertex) {
    if (!node->children)
        return read_leaf(lowerer, node, vertex);
    Id *parts = NEW_ARRAY(lowerer->arena, Id, place_part_count(node->type));
    for (uint32_t i = 0; i < place_part_count(node->type); i++)
        parts[i] = read_node(lowerer, node->children[i], vertex);
    return from_parts(lowerer, node->type, parts);
}

Id stage_read(Lowerer *lowerer, const StageNode *node, Id vertex) {
    if (vertex || !node->vertex_count)
        return read_node(lowerer, node, vertex);
    Id *vertices = NEW_ARRAY(lowerer->arena, Id, node->vertex_count);
    for (uint32_t i = 0; i < node->vertex_count; i++)
        vertices[i] = read_node(lowerer, node, constant_uint(lowerer, i));
    return from_parts(lowerer, type_array(lowerer->types, node->type, node->vertex_count), vertices);
}

static bool is_inverted(const Lowerer *lowerer, const StageNode *leaf) {
    return leaf->built_in == SpvBuiltInPosition && lowerer->options->invert_y && lowerer->stage != KILN_STAGE_HULL;
}

static void write_leaf(Lowerer *lowerer, const StageNode *leaf, Id vertex, Id value) {
    Place place = leaf_place(lowerer, leaf, vertex);
    if (leaf->is_spread) {
        Type *scalars = spread_type(lowerer, leaf);
        value = convert_value(lowerer, value, leaf->type, scalars);
        for (uint32_t i = 0; i < scalars->length; i++)
            store(lowerer, place_part(lowerer, place, leaf->first_element + i),
                  emit_extract(lowerer, scalars->element, value, i));
        return;
    }
    value = convert_value(lowerer, value, leaf->type, leaf->stored);
    if (is_inverted(lowerer, leaf)) {
        Id y = lower_unary(lowerer, TOKEN_MINUS, scalar_type(lowerer, SCALAR_FLOAT),
                           extract_component(lowerer, value, leaf->stored, 1));
        value = with_component(lowerer, leaf->stored, value, 1, y);
    }
    store(lowerer, place, value);
}

void stage_write(Lowerer *lowerer, const StageNode *node, Id vertex, Id value) {
    if (node->vertex_count && !vertex) {
        for (uint32_t i = 0; i < node->vertex_count; i++)
            stage_write(lowerer, node, constant_uint(lowerer, i), emit_extract(lowerer, node->type, value, i));
    } else if (!node->children) {
        write_leaf(lowerer, node, vertex, value);
    } else {
        for (uint32_t i = 0; i < place_part_count(node->type); i++)
            stage_write(lowerer, node->children[i], vertex,
                        load(lowerer, place_part(lowerer, value_place(value, node->type), i)));
    }
}

// A mesh shader may not read its outputs, so where it can, a leaf becomes memory that is written in parts.
static Place place_of_node(Lowerer *lowerer, const StageNode *node, Id vertex) {
    if (node->children || node->is_spread || node->type != node->stored || is_inverted(lowerer, node))
        return (Place){.kind = PLACE_STAGE, .type = node->type, .stage = node, .index = vertex};
    return leaf_place(lowerer, node, vertex);
}

Place stage_place(Lowerer *lowerer, const StageNode *node, Type *type) {
    if (node->is_output || node->vertex_count)
        return (Place){.kind = PLACE_STAGE, .type = type, .stage = node};
    return place_of_node(lowerer, node, 0);
}

Place stage_element(Lowerer *lowerer, Place place, Id index, Type *element) {
    const StageNode *node = place.stage;
    uint32_t known;
    if (!place.index && node->vertex_count)
        return place_of_node(lowerer, node, index);
    if (node->is_spread && element->kind == TYPE_SCALAR) {
        index = lower_binary(lowerer, TOKEN_PLUS, scalar_type(lowerer, SCALAR_UINT), index,
                             constant_uint(lowerer, node->first_element));
        return with_step(lowerer, leaf_place(lowerer, node, place.index), index, element);
    }
    if (node->children && constant_value(lowerer, index, &known) && known < node->type->length)
        return place_of_node(lowerer, node->children[known], place.index);
    if (node->is_output && lowerer->stage != KILN_STAGE_HULL)
        reject_unsupported(lowerer, "indexing this output of a mesh shader");
    return place_element(lowerer, value_place(load(lowerer, place), place.type), index, element);
}

Place stage_member(Lowerer *lowerer, Place place, const Field *field) {
    uint32_t index = 0;
    while (place.type->record->fields.items[index] != field)
        index++;
    return place_of_node(lowerer, place.stage->children[index], place.index);
}

// Reads and writes stage variables, making up for where Vulkan's built-ins differ from Direct3D's.
#include "hlsl/lower/stage_places.h"

#include "hlsl/lower/builder.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"

static Place leaf_place(Lowerer *lowerer, const StageNode *leaf, Id vertex) {
    bool has_signatures = lowerer->target->has_signatures;
    Storage storage = {.class = leaf->is_output ? SpvStorageClassOutput : SpvStorageClassInput,
                       .layout = leaf->built_in == SpvBuiltInMax && !has_signatures ? LAYOUT_STAGE : LAYOUT_NONE,
                       .is_read_only = has_signatures && !leaf->is_output,
                       .is_precise = leaf->is_precise};
    Place place = memory_place(leaf->variable, leaf->stored, storage);
    return leaf->vertex_count && !leaf->is_flattened ? with_step(lowerer, place, vertex, leaf->stored) : place;
}

static Place spread_element(Lowerer *lowerer, const StageNode *leaf, Id vertex, Id index) {
    Type *number = scalar_type(lowerer, SCALAR_UINT);
    Id first = constant_uint(lowerer, leaf->first_element);
    if (leaf->is_flattened)
        first = lower_binary(lowerer, TOKEN_STAR, number, vertex, constant_uint(lowerer, leaf->type->leaf_count));
    uint32_t known[2];
    index = constant_value(lowerer, first, &known[0]) && constant_value(lowerer, index, &known[1])
                ? constant_uint(lowerer, known[0] + known[1])
                : lower_binary(lowerer, TOKEN_PLUS, number, first, index);
    return with_step(lowerer, leaf_place(lowerer, leaf, vertex), index, leaf->stored->element);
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

// A thread's three numbers may be declared as four, of which the last is zero.
static Id read_padded(Lowerer *lowerer, const StageNode *leaf, Place place) {
    Type *padded = retyped(lowerer, leaf->type, leaf->stored->scalar);
    Id value =
        emit(lowerer, SpvOpCompositeConstruct, padded, OPERANDS(load(lowerer, place), constant_uint(lowerer, 0)));
    return convert_value(lowerer, value, padded, leaf->type);
}

static Id read_leaf(Lowerer *lowerer, const StageNode *leaf, Id vertex) {
    Place place = leaf_place(lowerer, leaf, vertex);
    if (!leaf->is_spread && leaf->type->leaf_count > leaf->stored->leaf_count)
        return read_padded(lowerer, leaf, place);
    if (!leaf->is_spread)
        return convert_value(lowerer, as_direct3d_input(lowerer, leaf, load(lowerer, place)), leaf->stored, leaf->type);
    Type *scalars = spread_type(lowerer, leaf);
    Id *parts = NEW_ARRAY(lowerer->arena, Id, scalars->length);
    for (uint32_t i = 0; i < scalars->length; i++)
        parts[i] = load(lowerer, spread_element(lowerer, leaf, vertex, constant_uint(lowerer, i)));
    return convert_value(lowerer, from_parts(lowerer, scalars, parts), scalars, leaf->type);
}

uint32_t stage_child_count(const Type *type) {
    return type->kind == TYPE_STRUCT   ? type->record->member_count
           : type->kind == TYPE_MATRIX ? type->rows
                                       : type->length;
}

static Id read_node(Lowerer *lowerer, const StageNode *node, Id vertex) {
    if (node->choices)
        reject(lowerer, "a mesh shader cannot read its outputs [mesh-output-read]");
    if (!node->children)
        return read_leaf(lowerer, node, vertex);
    uint32_t count = stage_child_count(node->type);
    Id *parts = NEW_ARRAY(lowerer->arena, Id, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = read_node(lowerer, node->children[i], vertex);
    return emit_construct(lowerer, node->type, parts, count);
}

Id stage_read(Lowerer *lowerer, const StageNode *node, Id vertex) {
    if (vertex || !node->vertex_count)
        return read_node(lowerer, node, vertex);
    Id *vertices = NEW_ARRAY(lowerer->arena, Id, node->vertex_count);
    for (uint32_t i = 0; i < node->vertex_count; i++)
        vertices[i] = read_node(lowerer, node, constant_uint(lowerer, i));
    return from_parts(lowerer, type_array(lowerer->types, node->type, node->vertex_count), vertices);
}

static void write_leaf(Lowerer *lowerer, const StageNode *leaf, Id vertex, Id value) {
    Place place = leaf_place(lowerer, leaf, vertex);
    if (leaf->is_spread) {
        Type *scalars = spread_type(lowerer, leaf);
        value = convert_value(lowerer, value, leaf->type, scalars);
        for (uint32_t i = 0; i < scalars->length; i++)
            store(lowerer, spread_element(lowerer, leaf, vertex, constant_uint(lowerer, i)),
                  emit_extract(lowerer, scalars->element, value, i));
        return;
    }
    value = convert_value(lowerer, value, leaf->type, leaf->stored);
    if (leaf->is_inverted) {
        Id y = lower_unary(lowerer, TOKEN_MINUS, scalar_type(lowerer, SCALAR_FLOAT),
                           extract_component(lowerer, value, leaf->stored, 1));
        value = with_component(lowerer, leaf->stored, value, 1, y);
    }
    store(lowerer, place, value);
}

static Id is_index(Lowerer *lowerer, Id index, uint32_t number) {
    Type *type = scalar_type(lowerer, SCALAR_UINT);
    return lower_binary(lowerer, TOKEN_EQUAL, type, emit_bitcast(lowerer, index, type), constant_uint(lowerer, number));
}

static void write_choice(Lowerer *lowerer, const StageNode *node, Id value) {
    for (uint32_t i = 0; i < node->choice_count; i++) {
        Label merge = begin_if(lowerer, is_index(lowerer, node->selector, i));
        store(lowerer, node->choices[i], value);
        end_if(lowerer, &merge);
    }
}

void stage_write(Lowerer *lowerer, const StageNode *node, Id vertex, Id value) {
    if (node->choices) {
        write_choice(lowerer, node, value);
    } else if (node->vertex_count && !vertex) {
        for (uint32_t i = 0; i < node->vertex_count; i++)
            stage_write(lowerer, node, constant_uint(lowerer, i), emit_extract(lowerer, node->type, value, i));
    } else if (!node->children) {
        write_leaf(lowerer, node, vertex, value);
    } else {
        for (uint32_t i = 0; i < stage_child_count(node->type); i++)
            stage_write(lowerer, node->children[i], vertex, emit_extract(lowerer, node->children[i]->type, value, i));
    }
}

static void write_component(Lowerer *lowerer, const StageNode *leaf, Id vertex, Id index, Id value) {
    uint32_t known = 0;
    if (leaf->children) { // the rows of a matrix, of which only a swizzle names a component
        constant_value(lowerer, index, &known);
        index = constant_uint(lowerer, known % leaf->type->columns);
        leaf = leaf->children[known / leaf->type->columns];
    }
    Type *stored = scalar_type(lowerer, type_without_arrays(leaf->stored)->scalar);
    value = convert_value(lowerer, value, scalar_type(lowerer, leaf->type->scalar), stored);
    if (leaf->is_inverted && !constant_value(lowerer, index, &known))
        value = lower_select(lowerer, is_index(lowerer, index, 1), scalar_type(lowerer, SCALAR_BOOL), stored,
                             lower_unary(lowerer, TOKEN_MINUS, stored, value), value);
    else if (leaf->is_inverted && known == 1)
        value = lower_unary(lowerer, TOKEN_MINUS, stored, value);
    Place whole = leaf_place(lowerer, leaf, vertex);
    store(lowerer,
          leaf->is_spread                     ? spread_element(lowerer, leaf, vertex, index)
          : leaf->stored->kind == TYPE_SCALAR ? whole
                                              : with_step(lowerer, whole, index, stored),
          value);
}

// Copies the place's choices, which the caller must then each narrow to a part of this type.
static Place *copy_choices(Lowerer *lowerer, Place *place, Type *type) {
    StageNode *node = arena_copy(lowerer->arena, place->stage, sizeof *node);
    Place *choices = arena_copy(lowerer->arena, node->choices, node->choice_count * sizeof *choices);
    node->choices = choices;
    node->type = place->type = type;
    place->stage = node;
    return choices;
}

void stage_write_part(Lowerer *lowerer, Place part, Id value) {
    Place whole = whole_of(part);
    if (!part.stage->choices) {
        for (uint32_t i = 0; i < part.type->leaf_count; i++)
            write_component(lowerer, part.stage, part.index,
                            part.row ? part.row : constant_uint(lowerer, part.components[i]),
                            extract_component(lowerer, value, part.type, i));
        return;
    }
    Place *choices = copy_choices(lowerer, &whole, part.type);
    for (uint32_t i = 0; i < whole.stage->choice_count; i++)
        choices[i] = part.row ? place_element(lowerer, choices[i], part.row, part.type)
                              : place_swizzle(lowerer, choices[i], part.components, part.type);
    write_choice(lowerer, whole.stage, value);
}

// A mesh shader may not read its outputs, so where it can, a leaf becomes memory that is written in parts.
static Place place_of_node(Lowerer *lowerer, const StageNode *node, Id vertex) {
    if (node->children || node->is_spread || node->type != node->stored || node->is_inverted)
        return (Place){.kind = PLACE_STAGE, .type = node->type, .stage = node, .index = vertex};
    return leaf_place(lowerer, node, vertex);
}

Place stage_place(Lowerer *lowerer, const StageNode *node, Type *type) {
    if (node->is_output || node->vertex_count)
        return (Place){.kind = PLACE_STAGE, .type = type, .stage = node};
    return place_of_node(lowerer, node, 0);
}

static Place choose_element(Lowerer *lowerer, Place array, Id index) {
    const StageNode *node = array.stage;
    uint32_t count = stage_child_count(node->type);
    Place *choices = NEW_ARRAY(lowerer->arena, Place, count);
    for (uint32_t i = 0; i < count; i++)
        choices[i] = place_of_node(lowerer, node->children[i], array.index);
    StageNode choice = {.type = node->children[0]->type, .choices = choices, .choice_count = count, .selector = index};
    array.type = choice.type;
    array.stage = arena_copy(lowerer->arena, &choice, sizeof choice);
    return array;
}

// An element of an array of vectors whose scalars are spread over one flat array.
static Place spread_row(Lowerer *lowerer, Place array, Id index, Type *element) {
    const StageNode *leaf = array.stage;
    uint32_t count = leaf->type->leaf_count / element->leaf_count;
    StageNode rows = {.type = type_array(lowerer->types, element, count),
                      .children = NEW_ARRAY(lowerer->arena, StageNode *, count)};
    for (uint32_t i = 0; i < count; i++) {
        rows.children[i] = arena_copy(lowerer->arena, leaf, sizeof *leaf);
        rows.children[i]->type = element;
        rows.children[i]->first_element += i * element->leaf_count;
    }
    array.stage = &rows;
    return choose_element(lowerer, array, index);
}

Place stage_element(Lowerer *lowerer, Place place, Id index, Type *element) {
    const StageNode *node = place.stage;
    uint32_t known;
    if (node->choices) {
        Place *choices = copy_choices(lowerer, &place, element);
        for (uint32_t i = 0; i < node->choice_count; i++)
            choices[i] = place_element(lowerer, choices[i], index, element);
        return place;
    }
    if (!place.index && node->vertex_count)
        return place_of_node(lowerer, node, index);
    if (node->is_spread && element == node->stored->element)
        return spread_element(lowerer, node, place.index, index);
    if (node->children && constant_value(lowerer, index, &known) && known < stage_child_count(node->type))
        return place_of_node(lowerer, node->children[known], place.index);
    if (node->is_output && !node->is_read_back)
        return node->children ? choose_element(lowerer, place, index) : spread_row(lowerer, place, index, element);
    return place_element(lowerer, value_place(load(lowerer, place), place.type), index, element);
}

Place stage_member(Lowerer *lowerer, Place place, const Field *field) {
    const StageNode *node = place.stage;
    if (node->choices) {
        Place *choices = copy_choices(lowerer, &place, field->declared.type);
        for (uint32_t i = 0; i < node->choice_count; i++)
            choices[i] = place_member_of(lowerer, choices[i], field);
        return place;
    }
    place = place_of_node(lowerer, node->children[field->member], place.index);
    if (field->bit_width) {
        place.whole = field->word;
        place.type = field->declared.type;
        place.bit_field = field;
    }
    return place;
}

// Steps from a place to one of its parts. Nothing is loaded unless no place can name the part.
#include "hlsl/lower/stage_places.h"

#include "hlsl/lower/builder.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"
#include "hlsl/lower/variables.h"

void require_descriptor(const Lowerer *lowerer, const Place *place, const Type *type) {
    if (stands_for_buffer(place, type))
        reject_unsupported(lowerer,
                           "using a ConstantBuffer that is not a descriptor as a value [push-constants-as-value]");
}

Place new_local(Lowerer *lowerer, Type *type, const char *name) {
    Id variable = add_variable(lowerer, SpvStorageClassFunction, lower_type(lowerer, type), name, 0);
    return memory_place(variable, type, (Storage){.class = SpvStorageClassFunction});
}

Place in_memory(Lowerer *lowerer, Place place) {
    if (place.kind == PLACE_MEMORY && !place.whole)
        return place;
    Id value = load(lowerer, place);
    Place copy = new_local(lowerer, place.type, NULL);
    store(lowerer, copy, value);
    return copy;
}

// A constant table that is indexed at run time is kept once, not rebuilt at each use.
static Place indexable(Lowerer *lowerer, Place place) {
    if (place.kind != PLACE_VALUE || !is_constant(lowerer, place.base))
        return in_memory(lowerer, place);
    Id *table = shared_id(lowerer, "table", OPERANDS(place.base));
    if (!*table)
        *table = add_variable(lowerer, SpvStorageClassPrivate, lower_type(lowerer, place.type), NULL, place.base);
    return memory_place(*table, place.type, (Storage){.class = SpvStorageClassPrivate, .is_read_only = true});
}

Place with_step(Lowerer *lowerer, Place place, Id index, Type *type) {
    AccessStep *step = NEW(lowerer->arena, AccessStep);
    *step = (AccessStep){place.path, index, place.path ? place.path->count + 1 : 1};
    place.path = step;
    place.type = type;
    place.storage.block = 0;
    if (place.storage.alignment && type_is_numeric(type))
        place.storage.alignment = MIN(place.storage.alignment, scalar_info[type->scalar].bits / 8u);
    else if (place.storage.alignment)
        place.storage.alignment = MIN(place.storage.alignment, layout_of(type, LAYOUT_SCALAR, false).alignment);
    return place;
}

Id place_pointer(Lowerer *lowerer, const Place *place) {
    if (!place->path)
        return place->base;
    Id type = pointer_type(lowerer, place->storage.class, stored_type(lowerer, place->type, place->storage));
    Instruction *chain = emit_raw(lowerer, SpvOpAccessChain, type, NULL, place->path->count + 1);
    chain->operands[0] = place->base;
    for (const AccessStep *step = place->path; step; step = step->previous)
        chain->operands[step->count] = step->index;
    return chain->result;
}

Place place_member_of(Lowerer *lowerer, Place place, const Field *field) {
    Type *type = field->declared.type;
    if (place.kind == PLACE_STAGE)
        return stage_member(lowerer, place, field);
    if (place.kind == PLACE_DESCRIPTOR)
        return descriptor_part(place, type, field->first_leaf);
    if (type->kind == TYPE_ARRAY && has_counter(lowerer, type_without_arrays(type)))
        require_portable(lowerer, "the counters of an array of buffers in a struct");
    if (place.kind != PLACE_MEMORY)
        return value_place(extract_field(lowerer, load(lowerer, place), field), type);
    place = with_step(lowerer, place, constant_uint(lowerer, field->member), type);
    place.storage.row_major = is_row_major(field);
    place.storage = with_qualifiers(place.storage, field->declared.modifiers);
    if (field->bit_width) {
        place.whole = member_type_of(lowerer, field);
        place.bit_field = field;
    }
    return place;
}

static Place as_part(Place place, Type *type, const uint8_t *components) {
    place.whole = place.type;
    place.type = type;
    memcpy(place.components, components, type->leaf_count);
    return place;
}

Place whole_of(Place part) {
    part.type = part.whole;
    part.whole = NULL;
    part.bit_field = NULL;
    part.row = 0;
    return part;
}

static Place matrix_component(Lowerer *lowerer, Place matrix, Id row, Id column) {
    Type *type = matrix.type, *scalar = scalar_type(lowerer, type->scalar);
    bool is_by_columns = is_stored_by_columns(type, matrix.storage);
    return with_step(lowerer, with_step(lowerer, matrix, is_by_columns ? column : row, scalar),
                     is_by_columns ? row : column, scalar);
}

Place memory_component(Lowerer *lowerer, Place whole, Id row, uint32_t index) {
    Type *type = whole.type, *scalar = scalar_type(lowerer, type->scalar);
    if (type_is_full_matrix(type))
        return matrix_component(lowerer, whole, row ? row : constant_uint(lowerer, index / type->columns),
                                constant_uint(lowerer, index % type->columns));
    if (type->leaf_count > 1)
        return with_step(lowerer, whole, constant_uint(lowerer, index), scalar);
    whole.type = scalar;
    return whole;
}

static Id swizzle_value(Lowerer *lowerer, Id value, Type *from, const uint8_t *components, Type *type) {
    uint32_t count = type->leaf_count, operands[6] = {value, value};
    bool shuffles = count > 1 && from->leaf_count > 1 && !type_is_full_matrix(from),
         is_same = count == from->leaf_count;
    for (uint32_t i = 0; i < count; i++) {
        operands[2 + i] = shuffles ? components[i] : extract_component(lowerer, value, from, components[i]);
        is_same &= components[i] == i;
    }
    if (shuffles)
        return is_same ? value : emit(lowerer, SpvOpVectorShuffle, type, operands, 2 + count);
    return from_components(lowerer, type, operands + 2);
}

Place place_swizzle(Lowerer *lowerer, Place place, const uint8_t *components, Type *type) {
    bool is_one_number = place.bit_field || (place.kind != PLACE_MEMORY && place.row);
    if (is_one_number && type->leaf_count == 1) {
        place.type = type;
        return place;
    }
    if (place.kind == PLACE_VALUE || is_one_number)
        return value_place(swizzle_value(lowerer, load(lowerer, place), place.type, components, type), type);
    uint8_t combined[4];
    Id row = place.row;
    for (uint32_t i = 0; i < type->leaf_count; i++)
        combined[i] = place.whole ? place.components[components[i]] : components[i];
    place = place.whole ? whole_of(place) : place;
    if (type->leaf_count == 1 && place.kind == PLACE_MEMORY) {
        place = memory_component(lowerer, place, row, combined[0]);
        place.type = type;
        return place;
    }
    place.row = row;
    return as_part(place, type, combined);
}

// Which component of the whole is component `index` of the part.
static Id component_in_whole(Lowerer *lowerer, const Place *part, Id index) {
    Id components[4];
    for (uint32_t i = 0; i < part->type->leaf_count; i++)
        components[i] = constant_uint(lowerer, part->components[i]);
    Id table = from_components(lowerer, retyped(lowerer, part->type, SCALAR_UINT), components);
    return emit(lowerer, SpvOpVectorExtractDynamic, scalar_type(lowerer, SCALAR_UINT), OPERANDS(table, index));
}

static Place vector_element(Lowerer *lowerer, Place place, Id index, Type *element) {
    uint32_t known = 0;
    // For Direct3D, an index outside a constant buffer's vector is an error if the code turns out to be reached.
    bool is_checked_later =
        lowerer->target->checks_constant_indices && place.storage.class == SpvStorageClassUniform && !place.whole;
    if (place.type->leaf_count == 1 ||
        (constant_value(lowerer, index, &known) && (known < place.type->leaf_count || !is_checked_later)))
        return place_swizzle(lowerer, place, (uint8_t[]){(uint8_t)MIN(known, place.type->leaf_count - 1)}, element);
    bool is_of_matrix = place.whole && type_is_full_matrix(place.whole);
    if (place.kind == PLACE_VALUE || (place.whole && place.whole->leaf_count == 1) ||
        (is_of_matrix && place.kind != PLACE_MEMORY))
        return value_place(emit(lowerer, SpvOpVectorExtractDynamic, element, OPERANDS(load(lowerer, place), index)),
                           element);
    Id row = place.row;
    if (place.whole) {
        index = component_in_whole(lowerer, &place, index);
        place = whole_of(place);
    }
    if (place.kind != PLACE_MEMORY) {
        place.row = index;
        return as_part(place, element, (uint8_t[]){0});
    }
    if (!row && is_of_matrix) {
        Type *number = scalar_type(lowerer, SCALAR_UINT);
        Id columns = constant_uint(lowerer, place.type->columns);
        row = lower_binary(lowerer, TOKEN_SLASH, number, index, columns);
        index = lower_binary(lowerer, TOKEN_PERCENT, number, index, columns);
    }
    return row ? matrix_component(lowerer, place, row, index) : with_step(lowerer, place, index, element);
}

Place place_element(Lowerer *lowerer, Place place, Id index, Type *element) {
    static const uint8_t in_order[] = {0, 1, 2, 3};
    Type *type = place.type;
    // Either the elements hold nothing, or there are none and only code that never runs may get here.
    if (type_is_empty_array(type) || !element->leaf_count)
        return in_memory(lowerer, value_place(constant_null(lowerer, element), element));
    if (type->kind == TYPE_MATRIX && type->rows == 1)
        return place_swizzle(lowerer, place, in_order, element);
    if (type_is_numeric(type) && !type_is_full_matrix(type))
        return vector_element(lowerer, place, index, element);
    if (place.kind == PLACE_DESCRIPTOR)
        return descriptor_element(lowerer, place, index, element);
    if (place.kind == PLACE_STAGE)
        return stage_element(lowerer, place, index, element);
    uint32_t known;
    if (place.kind == PLACE_VALUE && constant_value(lowerer, index, &known) && known < MAX(type->length, type->rows))
        return value_place(emit_extract(lowerer, element, place.base, known), element);
    place = indexable(lowerer, place);
    if (!is_stored_by_columns(type, place.storage))
        return with_step(lowerer, place, index, element);
    place.row = index;
    return as_part(place, element, in_order);
}

uint32_t place_part_count(const Type *type) {
    return type->kind == TYPE_ARRAY    ? type->length
           : type->kind == TYPE_STRUCT ? type->record->fields.count
                                       : type->leaf_count;
}

Place place_part(Lowerer *lowerer, Place place, uint32_t index) {
    Type *type = place.type;
    if (type->kind == TYPE_STRUCT)
        return place_member_of(lowerer, place, type->record->fields.items[index]);
    if (type->kind == TYPE_ARRAY)
        return place_element(lowerer, place, constant_uint(lowerer, index), type->element);
    return place_swizzle(lowerer, place, (uint8_t[]){(uint8_t)index}, scalar_type(lowerer, type->scalar));
}

Id from_parts(Lowerer *lowerer, Type *type, const Id *parts) {
    if (type->kind == TYPE_ARRAY)
        return emit_construct(lowerer, type, parts, type->length);
    return type->kind == TYPE_STRUCT ? from_fields(lowerer, type, parts) : from_components(lowerer, type, parts);
}

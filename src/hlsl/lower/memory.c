// Loads from and stores to places, converting between a value's form and its form in memory.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/debug_info.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/stage_places.h"
#include "hlsl/lower/values.h"
#include "hlsl/lower/variables.h"

Storage with_qualifiers(Storage storage, uint32_t modifiers) {
    storage.is_precise |= !!(modifiers & MODIFIER_PRECISE);
    storage.coherence |= (modifiers & MODIFIER_COHERENT ? VALUE_COHERENT : 0) |
                         (modifiers & MODIFIER_REORDER_COHERENT ? VALUE_REORDER_COHERENT : 0);
    return storage;
}

void make_coherent(Lowerer *lowerer, Id value, const Place *place) {
    // Vulkan does not reorder threads.
    ValueFlag flags = place->storage.coherence & (lowerer->target->reorders_threads ? UINT8_MAX : VALUE_COHERENT);
    if (flags && place->type->has_objects)
        mark_value(lowerer, emit(lowerer, SpvOpCopyObject, place->type, OPERANDS(value)), flags);
}

bool is_qualified(Type *type, uint32_t modifiers) {
    const Record *record = type_without_arrays(type)->kind == TYPE_STRUCT ? type_without_arrays(type)->record : NULL;
    if (modifiers & (MODIFIER_PRECISE | COHERENCE_MODIFIERS) || (record && record->has_precise_members))
        return true;
    for (uint32_t i = 0; record && type->has_objects && i < record->fields.count; i++) {
        const Declared *member = &record->fields.items[i]->declared;
        if (is_qualified(member->type, member->modifiers))
            return true;
    }
    return false;
}

static bool is_private(const Place *place) {
    return place->storage.class == SpvStorageClassFunction || place->storage.class == SpvStorageClassPrivate;
}

static bool is_widened_in_memory(const Lowerer *lowerer, Type *type) {
    type = type_without_arrays(type);
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->record->fields.count; i++)
        if (is_widened_in_memory(lowerer, type->record->fields.items[i]->declared.type))
            return true;
    return type_is_numeric(type) && computed_bits(lowerer, type->scalar) != scalar_info[type->scalar].bits;
}

// Whether memory holds it in another shape, so that it is moved part by part.
static bool moves_in_parts(const Lowerer *lowerer, const Place *place) {
    Type *type = place->type;
    if (place->storage.layout == LAYOUT_NONE ||
        !(type->is_stored_apart || (lowerer->target->has_min_precision && is_widened_in_memory(lowerer, type))))
        return false;
    return type_is_aggregate(type) || is_stored_by_columns(type, place->storage) || type_is_full_matrix(type);
}

static uint32_t memory_operands(const Place *place, uint32_t *operands) {
    operands[0] = SpvMemoryAccessAlignedMask;
    operands[1] = place->storage.alignment;
    return place->storage.alignment ? 2 : 0;
}

Id load_in_parts(Lowerer *lowerer, Place place) {
    Type *type = place.type;
    uint32_t count = place_part_count(type);
    Id *parts = NEW_ARRAY(lowerer->arena, Id, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = load(lowerer, place_part(lowerer, place, i));
    return from_parts(lowerer, type, parts);
}

static void store_in_parts(Lowerer *lowerer, Place place, Id value) {
    Type *type = place.type;
    uint32_t count = place_part_count(type);
    for (uint32_t i = 0; i < count; i++)
        store(lowerer, place_part(lowerer, place, i), load(lowerer, place_part(lowerer, value_place(value, type), i)));
}

static Id load_memory(Lowerer *lowerer, Place place) {
    if (moves_in_parts(lowerer, &place))
        return load_in_parts(lowerer, place);
    Type *type = place.type;
    Id stored = stored_type(lowerer, type, place.storage);
    uint32_t operands[3] = {place_pointer(lowerer, &place)}, count = 1 + memory_operands(&place, operands + 1);
    if (stored == lower_type(lowerer, type))
        return emit(lowerer, SpvOpLoad, type, operands, count);
    Id value = emit_raw(lowerer, SpvOpLoad, stored, operands, count)->result;
    if (!type_is_numeric(type))
        return emit(lowerer, SpvOpCopyLogical, type, OPERANDS(value));
    return convert_value(lowerer, value, stored_scalars(lowerer, type, place.storage.layout), type);
}

static void store_memory(Lowerer *lowerer, Place place, Id value) {
    Type *type = place.type;
    if (moves_in_parts(lowerer, &place) || is_qualified(type, 0)) {
        store_in_parts(lowerer, place, value);
        return;
    }
    make_coherent(lowerer, value, &place);
    Id stored = stored_type(lowerer, type, place.storage);
    if (type_is_numeric(type))
        value = convert_value(lowerer, value, type, stored_scalars(lowerer, type, place.storage.layout));
    else if (stored != lower_type(lowerer, type))
        value = emit_raw(lowerer, SpvOpCopyLogical, stored, OPERANDS(value))->result;
    uint32_t operands[4] = {place_pointer(lowerer, &place), value}, count = 2 + memory_operands(&place, operands + 2);
    emit_raw(lowerer, SpvOpStore, 0, operands, count)->flags = place.storage.is_precise ? VALUE_PRECISE : 0;
    debug_note_value(lowerer, &place, value);
}

static Id load_part(Lowerer *lowerer, Place part) {
    Place whole = whole_of(part);
    if (part.bit_field)
        return read_bits(lowerer, load(lowerer, whole), part.bit_field);
    if (part.kind != PLACE_MEMORY && part.row)
        return emit(lowerer, SpvOpVectorExtractDynamic, part.type, OPERANDS(load(lowerer, whole), part.row));
    if (part.kind != PLACE_MEMORY || !type_is_full_matrix(whole.type))
        return place_swizzle(lowerer, value_place(load(lowerer, whole), whole.type), part.components, part.type).base;
    Id components[4];
    for (uint32_t i = 0; i < part.type->leaf_count; i++)
        components[i] = load(lowerer, memory_component(lowerer, whole, part.row, part.components[i]));
    return from_components(lowerer, part.type, components);
}

static Id with_components(Lowerer *lowerer, Id old, const Place *part, Id value) {
    Type *type = part->whole;
    Id components[16];
    if (part->type->leaf_count > 1 && !type_is_full_matrix(type)) {
        uint32_t operands[6] = {old, value, 0, 1, 2, 3};
        for (uint32_t i = 0; i < part->type->leaf_count; i++)
            operands[2 + part->components[i]] = type->leaf_count + i;
        return emit(lowerer, SpvOpVectorShuffle, type, operands, 2 + type->leaf_count);
    }
    for (uint32_t i = 0; i < type->leaf_count; i++)
        components[i] = extract_component(lowerer, old, type, i);
    for (uint32_t i = 0; i < part->type->leaf_count; i++)
        components[part->components[i]] = extract_component(lowerer, value, part->type, i);
    return from_components(lowerer, type, components);
}

// Other invocations may write the other components, so memory that is shared is changed one component at a time.
static void store_part(Lowerer *lowerer, Place part, Id value) {
    Place whole = whole_of(part);
    bool covers_all = part.type->leaf_count == whole.type->leaf_count;
    if (part.bit_field) {
        store(lowerer, whole, write_bits(lowerer, load(lowerer, whole), value, part.bit_field));
    } else if (part.kind == PLACE_STAGE) {
        stage_write_part(lowerer, part, value);
    } else if (part.kind == PLACE_TEXEL && part.row) {
        store(lowerer, whole,
              emit(lowerer, SpvOpVectorInsertDynamic, whole.type, OPERANDS(load(lowerer, whole), value, part.row)));
    } else if (part.kind == PLACE_MEMORY && !covers_all && (!is_private(&part) || type_is_full_matrix(whole.type))) {
        for (uint32_t i = 0; i < part.type->leaf_count; i++)
            store(lowerer, memory_component(lowerer, whole, part.row, part.components[i]),
                  extract_component(lowerer, value, part.type, i));
    } else {
        store(lowerer, whole,
              with_components(lowerer, covers_all ? constant_null(lowerer, whole.type) : load(lowerer, whole), &part,
                              value));
    }
}

Id load(Lowerer *lowerer, Place place) {
    if (place.whole)
        return load_part(lowerer, place);
    switch (place.kind) {
    case PLACE_MEMORY: return load_memory(lowerer, place);
    case PLACE_DESCRIPTOR: return load_descriptor(lowerer, place);
    case PLACE_TEXEL: return load_texel(lowerer, place);
    case PLACE_STAGE: return stage_read(lowerer, place.stage, place.index);
    default: return place.base;
    }
}

void store(Lowerer *lowerer, Place place, Id value) {
    if (place.whole)
        store_part(lowerer, place, value);
    else if (place.kind == PLACE_MEMORY)
        store_memory(lowerer, place, value);
    else if (place.kind == PLACE_TEXEL)
        store_texel(lowerer, place, value);
    else if (place.kind == PLACE_STAGE)
        stage_write(lowerer, place.stage, place.index, value);
    else
        reject(lowerer, "Kiln has a bug: this is assigned to, but is in no memory");
}

// Finds the parts of a Place, and loads and stores them.
#pragma once

#include "hlsl/lower/lower.h"

// places.c

static inline Place value_place(Id value, Type *type) {
    return (Place){.kind = PLACE_VALUE, .type = type, .base = value};
}

static inline Place memory_place(Id pointer, Type *type, Storage storage) {
    return (Place){.kind = PLACE_MEMORY, .type = type, .base = pointer, .storage = storage};
}

// A ConstantBuffer of push constants or of a shader record has no descriptor: its place is that of its contents.
static inline bool stands_for_buffer(const Place *place, const Type *type) {
    return place->type != type && type_is_object(type, OBJECT_CONSTANT_BUFFER);
}

void require_descriptor(const Lowerer *lowerer, const Place *place, const Type *type);
Place new_local(Lowerer *lowerer, Type *type, const char *name);
// The same value in memory that a pointer can name.
Place in_memory(Lowerer *lowerer, Place place);
Place with_step(Lowerer *lowerer, Place place, Id index, Type *type);
Place place_member_of(Lowerer *lowerer, Place place, const Field *field);
Place place_element(Lowerer *lowerer, Place place, Id index, Type *element);
Place place_swizzle(Lowerer *lowerer, Place place, const uint8_t *components, Type *type);
Id place_pointer(Lowerer *lowerer, const Place *place);
// The parts of a value are its fields, its elements or its scalars.
uint32_t place_part_count(const Type *type);
Place place_part(Lowerer *lowerer, Place place, uint32_t index);
Id from_parts(Lowerer *lowerer, Type *type, const Id *parts);
Place whole_of(Place part);
// Component `index` of a numeric value in memory. If `row` is not 0, `index` is a column of that row.
Place memory_component(Lowerer *lowerer, Place whole, Id row, uint32_t index);

// memory.c

// Adds the `precise` and coherence qualifiers among `modifiers` to the storage.
Storage with_qualifiers(Storage storage, uint32_t modifiers);
// Makes the resources that the value may hold as coherent as its place says.
void make_coherent(Lowerer *lowerer, Id value, const Place *place);
// Whether a declaration with this type and these modifiers holds anything precise or coherent.
bool is_qualified(Type *type, uint32_t modifiers);
Id load(Lowerer *lowerer, Place place);
Id load_in_parts(Lowerer *lowerer, Place place);
void store(Lowerer *lowerer, Place place, Id value);

// The module's types for those of HLSL.
#pragma once

#include "hlsl/lower/lower.h"

// spirv_types.c

// The width that the scalar is computed in. Minimum precision is 16 bits in DXIL, and a hint on 32 bits in SPIR-V.
uint32_t computed_bits(const Lowerer *lowerer, Scalar scalar);
LoweredType *lowered_type(Lowerer *lowerer, const Type *type);
Id lower_type(Lowerer *lowerer, Type *type);
Id stored_type(Lowerer *lowerer, Type *type, Storage storage);
Id pointer_type(Lowerer *lowerer, SpvStorageClass class, Id pointee);
// A new struct with the members of `type`.
Id struct_type(Lowerer *lowerer, Type *type, Layout layout, const char *name);
void decorate_matrix(Lowerer *lowerer, Id structure, uint32_t member, Type *type, Storage storage);
Type *stored_scalars(Lowerer *lowerer, Type *type, Layout layout);
// Whether a matrix is stored as an array of its columns.
bool is_stored_by_columns(Type *matrix, Storage storage);
Type *row_type(Lowerer *lowerer, const Type *matrix);

static inline Type *scalar_type(Lowerer *lowerer, Scalar scalar) {
    return type_scalar(lowerer->types, scalar);
}

static inline Type *retyped(Lowerer *lowerer, const Type *shape, Scalar scalar) {
    return type_with_scalar(lowerer->types, shape, scalar);
}

// resource_types.c

enum { MOST_CONTROL_POINTS = 32 };

// The patch's number of control points. Refuses a number that no stage allows.
uint32_t patch_length(const Lowerer *lowerer, const Type *patch);
// The type of a value that stands for the object.
Id object_type(Lowerer *lowerer, Type *type);
// The type of the variable that is bound.
Id descriptor_type(Lowerer *lowerer, Type *resource);
Id image_type(Lowerer *lowerer, const Type *image, SpvImageFormat format);
SpvImageFormat default_format(const Lowerer *lowerer, const Type *image);
// The four scalars that the image's instructions give.
Type *texel_type(Lowerer *lowerer, const Type *image);
Storage buffer_storage(const Lowerer *lowerer, const Type *buffer);
Storage address_storage(const Lowerer *lowerer, uint32_t alignment);
Layout structured_layout(const Lowerer *lowerer);
Id block_type(Lowerer *lowerer, Type *contents, Layout layout, const char *name);
Id counter_type(Lowerer *lowerer);
bool is_buffer(const Type *type);
bool has_counter(const Lowerer *lowerer, const Type *type);

// direct3d_types.c

ElementType direct3d_element(const Lowerer *lowerer, const Type *type, uint32_t modifiers);
void describe_member(Lowerer *lowerer, Id structure, uint32_t member, Type *type, uint32_t modifiers, Layout layout);
void describe_full_name(Lowerer *lowerer, Id structure, const Type *type);
void describe_field(Lowerer *lowerer, Id structure, const Field *field, Layout layout);
// Decorates the members of a struct that is passed between ray tracing shaders or linked functions.
void describe_passed_type(Lowerer *lowerer, Type *type);
// Decorates a passed member or parameter with its vector or matrix shape, and calls describe_passed_type.
void describe_passed_value(Lowerer *lowerer, Id id, uint32_t member, Type *type, bool by_columns);
// Checks an amplification shader's payload type, and marks its matrices.
void describe_payload(Lowerer *lowerer, Type *type);

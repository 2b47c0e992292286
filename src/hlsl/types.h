// HLSL's types. They are interned, so equal types are one pointer. What does not change a value's type (const, a
// matrix's order in memory) stays with the declaration, as a Modifier.
#pragma once

#include "ir/module.h"
#include "preprocess/token.h"

typedef enum Scalar {
    SCALAR_BOOL,
    SCALAR_LITERAL_INT, // a number without a suffix, which takes the other operand's type
    SCALAR_MIN12INT,
    SCALAR_MIN16INT,
    SCALAR_MIN16UINT,
    // The SHORT scalars are minimum precision under native 16-bit types; only overloading tells them apart.
    SCALAR_SHORT_MIN12INT,
    SCALAR_SHORT_MIN16INT,
    SCALAR_SHORT_MIN16UINT,
    SCALAR_INT16,
    SCALAR_UINT16,
    SCALAR_PACKED_INT8, // four bytes; both PACKED scalars are a uint in all but overloading
    SCALAR_PACKED_UINT8,
    SCALAR_INT,
    SCALAR_UINT,
    SCALAR_INT64,
    SCALAR_UINT64,
    SCALAR_LITERAL_FLOAT,
    SCALAR_MIN10FLOAT,
    SCALAR_MIN16FLOAT,
    SCALAR_SHORT_MIN10FLOAT,
    SCALAR_SHORT_MIN16FLOAT,
    SCALAR_FLOAT16,
    SCALAR_HALF, // `half` without native 16-bit types: a float in all but overloading
    SCALAR_FLOAT,
    SCALAR_DOUBLE,
    SCALAR_COUNT
} Scalar;

typedef struct ScalarInfo {
    const char *name;
    uint8_t bits; // as stored
    uint8_t rank; // the bits that the language promises; 0 for a type that converts to any other operand's
    bool is_signed, is_min_precision;
    bool is_inexact; // it has no fixed size: it is of minimum precision, or is stored as another scalar
} ScalarInfo;

extern const ScalarInfo scalar_info[SCALAR_COUNT];

static inline bool scalar_is_float(Scalar scalar) {
    return scalar >= SCALAR_LITERAL_FLOAT;
}

static inline bool scalar_is_integer(Scalar scalar) {
    return scalar != SCALAR_BOOL && !scalar_is_float(scalar);
}

static inline bool scalar_is_packed(Scalar scalar) {
    return scalar == SCALAR_PACKED_INT8 || scalar == SCALAR_PACKED_UINT8;
}

static inline bool scalar_is_literal(Scalar scalar) {
    return scalar == SCALAR_LITERAL_INT || scalar == SCALAR_LITERAL_FLOAT;
}

Scalar scalar_integer(uint32_t bits, bool is_signed);
// What a literal becomes when nothing else decides.
Scalar scalar_concrete(Scalar scalar);
// A float of minimum precision is a float in SPIR-V.
Scalar scalar_stored(Scalar scalar);
// The usual arithmetic conversions.
Scalar scalar_common(Scalar a, Scalar b);

typedef enum ObjectClass {
    OBJECT_SAMPLER,
    OBJECT_COMPARISON_SAMPLER,
    OBJECT_IMAGE, // textures, typed buffers and subpass inputs
    OBJECT_BYTE_BUFFER,
    OBJECT_STRUCTURED_BUFFER,
    OBJECT_APPEND_BUFFER,
    OBJECT_CONSUME_BUFFER,
    OBJECT_CONSTANT_BUFFER, // ConstantBuffer<T> and TextureBuffer<T>
    OBJECT_ACCELERATION_STRUCTURE,
    OBJECT_RAY_QUERY,
    OBJECT_HIT_OBJECT, // named with dx::
    OBJECT_STREAM,
    OBJECT_PATCH,
    OBJECT_BUFFER_POINTER,
    OBJECT_HEAP,
    OBJECT_HEAP_ELEMENT, // converts to any resource of its heap
} ObjectClass;

typedef enum ObjectFlag {
    OBJECT_ARRAYED = 1,
    OBJECT_MULTISAMPLED = 2,
    OBJECT_ORDERED = 4,      // a rasterizer-ordered view
    OBJECT_WITH_SAMPLER = 8, // vk::SampledTexture*
    OBJECT_IN_VK = 16,       // named with vk::
    OBJECT_OUTPUT = 32,      // OutputPatch
    OBJECT_FEEDBACK = 64,
} ObjectFlag;

// In the second template argument of a RayQuery.
enum { QUERY_ALLOWS_OPACITY_MICROMAPS = 1 };

typedef struct ObjectInfo {
    const char *name;
    ObjectClass class;
    char register_class; // 0 if it is not a resource
    uint8_t flags;       // ObjectFlags
    uint32_t form;       // an image's SpvDim; a stream's SpvExecutionMode
} ObjectInfo;

extern const ObjectInfo object_infos[];
extern const uint32_t object_info_count;
const ObjectInfo *object_named(const char *name);

typedef enum TypeKind {
    TYPE_SCALAR, // enumerations too
    TYPE_VECTOR,
    TYPE_MATRIX,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_OBJECT,
    TYPE_SPIRV, // vk::SpirvType and vk::SpirvOpaqueType
    TYPE_STRING,
    TYPE_VOID,
} TypeKind;

// How values lie in memory.
typedef enum Layout {
    LAYOUT_NONE,  // the driver's choice
    LAYOUT_STAGE, // the driver's choice, but a bool is an integer
    LAYOUT_STD140,
    LAYOUT_STD430,
    LAYOUT_RELAXED_STD140,
    LAYOUT_RELAXED_STD430,
    LAYOUT_DX_CONSTANTS, // DXC's imitation of LAYOUT_DIRECT3D_CONSTANTS for Vulkan
    LAYOUT_DIRECT3D_CONSTANTS,
    LAYOUT_SCALAR,
    LAYOUT_COUNT
} Layout;

typedef struct Record Record;

typedef struct Type {
    TypeKind kind;
    Scalar scalar;
    uint8_t rows, columns; // a vector is one row
    bool row_major;        // of the matrices that are a buffer's elements
    bool is_long_vector;   // an array that stands for a vector of more than four components
    bool has_objects, has_arrays, has_bit_fields, has_long_vectors;
    bool is_stored_apart; // it has bools or matrices whose form in a buffer may not be their form as values
    bool has_odd_leaves;  // bit-fields, pointers or SPIR-V types, which constants cannot hold
    uint32_t length;      // of an array (0: unbounded) or patch; an object's number argument
    uint32_t leaf_count;  // the scalars and objects in it
    uint32_t part_count;  // for an array or struct: like leaf_count, but an empty struct counts as one
    uint32_t depth;       // how deeply types are nested in it
    struct Type *element;
    const ObjectInfo *object;
    Record *record;  // of a struct, an enumeration or a SPIR-V type
    uint32_t number; // below Types.count, for tables of types
} Type;

typedef struct Types {
    Arena *arena;
    Type *numeric[SCALAR_COUNT][TYPE_MATRIX + 1][4][4];
    Map derived;
    Type void_type, string_type;
    uint32_t count;
} Types;

Types *types_create(Arena *arena);
// A copy with a number of its own, which is equal to no other type.
Type *type_create(Types *types, Type type);
// Only for type_numeric.
Type *create_numeric_type(Types *types, Scalar scalar, TypeKind kind, uint32_t rows, uint32_t columns);
Type *type_array(Types *types, Type *element, uint32_t length);
Type *type_long_vector(Types *types, Scalar scalar, uint32_t length);
Type *type_object(Types *types, const ObjectInfo *object, Type *element, uint32_t length, bool row_major);

static inline Type *type_numeric(Types *types, Scalar scalar, TypeKind kind, uint32_t rows, uint32_t columns) {
    Type *known = types->numeric[scalar][kind][rows - 1][columns - 1];
    return known ? known : create_numeric_type(types, scalar, kind, rows, columns);
}

static inline Type *type_scalar(Types *types, Scalar scalar) {
    return type_numeric(types, scalar, TYPE_SCALAR, 1, 1);
}

static inline Type *type_vector(Types *types, Scalar scalar, uint32_t count) {
    return type_numeric(types, scalar, TYPE_VECTOR, 1, count);
}

// A scalar if `count` is 1.
static inline Type *type_components(Types *types, Scalar scalar, uint32_t count) {
    return type_numeric(types, scalar, count == 1 ? TYPE_SCALAR : TYPE_VECTOR, 1, count);
}

static inline Type *type_with_scalar(Types *types, const Type *shape, Scalar scalar) {
    return type_numeric(types, scalar, shape->kind, shape->rows, shape->columns);
}

static inline uint32_t type_parts(const Type *type) {
    return MAX(MAX(type->part_count, type->leaf_count), 1u);
}

static inline bool type_is_numeric(const Type *type) {
    return type->kind <= TYPE_MATRIX;
}

static inline bool type_is_enumeration(const Type *type) {
    return type->kind == TYPE_SCALAR && type->record;
}

static inline bool type_is_aggregate(const Type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT;
}

// A long vector is an array only in how it is stored.
static inline bool type_is_struct_or_array(const Type *type) {
    return type_is_aggregate(type) && !type->is_long_vector;
}

// An array of length 0 is an empty struct that has an element type.
static inline bool type_is_empty_array(const Type *type) {
    return type->kind == TYPE_STRUCT && type->element;
}

// An array that has no length.
static inline bool type_is_unsized(const Type *type) {
    return type->kind == TYPE_ARRAY && !type->length;
}

static inline bool type_is_object(const Type *type, ObjectClass class) {
    return type->kind == TYPE_OBJECT && type->object->class == class;
}

static inline bool type_is_resource(const Type *type) {
    return type->kind == TYPE_OBJECT && type->object->register_class;
}

// A matrix with one row or one column is stored as a vector.
static inline bool type_is_full_matrix(const Type *type) {
    return type->kind == TYPE_MATRIX && type->rows > 1 && type->columns > 1;
}

// As scalar_common, for numeric types. An enumeration yields to any other type, whatever that of its values.
Scalar type_common_scalar(const Type *a, const Type *b);
Type *type_without_arrays(Type *type);
const struct Field *type_field_of_leaf(const Type *type, uint32_t index);
// The scalar or object at this place in the flattened type.
Type *type_leaf(Types *types, Type *type, uint32_t index);
// The struct that `type` directly derives from, or NULL.
Type *type_base(const Type *type);
bool type_derives_from(const Type *type, const Type *base);
// The component of `from` that gives component `index` of `to`, for numeric types.
uint32_t converted_component(const Type *from, const Type *to, uint32_t index);
// The numbers that address a point in an image, without its array layer.
uint32_t image_dimensions(const Type *image);
// The numbers that address a point in an image.
uint32_t image_coordinates(const Type *image);
// The numbers that give an image's size, with its layers.
uint32_t image_size_count(const Type *image);
bool image_has_levels(const Type *image);
const char *type_name(Arena *arena, const Type *type);

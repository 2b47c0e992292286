#include "hlsl/ast.h"

const ScalarInfo scalar_info[SCALAR_COUNT] = {
    [SCALAR_BOOL] = {"bool", 32, 0, .is_signed = false},
    [SCALAR_LITERAL_INT] = {"literal int", 32, 0, .is_signed = true},
    [SCALAR_MIN12INT] = {"min12int", 32, 12, .is_signed = true, .is_min_precision = true, .is_inexact = true},
    [SCALAR_MIN16INT] = {"min16int", 32, 16, .is_signed = true, .is_min_precision = true, .is_inexact = true},
    [SCALAR_MIN16UINT] = {"min16uint", 32, 16, .is_min_precision = true, .is_inexact = true},
    [SCALAR_SHORT_MIN12INT] = {"min12int", 16, 16, .is_signed = true, .is_inexact = true},
    [SCALAR_SHORT_MIN16INT] = {"min16int", 16, 16, .is_signed = true, .is_inexact = true},
    [SCALAR_SHORT_MIN16UINT] = {"min16uint", 16, 16, .is_inexact = true},
    [SCALAR_INT16] = {"int16_t", 16, 16, .is_signed = true},
    [SCALAR_UINT16] = {"uint16_t", 16, 16, .is_signed = false},
    [SCALAR_PACKED_INT8] = {"int8_t4_packed", 32, 32, .is_inexact = true},
    [SCALAR_PACKED_UINT8] = {"uint8_t4_packed", 32, 32, .is_inexact = true},
    [SCALAR_INT] = {"int", 32, 32, .is_signed = true},
    [SCALAR_UINT] = {"uint", 32, 32, .is_signed = false},
    [SCALAR_INT64] = {"int64_t", 64, 64, .is_signed = true},
    [SCALAR_UINT64] = {"uint64_t", 64, 64, .is_signed = false},
    [SCALAR_LITERAL_FLOAT] = {"literal float", 32, 0, .is_signed = true},
    [SCALAR_MIN10FLOAT] = {"min10float", 32, 10, .is_signed = true, .is_min_precision = true, .is_inexact = true},
    [SCALAR_MIN16FLOAT] = {"min16float", 32, 16, .is_signed = true, .is_min_precision = true, .is_inexact = true},
    [SCALAR_SHORT_MIN10FLOAT] = {"min10float", 16, 16, .is_signed = true, .is_inexact = true},
    [SCALAR_SHORT_MIN16FLOAT] = {"min16float", 16, 16, .is_signed = true, .is_inexact = true},
    [SCALAR_FLOAT16] = {"float16_t", 16, 16, .is_signed = true},
    [SCALAR_HALF] = {"half", 32, 32, .is_signed = true},
    [SCALAR_FLOAT] = {"float", 32, 32, .is_signed = true},
    [SCALAR_DOUBLE] = {"double", 64, 64, .is_signed = true},
};

// clang-format off
#define PLAIN_IMAGES(prefix, register_class, flags) \
    {prefix "Texture1D", OBJECT_IMAGE, register_class, flags, SpvDim1D}, \
    {prefix "Texture1DArray", OBJECT_IMAGE, register_class, (flags) | OBJECT_ARRAYED, SpvDim1D}, \
    {prefix "Texture2D", OBJECT_IMAGE, register_class, flags, SpvDim2D}, \
    {prefix "Texture2DArray", OBJECT_IMAGE, register_class, (flags) | OBJECT_ARRAYED, SpvDim2D}, \
    {prefix "Texture3D", OBJECT_IMAGE, register_class, flags, SpvDim3D}
#define MULTISAMPLED_IMAGES(prefix, register_class, flags) \
    {prefix "Texture2DMS", OBJECT_IMAGE, register_class, (flags) | OBJECT_MULTISAMPLED, SpvDim2D}, \
    {prefix "Texture2DMSArray", OBJECT_IMAGE, register_class, (flags) | OBJECT_MULTISAMPLED | OBJECT_ARRAYED, SpvDim2D}
#define BUFFERS(prefix, register_class, flags) \
    {prefix "Buffer", OBJECT_IMAGE, register_class, flags, SpvDimBuffer}, \
    {prefix "ByteAddressBuffer", OBJECT_BYTE_BUFFER, register_class, flags, 0}, \
    {prefix "StructuredBuffer", OBJECT_STRUCTURED_BUFFER, register_class, flags, 0}
// clang-format on

const ObjectInfo object_infos[] = {
    {"SamplerState", OBJECT_SAMPLER, 's', 0, 0},
    {"SamplerComparisonState", OBJECT_COMPARISON_SAMPLER, 's', 0, 0},
    PLAIN_IMAGES("", 't', 0),
    PLAIN_IMAGES("RW", 'u', 0),
    PLAIN_IMAGES("RasterizerOrdered", 'u', OBJECT_ORDERED),
    PLAIN_IMAGES("Sampled", 't', OBJECT_WITH_SAMPLER | OBJECT_IN_VK),
    MULTISAMPLED_IMAGES("", 't', 0),
    MULTISAMPLED_IMAGES("RW", 'u', 0),
    MULTISAMPLED_IMAGES("Sampled", 't', OBJECT_WITH_SAMPLER | OBJECT_IN_VK),
    BUFFERS("", 't', 0),
    BUFFERS("RW", 'u', 0),
    BUFFERS("RasterizerOrdered", 'u', OBJECT_ORDERED),
    {"TextureCube", OBJECT_IMAGE, 't', 0, SpvDimCube},
    {"TextureCubeArray", OBJECT_IMAGE, 't', OBJECT_ARRAYED, SpvDimCube},
    {"SampledTextureCUBE", OBJECT_IMAGE, 't', OBJECT_WITH_SAMPLER | OBJECT_IN_VK, SpvDimCube},
    {"SampledTextureCUBEArray", OBJECT_IMAGE, 't', OBJECT_WITH_SAMPLER | OBJECT_IN_VK | OBJECT_ARRAYED, SpvDimCube},
    {"FeedbackTexture2D", OBJECT_IMAGE, 'u', OBJECT_FEEDBACK, SpvDim2D},
    {"FeedbackTexture2DArray", OBJECT_IMAGE, 'u', OBJECT_FEEDBACK | OBJECT_ARRAYED, SpvDim2D},
    {"SubpassInput", OBJECT_IMAGE, 't', 0, SpvDimSubpassData},
    {"SubpassInputMS", OBJECT_IMAGE, 't', OBJECT_MULTISAMPLED, SpvDimSubpassData},
    {"AppendStructuredBuffer", OBJECT_APPEND_BUFFER, 'u', 0, 0},
    {"ConsumeStructuredBuffer", OBJECT_CONSUME_BUFFER, 'u', 0, 0},
    {"ConstantBuffer", OBJECT_CONSTANT_BUFFER, 'b', 0, 0},
    {"TextureBuffer", OBJECT_CONSTANT_BUFFER, 't', 0, 0},
    {"RaytracingAccelerationStructure", OBJECT_ACCELERATION_STRUCTURE, 't', 0, 0},
    {"RayQuery", OBJECT_RAY_QUERY, 0, 0, 0},
    {"HitObject", OBJECT_HIT_OBJECT, 0, 0, 0},
    {"PointStream", OBJECT_STREAM, 0, 0, SpvExecutionModeOutputPoints},
    {"LineStream", OBJECT_STREAM, 0, 0, SpvExecutionModeOutputLineStrip},
    {"TriangleStream", OBJECT_STREAM, 0, 0, SpvExecutionModeOutputTriangleStrip},
    {"InputPatch", OBJECT_PATCH, 0, 0, 0},
    {"OutputPatch", OBJECT_PATCH, 0, OBJECT_OUTPUT, 0},
    {"BufferPointer", OBJECT_BUFFER_POINTER, 0, OBJECT_IN_VK, 0},
    {"descriptor heap", OBJECT_HEAP, 0, 0, 0},
    {"descriptor from a heap", OBJECT_HEAP_ELEMENT, 0, 0, 0},
};

const uint32_t object_info_count = COUNT_OF(object_infos);

const ObjectInfo *object_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(object_infos); i++) {
        if (object_infos[i].name[0] == name[0] && text_equal(object_infos[i].name, name))
            return &object_infos[i];
    }
    return NULL;
}

Scalar scalar_integer(uint32_t bits, bool is_signed) {
    Scalar signed_form = bits == 16 ? SCALAR_INT16 : bits == 64 ? SCALAR_INT64 : SCALAR_INT;
    return is_signed ? signed_form : signed_form + 1;
}

Scalar scalar_concrete(Scalar scalar) {
    return scalar == SCALAR_LITERAL_INT ? SCALAR_INT : scalar == SCALAR_LITERAL_FLOAT ? SCALAR_FLOAT : scalar;
}

Scalar scalar_stored(Scalar scalar) {
    return scalar_is_float(scalar) && scalar_info[scalar].is_min_precision ? SCALAR_FLOAT : scalar;
}

Scalar scalar_common(Scalar a, Scalar b) {
    Scalar low = MIN(a, b), high = MAX(a, b);
    if (low == high || (scalar_is_literal(low) && scalar_is_literal(high)))
        return high;
    if (scalar_is_literal(high))
        return scalar_concrete(high);
    if (scalar_is_packed(high))
        return SCALAR_UINT;
    if (high == SCALAR_HALF && scalar_info[low].rank)
        return SCALAR_FLOAT;
    if (scalar_is_float(high) || !scalar_info[low].rank)
        return high;
    if (scalar_info[low].is_signed)
        return high;
    // One unsigned operand makes the result unsigned, whichever is wider.
    return scalar_integer(scalar_info[high].bits, false);
}

Scalar type_common_scalar(const Type *a, const Type *b) {
    if (!a->record == !b->record)
        return scalar_common(a->scalar, b->scalar);
    Scalar other = a->record ? b->scalar : a->scalar;
    return other == SCALAR_BOOL ? SCALAR_INT : scalar_concrete(other);
}

Types *types_create(Arena *arena) {
    Types *types = NEW(arena, Types);
    types->arena = types->derived.arena = arena;
    types->void_type = (Type){.kind = TYPE_VOID, .number = types->count++};
    types->string_type = (Type){.kind = TYPE_STRING, .number = types->count++};
    return types;
}

Type *type_create(Types *types, Type type) {
    type.number = types->count++;
    return arena_copy(types->arena, &type, sizeof type);
}

Type *create_numeric_type(Types *types, Scalar scalar, TypeKind kind, uint32_t rows, uint32_t columns) {
    Type *type = type_create(
        types, (Type){.kind = kind, .scalar = scalar, .rows = rows, .columns = columns, .leaf_count = rows * columns});
    type->is_stored_apart =
        scalar == SCALAR_BOOL || (kind == TYPE_MATRIX && (!scalar_is_float(scalar) || !type_is_full_matrix(type)));
    return types->numeric[scalar][kind][rows - 1][columns - 1] = type;
}

static Type *intern(Types *types, Type type) {
    uintptr_t key[] = {(uintptr_t)type.element, (uintptr_t)type.object, type.length,
                       type.row_major + 2u * type.is_long_vector};
    MapEntry *entry = map_entry(&types->derived, (Bytes){(const char *)key, sizeof key});
    if (!entry->value)
        entry->value = type_create(types, type);
    return entry->value;
}

Type *type_array(Types *types, Type *element, uint32_t length) {
    return intern(types, (Type){.kind = TYPE_ARRAY,
                                .element = element,
                                .length = length,
                                .leaf_count = element->leaf_count * length,
                                .part_count = type_parts(element) * length,
                                .depth = element->depth + 1,
                                .has_objects = element->has_objects,
                                .is_stored_apart = element->is_stored_apart || !element->leaf_count,
                                .has_odd_leaves = element->has_odd_leaves,
                                .has_bit_fields = element->has_bit_fields,
                                .has_long_vectors = element->has_long_vectors,
                                .has_arrays = true});
}

Type *type_long_vector(Types *types, Scalar scalar, uint32_t length) {
    Type type = *type_array(types, type_scalar(types, scalar), length);
    type.is_long_vector = type.has_long_vectors = true;
    return intern(types, type);
}

Type *type_object(Types *types, const ObjectInfo *object, Type *element, uint32_t length, bool row_major) {
    return intern(types, (Type){.kind = TYPE_OBJECT,
                                .object = object,
                                .element = element,
                                .length = length,
                                .row_major = row_major,
                                .leaf_count = 1,
                                .depth = element ? element->depth + 1 : 0,
                                .has_objects = object->class != OBJECT_BUFFER_POINTER,
                                .has_odd_leaves = object->class == OBJECT_BUFFER_POINTER,
                                .has_arrays = object->class == OBJECT_PATCH});
}

Type *type_without_arrays(Type *type) {
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}

const Field *type_field_of_leaf(const Type *type, uint32_t index) {
    Field **fields = type->record->fields.items;
    uint32_t low = 0, high = type->record->fields.count - 1;
    while (low < high) {
        uint32_t middle = (low + high + 1) / 2;
        if (fields[middle]->first_leaf <= index)
            low = middle;
        else
            high = middle - 1;
    }
    return fields[low];
}

Type *type_leaf(Types *types, Type *type, uint32_t index) {
    type = type_without_arrays(type);
    if (type->kind != TYPE_STRUCT)
        return type->kind == TYPE_VECTOR || type->kind == TYPE_MATRIX ? type_scalar(types, type->scalar) : type;
    index %= type->leaf_count;
    const Field *field = type_field_of_leaf(type, index);
    return type_leaf(types, field->declared.type, index - field->first_leaf);
}

Type *type_base(const Type *type) {
    bool derived = type->kind == TYPE_STRUCT && type->record->fields.count && type->record->fields.items[0]->is_base;
    return derived ? type->record->fields.items[0]->declared.type : NULL;
}

bool type_derives_from(const Type *type, const Type *base) {
    while (type && type != base)
        type = type_base(type);
    return type != NULL;
}

uint32_t converted_component(const Type *from, const Type *to, uint32_t index) {
    if (from->leaf_count == 1)
        return 0;
    bool crops = from->kind == TYPE_MATRIX && to->kind == TYPE_MATRIX;
    return crops ? index / to->columns * from->columns + index % to->columns : index;
}

uint32_t image_dimensions(const Type *image) {
    switch (image->object->form) {
    case SpvDim1D:
    case SpvDimBuffer: return 1;
    case SpvDim3D:
    case SpvDimCube: return 3;
    default: return 2;
    }
}

uint32_t image_coordinates(const Type *image) {
    return image_dimensions(image) + !!(image->object->flags & OBJECT_ARRAYED);
}

uint32_t image_size_count(const Type *image) {
    return image_coordinates(image) - (image->object->form == SpvDimCube);
}

bool image_has_levels(const Type *image) {
    const ObjectInfo *object = image->object;
    return object->register_class == 't' && object->form != SpvDimBuffer && !(object->flags & OBJECT_MULTISAMPLED);
}

static const char *array_name(Arena *arena, const Type *type) {
    Buffer lengths = {.arena = arena};
    for (; type->kind == TYPE_ARRAY && !type->is_long_vector; type = type->element)
        buffer_format(&lengths, "[%.0u]", type->length);
    return text_format(arena, "%s%s", type_name(arena, type), lengths.data);
}

const char *type_name(Arena *arena, const Type *type) {
    if (type->record)
        return type->record->name;
    const char *scalar = scalar_info[type->scalar].name;
    switch (type->kind) {
    case TYPE_SCALAR: return scalar;
    case TYPE_VECTOR: return text_format(arena, "%s%u", scalar, type->columns);
    case TYPE_MATRIX: return text_format(arena, "%s%ux%u", scalar, type->rows, type->columns);
    case TYPE_ARRAY:
        return type->is_long_vector
                   ? text_format(arena, "vector<%s, %u>", type_name(arena, type->element), type->length)
                   : array_name(arena, type);
    case TYPE_OBJECT:
        return type->element ? text_format(arena, "%s<%s>", type->object->name, type_name(arena, type->element))
                             : type->object->name;
    case TYPE_STRING: return "string";
    default: return "void";
    }
}

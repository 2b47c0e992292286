// What the parts of the resources' lowering share.
//
// While code is translated, every handle is a stand-in: a createHandle whose range is the resource's place in the table
// and whose index counts from the start of its array. So any handle leads straight to its resource. Once the code is
// final, and it is known which resources are used, each is replaced by what the shader model wants.
#pragma once

#include "dxil/resource/resource.h"

enum { LANES = 4, STATUS_LANE = 4, WORD_SIZE = 4 };
enum { ANNOTATED_MODEL = 6 }; // from shader model 6.6 on, a handle is annotated with its resource's properties
// Operand positions: of the handle in an operation on a resource, and of a stand-in's own operands.
enum { HANDLE_OPERAND = 1, STAND_IN_RANGE = 2, STAND_IN_INDEX, STAND_IN_NON_UNIFORM };

typedef struct Resources {
    ARRAY(Resource) table;
    Resource **by_id; // two for each id: its variable's view, and its sampler
    ResourceList used[CLASS_COUNT];
    Map types;            // the types of structs in buffers
    DxValues annotations; // pairs of a type's undefined value and its node, for `types` and the resources' own types
} Resources;

// One element of a resource's array.
typedef struct ResourceHandle {
    Resource *resource; // NULL after an error
    DxValue *handle;
} ResourceHandle;

static inline uint32_t scalar_bytes(const DxType *type) {
    return type->width / 8;
}

static inline uint32_t number_in(DxValue *constant) {
    return (uint32_t)constant->bits;
}

static inline void append(Shader *shader, DxValues *list, DxValue *value) {
    ARRAY_PUSH(shader->dx->arena, *list, value);
}

static inline bool is_typed(ResourceKind kind) {
    return kind <= KIND_TYPED_BUFFER;
}

static inline bool holds_constants(const Resource *resource) {
    return resource->kind == KIND_CONSTANT_BUFFER || resource->kind == KIND_TEXTURE_BUFFER;
}

static inline bool is_multisampled(ResourceKind kind) {
    return kind == KIND_TEXTURE_2D_MS || kind == KIND_TEXTURE_2D_MS_ARRAY;
}

// descriptors.c

// Takes the steps that choose among descriptors off the front of the pointer.
ResourceHandle take_descriptor(Shader *shader, Pointer *pointer, bool of_sampler);
// `id` is an image, a sampler, the two together, or a pointer to one of those or to a buffer.
ResourceHandle descriptor_of(Shader *shader, Id id, bool of_sampler);
// NULL unless it is a stand-in.
Resource *resource_of_handle(const Shader *shader, DxValue *handle);

// addresses.c

// The bytes at `offset` plus `computed`, in a structured buffer within the element at `index`.
typedef struct BufferAddress {
    ResourceHandle buffer;
    DxValue *index;
    DxValue *rows;     // a computed number of a constant buffer's rows to add, or NULL
    DxValue *computed; // may be NULL
    uint32_t offset;
} BufferAddress;

// One scalar of a value in a buffer.
typedef struct BufferScalar {
    uint32_t offset; // from the value's address
    DxType *type;
    DxValue *value;
    ElementType declared; // in HLSL
} BufferScalar;

typedef ARRAY(BufferScalar) BufferScalars;

// Lists the scalars that the pointer points to, in order, and sets `address`. If `value` is not NULL, the slots get its
// scalars.
BufferScalars locate(Shader *shader, Pointer pointer, DxValue *value, BufferAddress *address);
DxValue *from_slots(Shader *shader, DxType *type, BufferScalars slots);
// The address's constant and computed offsets, plus `added`.
DxValue *byte_offset(Shader *shader, const BufferAddress *address, uint32_t added);

// constants.c: for constant and texture buffers. Fills in the slots' values.
void load_constants(Shader *shader, const BufferAddress *address, BufferScalars slots);
// Reports a row that the buffer does not have. It is for the final code, since the load may never be reached.
void check_row(Shader *shader, const Resource *buffer, DxValue *load);

// buffers.c. read_bytes and write_bytes are for the image instructions on a buffer.

// `result` receives the result of the last load operation, which has the status.
DxValue *read_bytes(Shader *shader, ResourceHandle buffer, DxValue *place, DxType *type, DxValue **result);
void write_bytes(Shader *shader, ResourceHandle buffer, DxValue *place, DxValue *value);
// Fills in the three coordinates of an atomic operation on a buffer, and returns the buffer.
ResourceHandle locate_word(Shader *shader, Id pointer, DxValue *coordinates[3]);
Translator translate_array_length, translate_counter;

// textures.c

// The optional operands of an image instruction, or NULL.
typedef struct ImageOperands {
    DxValue *bias, *level, *gradients[2], *offset, *offsets, *sample, *least_level;
} ImageOperands;

ImageOperands image_operands(Shader *shader, const Instruction *instruction, uint32_t mask_index);
// The numbers that address a point: without its layer, and with it.
uint32_t dimension_count(ResourceKind kind);
uint32_t coordinate_count(ResourceKind kind);
// The first `count` lanes of `value`, and then NULL up to `room`. A NULL value gives only NULLs.
void append_lanes(Shader *shader, DxValues *arguments, DxValue *value, uint32_t count, uint32_t room);
// The instruction's result without any status.
DxType *texel_type_of(Shader *shader, const Instruction *instruction);
// The overload of the operations that give such a texel.
DxType *texel_overload(Shader *shader, DxType *texel);
DxValue *texel_from(Shader *shader, DxType *type, DxValue *result);
// The instruction's value, with the status of `result` if it is a sparse one.
DxValue *with_status(Shader *shader, const Instruction *instruction, DxValue *texel, DxValue *result);
void check_offset(Shader *shader, DxValue *offset);

typedef DxValue *ImageFunction(Shader *shader, const Instruction *instruction, ResourceHandle image);
ImageFunction translate_image_read, translate_image_write, translate_image_query;
Translator translate_sample_position;

// sampling.c
Translator translate_sample, translate_gather, translate_level_of_detail, translate_feedback;

// operands.c
// Sets each call's `number` to a mask of the members of its result that are extracted.
void find_used_members(const DxValue *function);
void mend_operands(DxValue *call, DxOperation operation);

// handles.c

// Gives a library's resource its global.
void add_symbol(Shader *shader, Resource *resource);
// What the metadata has for the resource: a pointer to its declared type.
DxValue *typed_symbol(Shader *shader, Resource *resource);
// Replaces a stand-in.
void finish_handle(Shader *shader, DxValue *stand_in);

// metadata.c: a typed resource's element as Direct3D has it, where a 64-bit number is two words.
ElementType stored_element(const Resource *resource);

// types.c

// The resource's type as HLSL would declare it, with its array.
DxType *declared_type(Shader *shader, Resource *resource);

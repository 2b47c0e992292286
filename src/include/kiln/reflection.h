// A shader's interface as plain structs. docs/reflection.md explains the terms. A name is never NULL.
#ifndef KILN_REFLECTION_H
#define KILN_REFLECTION_H

#include <stdint.h>

// A binding, location, register, offset or id that the shader does not give.
#define KILN_NOT_GIVEN UINT32_MAX

// Bundles store the numbers of these enums, so they only ever grow.
typedef enum KilnScalar {
    KILN_SCALAR_OPAQUE,
    KILN_SCALAR_BOOL,
    KILN_SCALAR_INT,
    KILN_SCALAR_UINT,
    KILN_SCALAR_FLOAT,
    KILN_SCALAR_STRUCT,
    KILN_SCALAR_REFERENCE // a buffer's address
} KilnScalar;

// Where Vulkan has the kind, this is its VkDescriptorType.
typedef enum KilnDescriptor {
    KILN_DESCRIPTOR_SAMPLER = 0,
    KILN_DESCRIPTOR_COMBINED_IMAGE_SAMPLER = 1,
    KILN_DESCRIPTOR_SAMPLED_IMAGE = 2,
    KILN_DESCRIPTOR_STORAGE_IMAGE = 3,
    KILN_DESCRIPTOR_UNIFORM_TEXEL_BUFFER = 4,
    KILN_DESCRIPTOR_STORAGE_TEXEL_BUFFER = 5,
    KILN_DESCRIPTOR_UNIFORM_BUFFER = 6,
    KILN_DESCRIPTOR_STORAGE_BUFFER = 7,
    KILN_DESCRIPTOR_INPUT_ATTACHMENT = 10,
    KILN_DESCRIPTOR_ATOMIC_COUNTER = 100, // OpenGL's
    KILN_DESCRIPTOR_UNIFORM = 101,        // OpenGL's, outside of a block
    KILN_DESCRIPTOR_ACCELERATION_STRUCTURE = 1000150000,
    KILN_DESCRIPTOR_SAMPLE_WEIGHT_IMAGE = 1000440000,
    KILN_DESCRIPTOR_BLOCK_MATCH_IMAGE = 1000440001
} KilnDescriptor;

typedef enum KilnImageShape {
    KILN_IMAGE_NONE,
    KILN_IMAGE_1D,
    KILN_IMAGE_2D,
    KILN_IMAGE_3D,
    KILN_IMAGE_CUBE,
    KILN_IMAGE_RECT,
    KILN_IMAGE_BUFFER,
    KILN_IMAGE_SUBPASS,
    KILN_IMAGE_OTHER
} KilnImageShape;

enum KilnFlag {
    KILN_FLAG_USED = 1 << 0, // of resources and blocks
    KILN_FLAG_READ = 1 << 1,
    KILN_FLAG_WRITE = 1 << 2,
    KILN_FLAG_ARRAYED = 1 << 3, // of images
    KILN_FLAG_MULTISAMPLED = 1 << 4,
    KILN_FLAG_DEPTH = 1 << 5,
    KILN_FLAG_FLAT = 1 << 6, // of inputs and outputs
    KILN_FLAG_NO_PERSPECTIVE = 1 << 7,
    KILN_FLAG_CENTROID = 1 << 8,
    KILN_FLAG_SAMPLE = 1 << 9,
    KILN_FLAG_PATCH = 1 << 10,
    KILN_FLAG_PER_PRIMITIVE = 1 << 11,
    KILN_FLAG_ROW_MAJOR = 1 << 12, // of types
    KILN_FLAG_SPECIALIZED = 1 << 13
};

typedef struct KilnDimension {
    uint32_t length; // 0 if it is unbounded
    uint32_t stride; // 0 outside of blocks
} KilnDimension;

typedef struct KilnType {
    uint32_t scalar; // a KilnScalar: the innermost element
    uint32_t bits;
    uint32_t components;                   // of a vector; otherwise 0
    uint32_t rows, columns, matrix_stride; // of a matrix; otherwise 0
    uint32_t flags;
    uint32_t dimension_count, member_count;
    const KilnDimension *dimensions; // outermost first
    const char *name;                // of a struct
    const struct KilnMember *members;
} KilnType;

typedef struct KilnMember {
    const char *name;
    uint32_t offset, size; // within its own struct
    uint32_t location;     // in a stage's interface block
    KilnType type;
} KilnMember;

typedef struct KilnResource {
    const char *name;
    uint32_t kind; // a KilnDescriptor
    uint32_t set, binding;
    uint32_t count; // of descriptors; 0 if it is unbounded
    uint32_t flags;
    uint32_t size; // of a buffer's block, without an unbounded array at its end
    uint32_t input_attachment_index;
    uint32_t counter_binding;
    uint32_t image_shape;     // a KilnImageShape
    const char *image_format; // "rgba16f"; "" if it is not given
    uint32_t register_class;  // 'b', 't', 'u' or 's' in HLSL; otherwise 0
    uint32_t register_index, register_space;
    KilnType type; // a buffer's block, or an image's texel
} KilnResource;

// Push constants, or a shader record.
typedef struct KilnBlock {
    const char *name;
    uint32_t offset, size; // its bytes run from `offset` up to `size`
    uint32_t flags;
    KilnType type;
} KilnBlock;

typedef struct KilnConstant {
    const char *name;
    uint32_t id;
    const char *default_value; // as JSON spells it
    KilnType type;
} KilnConstant;

typedef struct KilnVariable {
    const char *name;
    uint32_t location, component, index;
    const char *semantic; // without its index; "" if there is none
    uint32_t semantic_index;
    uint32_t flags;
    uint32_t format; // the VkFormat of a scalar or vector, or of an array's element; otherwise 0
    KilnType type;
} KilnVariable;

// Where MSL or ESSL has put a resource or the push constants.
typedef struct KilnRemap {
    const char *name;
    const char *slot; // the range that `index` counts in: "buffer", "texture" and so on
    uint32_t index;
    const char *sampler, *symbol; // ESSL's; "" if there is none
} KilnRemap;

typedef struct KilnReflection {
    const char *entry;
    uint32_t workgroup_size[3], workgroup_size_ids[3];
    uint32_t resource_count, push_constant_count, shader_record_count, constant_count, input_count, output_count;
    const KilnResource *resources; // by set, then binding
    const KilnBlock *push_constants, *shader_records;
    const KilnConstant *constants;        // specialization constants, by id
    const KilnVariable *inputs, *outputs; // by location, without the built-ins
    uint32_t remap_count;
    const KilnRemap *remap;
} KilnReflection;

#endif

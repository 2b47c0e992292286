// What a program must know of a shader to use it: resources, block layouts and stage interfaces.
// A name is never NULL: what has none is called "".
#pragma once

#include "ir/direct3d/resources.h"

#include <kiln/stage.h>

// Stands for a location, binding, index or id that the module does not give.
#define REFLECTED_NONE UINT32_MAX

typedef enum ReflectedKind {
    REFLECTED_OPAQUE,
    REFLECTED_BOOL,
    REFLECTED_INT,
    REFLECTED_UINT,
    REFLECTED_FLOAT,
    REFLECTED_STRUCT,
    REFLECTED_REFERENCE, // a buffer's address
} ReflectedKind;

typedef struct ReflectedDimension {
    uint32_t length; // 0 if it is unbounded
    uint32_t stride; // 0 outside of blocks
} ReflectedDimension;

// Matrices are described in the terms of the source's language, though SPIR-V holds HLSL's transposed.
typedef struct ReflectedType {
    ReflectedKind kind; // of the innermost element
    uint32_t bits;
    uint32_t components;    // of a vector; otherwise 0
    uint32_t rows, columns; // of a matrix; otherwise 0
    uint32_t matrix_stride;
    bool row_major;
    bool specialized;                     // a specialization constant can change an array's length
    ARRAY(ReflectedDimension) dimensions; // outermost first
    const struct ReflectedStruct *structure;
    uint32_t referent; // of a reference: an index into Reflection.referenced_types
} ReflectedType;

typedef struct ReflectedMember {
    const char *name;
    ReflectedType type;
    uint32_t offset;                      // from the start of its own struct; REFLECTED_NONE outside of blocks
    uint32_t size;                        // never reaches into the next member; 0 for an unbounded array
    uint32_t location;                    // in a stage's interface block
    const MemberShape *declared;          // in a DXIL job's HLSL; otherwise NULL
    ARRAY(const Decoration *) bit_fields; // only in a DXIL job's HLSL
} ReflectedMember;

typedef struct ReflectedStruct {
    const char *name;
    const char *full_name; // for DXIL: with its scopes; NULL if that is the same
    uint32_t size;         // to the end of its last member
    ARRAY(ReflectedMember) members;
} ReflectedStruct;

// clang-format off
#define DESCRIPTOR_KINDS(X) \
    X(SAMPLER, "sampler") X(COMBINED_IMAGE_SAMPLER, "combined_image_sampler") X(SAMPLED_IMAGE, "sampled_image") \
    X(STORAGE_IMAGE, "storage_image") X(UNIFORM_TEXEL_BUFFER, "uniform_texel_buffer") \
    X(STORAGE_TEXEL_BUFFER, "storage_texel_buffer") X(UNIFORM_BUFFER, "uniform_buffer") \
    X(STORAGE_BUFFER, "storage_buffer") X(INPUT_ATTACHMENT, "input_attachment") \
    X(ACCELERATION_STRUCTURE, "acceleration_structure") X(SAMPLE_WEIGHT_IMAGE, "sample_weight_image") \
    X(BLOCK_MATCH_IMAGE, "block_match_image") X(ATOMIC_COUNTER, "atomic_counter") X(UNIFORM, "uniform")
// clang-format on

typedef enum DescriptorKind {
#define X(name, spelling) DESCRIPTOR_##name,
    DESCRIPTOR_KINDS(X)
#undef X
} DescriptorKind;

const char *descriptor_kind_name(DescriptorKind kind);

typedef struct ReflectedImage {
    SpvDim dimension;
    SpvImageFormat format;
    bool arrayed, multisampled, depth;
    ReflectedType texel;
} ReflectedImage;

typedef struct ReflectedResource {
    const char *name;
    DescriptorKind kind;
    uint32_t set, binding;
    uint32_t count;     // of descriptors; 0 if it is unbounded
    ReflectedType type; // its dimensions are the descriptors', and its structure is a buffer's block
    const ReflectedImage *image;
    uint32_t attachment_index, location;
    bool used, readable, writable;
    const HlslFacts *hlsl;                   // may be NULL
    const struct ReflectedResource *counter; // may be NULL
    Id variable;
    ResourceShape shape; // after reflect_registers
} ReflectedResource;

// Push constants, or a shader record.
typedef struct ReflectedBlock {
    const char *name;
    ReflectedType type;
    bool used;
    Id variable;
} ReflectedBlock;

typedef struct ReflectedConstant {
    const char *name;
    uint32_t id;
    ReflectedType type;
    uint64_t default_bits;
} ReflectedConstant;

typedef struct ReflectedVariable {
    const char *name;
    ReflectedType type;
    uint32_t location, component, index, builtin;
    const char *semantic; // without its index; NULL if there is none
    uint32_t semantic_index;
    bool flat, no_perspective, centroid, sample, patch, per_primitive;
    Id variable;
} ReflectedVariable;

typedef ARRAY(ReflectedVariable) ReflectedVariables;

typedef struct ReflectedInterface {
    ReflectedVariables located; // by location
    ReflectedVariables builtins;
} ReflectedInterface;

typedef struct ReflectedEntry {
    const char *name;
    KilnStage stage; // unknown for an OpenCL kernel
} ReflectedEntry;

typedef ARRAY(ReflectedBlock) ReflectedBlocks;

// Where MSL or ESSL has put a resource or the push constants.
typedef struct ReflectedRemap {
    const char *name;
    const char *slot; // the range that `index` counts in
    uint32_t index;
    const char *sampler; // ESSL: the one that goes with this texture; may be NULL
    const char *symbol;  // ESSL: what the text calls it; otherwise NULL
} ReflectedRemap;

typedef struct Reflection {
    const Module *module; // the module that the ids refer to
    ReflectedEntry entry;
    ARRAY(ReflectedEntry) entry_points;
    ARRAY(ReflectedResource) resources; // by set, then binding
    ReflectedBlocks push_constants, shader_records;
    ARRAY(ReflectedConstant) constants; // specialization constants, by id
    ARRAY(ReflectedType) referenced_types;
    ARRAY(ReflectedRemap) remap;
    ReflectedInterface inputs, outputs;
    uint32_t workgroup_size[3];      // zeros if the stage has none
    uint32_t workgroup_constants[3]; // the ids of the specialization constants that set it
    const ReflectedMember *overflow; // a member that ends beyond 4 GiB, which makes sizes and offsets wrong; or NULL
} Reflection;

// NULL if none has the name. The stage, which may be unknown, chooses among those that share it.
const EntryPoint *find_entry_point(const Module *module, const char *name, KilnStage stage);
// The module must be valid, and should still have its names. With no entry point the first is described, and what any
// of them uses counts as used. The result points into the module's arena too.
Reflection *reflect_entry_point(Arena *arena, const Module *module, const EntryPoint *named);
// As reflect_entry_point, for the entry point of this name, which may be NULL.
Reflection *reflect_module(Arena *arena, const Module *module, const char *entry);

// For a DXIL job: makes each resource one range of registers, which its `hlsl` gives unless Direct3D has nothing like
// it. A combined sampler becomes two resources, and push constants and shader records become resources as well.
void reflect_registers(Arena *arena, const Module *module, Reflection *reflection);
// The instruction that an image, or the sampler that is paired with it, comes from. As a rule that is a load.
const Instruction *descriptor_source(const Module *module, Id value, bool of_sampler);
// Whether it is an image instruction with a depth reference.
bool is_comparison(SpvOp opcode);

// As config/reflection.schema.json describes it, with a final newline.
Bytes reflection_json(Arena *arena, const Reflection *reflection);

// The locations that a stage variable of this type takes.
uint32_t location_count(const ReflectedType *type);
KilnStage stage_of_model(SpvExecutionModel model);
// False if it has none. `constant_ids` may be NULL; it is filled in only if constants give the size.
bool entry_workgroup_size(const Module *module, const EntryPoint *entry, uint32_t size[3], uint32_t constant_ids[3]);

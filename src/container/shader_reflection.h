// All that a DXIL container tells of its shader's interface, whichever compiler made it.
#pragma once

#include "container/resources.h"
#include "container/signature.h"

typedef struct ShaderBitField {
    const char *name;
    uint32_t width;
} ShaderBitField;

typedef struct ShaderMember ShaderMember;
typedef ARRAY(ShaderMember) ShaderMembers;

// A variable of a buffer, or a member of a struct. Resources within a struct are left out.
struct ShaderMember {
    const char *name;
    uint32_t offset;        // from the start of the buffer or the struct
    uint32_t size;          // with its arrays; in a constant buffer, without the padding at its end
    uint32_t element_size;  // the same, without its arrays
    uint32_t stride;        // of the innermost array, or what that would be
    Words dimensions;       // the outermost first
    ElementType element;    // ELEMENT_NONE for a struct
    uint32_t rows, columns; // a vector has no rows, and a scalar no columns either
    bool is_row_major, is_used;
    const char *type_name; // of a struct, as the bitcode has it: "struct.Light" or "hostlayout.struct.Light"
    ShaderMembers members;
    ARRAY(ShaderBitField) bit_fields; // from the lowest bit up
};

typedef struct ShaderResource {
    ShaderBinding binding;
    uint32_t id;         // within its class
    uint32_t dimensions; // how many arrays it is in
    ElementType element; // of a texel
    uint32_t lanes;      // of a texel; 0 if it is a scalar
    uint32_t samples;
    const char *type_name; // as the bitcode has it: "class.StructuredBuffer<Light>", or a cbuffer's name
    bool is_ordered;
    bool compares; // a comparison sampler
    uint32_t size; // of a constant buffer, or of a structured buffer's element
    // Of a cbuffer or a tbuffer. A ConstantBuffer<T> and a structured buffer have one, of type T. Empty if the
    // reflection is stripped.
    ShaderMembers members;
} ShaderResource;

static inline bool kind_has_members(ResourceKind kind) {
    return kind == KIND_STRUCTURED_BUFFER || kind == KIND_CONSTANT_BUFFER || kind == KIND_TEXTURE_BUFFER;
}

typedef struct ShaderElement {
    const char *semantic;
    SemanticKind kind;
    Words indices; // the semantic's index for each row
    ElementType element;
    uint32_t interpolation, stream;
    int32_t row, column;    // -1 if it has no place
    uint32_t columns, used; // `used` has a bit for each of its columns
} ShaderElement;

typedef ARRAY(ShaderElement) ShaderElements;

// Numbers are those of Direct3D's enumerations, and 0 where the stage has none.
typedef struct ShaderEntry {
    const char *name;                                // decorated, in a library
    uint32_t kind;                                   // see shader_kind_of
    uint64_t flags;                                  // see entry_points.h
    ShaderElements inputs, outputs, patch_constants; // the last are a mesh shader's outputs for primitives
    uint32_t threads[3];
    uint32_t input_points, output_points, input_primitive, output_topology, instances;
    uint32_t domain, partitioning, tessellated_primitive;
} ShaderEntry;

// A library's function, which need not be an entry point.
typedef struct ShaderFunction {
    const char *name; // decorated
    uint32_t kind;
    uint64_t features;
    Words resources; // indices into the library's
} ShaderFunction;

typedef struct ShaderReflection {
    KilnStage stage;
    uint32_t model; // the N of shader model 6.N
    bool has_min_precision;
    bool knows_usage;                // else `is_used` and `used` are not set: the validator was older than 1.5
    ARRAY(ShaderResource) resources; // constant buffers, samplers, and then the other classes: 't' and 'u'
    ARRAY(ShaderEntry) entries;      // at least one; a library's first has no name, and stands for the library
    ARRAY(ShaderFunction) functions;
    Metadata metadata;
} ShaderReflection;

// Reads STAT, or else ILDB or DXIL, and RDAT. False if they are damaged or missing.
bool read_shader_reflection(Arena *arena, Container container, ShaderReflection *reflection);

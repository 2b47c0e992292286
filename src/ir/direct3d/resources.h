// Direct3D's view of a resource, and how a module on its way to DXIL spells what SPIR-V cannot.
//
// In such a module the image instructions also take a pointer to a byte address buffer's block, with a byte offset as
// the coordinate and a value of any type as the texel. On a structured buffer, a sparse read gives only the status.
// OpImageDrefGather's Sample operand is the component to compare.
#pragma once

#include "ir/direct3d/extensions.h"
#include "ir/module.h"

// ResourceClass, ResourceKind and ElementType have DXIL's numbers.
typedef enum ResourceClass { CLASS_SRV, CLASS_UAV, CLASS_CBV, CLASS_SAMPLER, CLASS_COUNT } ResourceClass;

#define REGISTER_LETTERS "tubs"

typedef enum ResourceKind {
    KIND_NONE,
    KIND_TEXTURE_1D,
    KIND_TEXTURE_2D,
    KIND_TEXTURE_2D_MS,
    KIND_TEXTURE_3D,
    KIND_TEXTURE_CUBE,
    KIND_TEXTURE_1D_ARRAY,
    KIND_TEXTURE_2D_ARRAY,
    KIND_TEXTURE_2D_MS_ARRAY,
    KIND_TEXTURE_CUBE_ARRAY,
    KIND_TYPED_BUFFER,
    KIND_RAW_BUFFER,
    KIND_STRUCTURED_BUFFER,
    KIND_CONSTANT_BUFFER,
    KIND_SAMPLER,
    KIND_TEXTURE_BUFFER,
    KIND_ACCELERATION_STRUCTURE,
    KIND_FEEDBACK_2D,
    KIND_FEEDBACK_2D_ARRAY,
} ResourceKind;

typedef enum ElementType {
    ELEMENT_NONE,
    ELEMENT_BOOL,
    ELEMENT_INT16,
    ELEMENT_UINT16,
    ELEMENT_INT32,
    ELEMENT_UINT32,
    ELEMENT_INT64,
    ELEMENT_UINT64,
    ELEMENT_FLOAT16,
    ELEMENT_FLOAT32,
    ELEMENT_FLOAT64,
    ELEMENT_SNORM16,
    ELEMENT_UNORM16,
    ELEMENT_SNORM32,
    ELEMENT_UNORM32,
    ELEMENT_SNORM64,
    ELEMENT_UNORM64,
} ElementType;

typedef enum ResourceFlag {
    RESOURCE_COHERENT = 1,
    RESOURCE_ORDERED = 2,
    RESOURCE_COMPARES = 4, // a comparison sampler
    RESOURCE_IN_HEAP = 8,
    RESOURCE_IS_BLOCK = 16,         // a cbuffer or tbuffer, whose members are variables
    RESOURCE_REORDER_COHERENT = 32, // never with RESOURCE_COHERENT, which implies it
} ResourceFlag;

// All its members are words, since it is also the values of a decoration.
typedef struct ResourceShape {
    uint32_t kind;    // a ResourceKind
    uint32_t flags;   // ResourceFlags
    uint32_t element; // a texel's ElementType
    uint32_t lanes;   // of a texel
    uint32_t size;    // a constant buffer's size, a structured buffer's stride, a sample count, or the feedback type
    uint32_t order;   // its position among the declarations
} ResourceShape;

// A member of a buffer as HLSL declares it, without its arrays. Its fields are words, as they are a decoration's
// values.
typedef struct MemberShape {
    uint32_t element;       // an ElementType
    uint32_t rows, columns; // a vector has no rows, and a scalar no columns either
    uint32_t is_row_major;
    uint32_t dimensions; // how many of the arrays around it are HLSL's, and not a matrix's form in memory
    uint32_t struct_size;
} MemberShape;

enum {
    DECORATION_RESOURCE_SHAPE = DIRECT3D_RESOURCE_FACTS,
    DECORATION_MEMBER_SHAPE,
    DECORATION_BIT_FIELD,        // one for each in the member's word: its first bit, its width and its name
    DECORATION_REORDER_COHERENT, // of a resource that a reordercoherent local or parameter holds
    DECORATION_HEAP,             // of the array that stands for a descriptor heap
    DECORATION_FULL_NAME,        // of a struct in a buffer, if it is in a scope or is a template's
};

// Stands in place of OpImageGather's component, for GatherRaw.
enum { GATHER_RAW = 4 };

// The register and the space of a library's resource that the linker is to place.
#define NO_REGISTER UINT32_MAX

static inline ResourceKind image_kind(SpvDim dimension, bool is_arrayed, bool is_multisampled) {
    switch (dimension) {
    case SpvDim1D: return is_arrayed ? KIND_TEXTURE_1D_ARRAY : KIND_TEXTURE_1D;
    case SpvDim3D: return KIND_TEXTURE_3D;
    case SpvDimCube: return is_arrayed ? KIND_TEXTURE_CUBE_ARRAY : KIND_TEXTURE_CUBE;
    case SpvDimBuffer: return KIND_TYPED_BUFFER;
    case SpvDim2D:
    case SpvDimSubpassData:
        if (is_multisampled)
            return is_arrayed ? KIND_TEXTURE_2D_MS_ARRAY : KIND_TEXTURE_2D_MS;
        return is_arrayed ? KIND_TEXTURE_2D_ARRAY : KIND_TEXTURE_2D;
    default: return KIND_NONE;
    }
}

static inline ElementType element_type(uint32_t bits, bool is_float, bool is_signed) {
    uint32_t rank = bits / 32;
    return is_float ? ELEMENT_FLOAT16 + rank : ELEMENT_INT16 + 2 * rank + !is_signed;
}

static inline ElementType normalized_element(uint32_t bits, bool is_signed) {
    return ELEMENT_SNORM16 + 2 * (bits / 32) + !is_signed;
}

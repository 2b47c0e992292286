// What a DXIL module declares: its resources, entry points and signatures. The numbers are those of DXIL.rst.
#pragma once

#include "base/array.h"
#include "resource_kinds.h"

#include <llvm-c/Core.h>

// The registers of one resource, or of an array of them.
typedef struct Range {
    const char *name;
    ResourceClass class;
    ResourceKind kind;
    uint32_t id, space, first, count;
    uint32_t stride; // of a structured buffer
    bool has_counter;
    LLVMValueRef symbol; // by which a library names it
} Range;

typedef ARRAY(Range) Ranges;

typedef enum Semantic {
    SEMANTIC_ARBITRARY,
    SEMANTIC_VERTEX_ID,
    SEMANTIC_INSTANCE_ID,
    SEMANTIC_POSITION,
    SEMANTIC_LAYER,
    SEMANTIC_VIEWPORT,
    SEMANTIC_CLIP_DISTANCE,
    SEMANTIC_CULL_DISTANCE,
    SEMANTIC_PRIMITIVE_ID = 10,
    SEMANTIC_SAMPLE_INDEX = 12,
    SEMANTIC_IS_FRONT_FACE,
    SEMANTIC_COVERAGE,
    SEMANTIC_TARGET = 16,
    SEMANTIC_DEPTH,
    SEMANTIC_DEPTH_LESS_EQUAL,
    SEMANTIC_DEPTH_GREATER_EQUAL,
    SEMANTIC_TESS_FACTOR = 25,
    SEMANTIC_INSIDE_TESS_FACTOR,
    SEMANTIC_BARYCENTRICS = 28,
    SEMANTIC_SHADING_RATE,
    SEMANTIC_CULL_PRIMITIVE,
} Semantic;

// Elements that a signature gives no register get rows of their own, after Direct3D's.
enum { PACKED_ROWS = 32, SIGNATURE_ROWS = PACKED_ROWS + 8 };

typedef struct Element {
    const char *name;
    LLVMValueRef indices; // of the semantic, one for each row
    Semantic semantic;
    uint32_t row, column, rows, columns;
    uint32_t stream;
    bool is_signed, is_flat, has_perspective;
} Element;

typedef ARRAY(Element) Signature; // by id

typedef enum ShaderKind {
    SHADER_RAY_GENERATION = 7,
    SHADER_INTERSECTION,
    SHADER_ANY_HIT,
    SHADER_CLOSEST_HIT,
    SHADER_MISS,
    SHADER_CALLABLE,
} ShaderKind;

typedef enum Property {
    PROPERTY_GEOMETRY = 1,
    PROPERTY_DOMAIN,
    PROPERTY_HULL,
    PROPERTY_THREADS,
    PROPERTY_SHADER_KIND = 8,
    PROPERTY_MESH,
    PROPERTY_AMPLIFICATION,
    PROPERTY_WAVE_SIZE,
    PROPERTY_WAVE_SIZE_RANGE = 23,
} Property;

typedef struct Entry {
    LLVMValueRef function;
    Signature inputs, outputs;
    Signature shared; // what a whole patch or primitive has
    LLVMValueRef properties;
} Entry;

typedef ARRAY(Entry) Entries;

// Each of these takes NULL, and gives NULL or 0 for what is absent.
LLVMValueRef node_operand(LLVMValueRef node, uint32_t index);
uint32_t node_number(LLVMValueRef node, uint32_t index);
LLVMValueRef entry_property(const Entry *entry, Property property);
uint32_t llvm_constant_number(LLVMValueRef constant);

uint32_t metadata_model_minor(LLVMModuleRef module);
// The names come from `named`, a module with the same resources.
Ranges metadata_ranges(Arena *arena, LLVMModuleRef module, LLVMModuleRef named);
Entries metadata_entries(Arena *arena, LLVMModuleRef module);
const Element *signature_find(Signature signature, Semantic semantic);

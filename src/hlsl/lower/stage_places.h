// Stage variables, as code reads and writes them. Each parameter of an entry point is a tree of StageNodes, with one
// variable at each leaf; hlsl/stage declares them.
#pragma once

#include "hlsl/lower/operation.h"

typedef struct Semantic {
    const char *text; // as it is written
    const char *name; // without its index
    uint32_t index;
} Semantic;

typedef struct StageNode {
    Type *type;                  // for one vertex
    struct StageNode **children; // of a struct or an array of structs; NULL at a leaf
    uint32_t vertex_count;       // 0 unless there is one value for each vertex or primitive
    uint32_t stream;
    bool is_output;
    // The rest is for leaves.
    const Declared *declared;
    const char *name;
    Semantic semantic;
    Id variable;
    Type *stored;        // for one vertex
    SpvBuiltIn built_in; // or SpvBuiltInMax
    bool is_spread;      // its scalars are elements of an array, from `first_element` on
    uint32_t first_element;
} StageNode;

// stage_places.c. A `vertex` of 0 stands for all of them.

Id stage_read(Lowerer *lowerer, const StageNode *node, Id vertex);
void stage_write(Lowerer *lowerer, const StageNode *node, Id vertex, Id value);
// Where the function itself can read or write the values.
Place stage_place(Lowerer *lowerer, const StageNode *node, Type *type);
// For PLACE_STAGE.
Place stage_element(Lowerer *lowerer, Place place, Id index, Type *element);
Place stage_member(Lowerer *lowerer, Place place, const Field *field);

// stage_intrinsics.c

// It stands among the GLSL.std.450 interpolations. For Vulkan it becomes a load, once the input is resolved.
enum { INTERPOLATE_AT_VERTEX = DIRECT3D_PURE + DX_ATTRIBUTE_AT_VERTEX };

Id lower_interpolation(const Operation *operation);
void stream_append(Lowerer *lowerer, const Place *stream, Id vertex);
void stream_restart(Lowerer *lowerer, const Place *stream);
void lower_mesh_dispatch(const Operation *operation);

// factors.c

void lower_tessellation_factors(const Operation *operation);

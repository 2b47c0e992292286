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
    struct StageNode **children; // one for each stored member or element; NULL at a leaf
    uint32_t vertex_count;       // 0 unless there is one value for each vertex or primitive
    uint32_t stream;
    bool is_output, is_read_back; // is_read_back: a hull shader's patch function may read this output
    // For a computed index into an array of structs among a mesh shader's outputs: the places that `selector` chooses
    // from.
    const Place *choices;
    uint32_t choice_count;
    Id selector;
    // The rest is for leaves.
    const Declared *declared;
    const char *name;
    Semantic semantic;
    Id variable;
    Type *stored;        // for one vertex
    SpvBuiltIn built_in; // or SpvBuiltInMax
    bool is_spread;      // its scalars are elements of an array, from `first_element` on
    uint32_t first_element;
    uint32_t row_count; // on the first leaf of a packed array or matrix: the number of leaves that it is split into
    bool is_flattened;  // it is spread over an array that has the scalars of all vertices, one after another
    bool is_precise, is_inverted; // is_inverted: its Y is negated as it is written
} StageNode;

// stage_places.c. A `vertex` of 0 stands for all of them.

Id stage_read(Lowerer *lowerer, const StageNode *node, Id vertex);
void stage_write(Lowerer *lowerer, const StageNode *node, Id vertex, Id value);
// The place through which the function reads or writes the stage variables directly, without a copy.
Place stage_place(Lowerer *lowerer, const StageNode *node, Type *type);
// Indexes a PLACE_STAGE.
Place stage_element(Lowerer *lowerer, Place place, Id index, Type *element);
Place stage_member(Lowerer *lowerer, Place place, const Field *field);
// Writes some components, and reads none. If the part has a `row`, that is the index of the one component.
void stage_write_part(Lowerer *lowerer, Place part, Id value);
// Bit-fields share a child.
uint32_t stage_child_count(const Type *type);

// stage_intrinsics.c

// A pseudo-instruction, emitted like the GLSL.std.450 interpolations. For Vulkan it becomes a load, once the input is
// resolved.
enum { INTERPOLATE_AT_VERTEX = DIRECT3D_PURE + DX_ATTRIBUTE_AT_VERTEX };

Id lower_interpolation(const Operation *operation);
void stream_append(Lowerer *lowerer, const Place *stream, Id vertex);
void stream_restart(Lowerer *lowerer, const Place *stream);
void lower_mesh_dispatch(const Operation *operation);

// factors.c

void lower_tessellation_factors(const Operation *operation);

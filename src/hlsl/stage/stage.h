// The variables through which a stage meets its neighbours. Each parameter of an entry point becomes a tree of
// StageNodes, with one variable at each leaf.
#pragma once

#include "hlsl/lower/lower.h"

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

typedef ARRAY(StageNode *) StageNodes;

// The stage variables of one entry point.
typedef struct Interface {
    Lowerer *lowerer;
    KilnStage stage;
    StageNodes leaves;
    uint32_t node_count;
    uint32_t element_count; // of Direct3D's signatures
    bool is_in_patch_function;
} Interface;

typedef enum Rate { RATE_VERTEX, RATE_PATCH, RATE_PRIMITIVE } Rate;

// Where a parameter's values come from or go to.
typedef struct Port {
    bool is_output;
    Rate rate;
    uint32_t vertex_count, stream;
} Port;

// signatures.c

StageNode *declare_stage_variables(Interface *interface, const Declared *declared, Type *type, Port port);
// The leaf for a built-in that has no semantic.
StageNode *declare_built_in(Interface *interface, SpvBuiltIn built_in, Type *type, Port port);
// Makes the arrays of clip and cull distances and gives out the locations, once all is declared.
void finish_interface(Interface *interface);
uint32_t locations_taken(const Type *type);

// semantics.c

Semantic parse_semantic(Arena *arena, const char *text);
// Fills in `built_in`, `stored` and `is_spread`, and clears `vertex_count` if the built-in is not per vertex.
void classify_leaf(const Interface *interface, StageNode *leaf, Port port);

// elements.c, for Direct3D

uint32_t rows_taken(const StageNode *leaf);
void describe_element(Interface *interface, const StageNode *leaf, Port port, uint32_t modifiers);
// Whether a hull shader runs for its patch, not for a control point.
Id is_patch_phase(Lowerer *lowerer);
void describe_payload(Lowerer *lowerer, Type *type);

// factors.c

void lower_tessellation_factors(const Operation *operation);

// interpolation.c

Id lower_interpolation(const Operation *operation);
// After the passes, which must then run again.
void resolve_interpolation(Lowerer *lowerer);

// access.c. A `vertex` of 0 stands for all of them.

Id stage_read(Lowerer *lowerer, const StageNode *node, Id vertex);
void stage_write(Lowerer *lowerer, const StageNode *node, Id vertex, Id value);
// Where the function itself can read or write the values.
Place stage_place(Lowerer *lowerer, const StageNode *node, Type *type);
// For PLACE_STAGE.
Place stage_element(Lowerer *lowerer, Place place, Id index, Type *element);
Place stage_member(Lowerer *lowerer, Place place, const Field *field);
void stream_append(Lowerer *lowerer, const Place *stream, Id vertex);
void stream_restart(Lowerer *lowerer, const Place *stream);
void lower_mesh_dispatch(const Operation *operation);

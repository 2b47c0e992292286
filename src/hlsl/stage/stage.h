// Declares the variables through which a stage meets its neighbours.
#pragma once

#include "hlsl/lower/stage_places.h"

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
    bool is_output, is_stream;
    Rate rate;
    uint32_t vertex_count, stream;
} Port;

enum {
    INTERPOLATION =
        MODIFIER_LINEAR | MODIFIER_CENTROID | MODIFIER_NO_INTERPOLATION | MODIFIER_NO_PERSPECTIVE | MODIFIER_SAMPLE,
};

// signatures.c

StageNode *declare_stage_variables(Interface *interface, const Declared *declared, Type *type, Port port);
// The leaf for a value that an attribute implies.
StageNode *declare_implied(Interface *interface, const Declared *declared, const char *semantic, Port port);
// The leaf for a built-in that has no semantic.
StageNode *declare_built_in(Interface *interface, SpvBuiltIn built_in, Type *type, Port port);
void add_built_in_variable(Lowerer *lowerer, StageNode *leaf);
void add_plain_variable(Lowerer *lowerer, StageNode *leaf, Layout layout);
// Gives its variable the name and semantic that reflection shows.
void describe_leaf(Lowerer *lowerer, const StageNode *leaf);

// vulkan_variables.c

void declare_for_vulkan(Interface *interface, StageNode *leaf, Port port, uint32_t modifiers);
// Makes the arrays of clip and cull distances and gives out the locations, once all is declared.
void finish_interface(Interface *interface);

// locations.c, for Vulkan

uint32_t locations_taken(const Type *type);
// Whether values share locations. Each row of an array or a matrix is then a variable of its own.
bool packs_locations(const Interface *interface, bool of_outputs);
void assign_locations(Interface *interface, bool of_outputs);

// semantics.c

typedef struct SystemValue {
    const char *name;
    SpvBuiltIn built_in;
    uint32_t points;       // a mask of the stages' inputs and outputs where the semantic is a built-in
    uint32_t plain_points; // a mask of those where it is an ordinary value
    Scalar scalar;
    uint8_t count;
    bool is_array;
    uint8_t model; // N, if it needs shader model 6.N
} SystemValue;

// It ends with a row that has no name.
extern const SystemValue system_values[];

Semantic parse_semantic(Arena *arena, const char *text);
bool is_system_value(const char *name);
// The built-in that Vulkan has for the semantic at this port, or SpvBuiltInMax.
SpvBuiltIn built_in_named(const Interface *interface, const char *semantic, Port port);
// Fills in `built_in`, `stored` and `is_spread`, and clears `vertex_count` if the built-in is not per vertex.
void classify_leaf(const Interface *interface, StageNode *leaf, Port port);

// direct3d_variables.c

uint32_t rows_taken(const StageNode *leaf);
void declare_for_direct3d(Interface *interface, StageNode *leaf, Port port, uint32_t modifiers);
// Whether a hull shader runs for its patch, not for a control point.
Id is_patch_phase(Lowerer *lowerer);

// interpolation.c

// Traces each attribute evaluation to its input variable. Runs after the passes, which must then run again.
void resolve_interpolation(Lowerer *lowerer);

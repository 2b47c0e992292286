// A draw. Each stage hands its primitives to the next, one at a time. Clip space maps to the target as on Vulkan, so
// that both targets have the same expected values.
#pragma once

#include "dxil/operations.h"

enum { MOST_CONTROL_POINTS = 32 };

// The registers of a signature: a vertex, the constants of a patch or primitive, or a pixel's outputs.
typedef struct Vertex {
    Signature signature;
    Scalar registers[SIGNATURE_ROWS][4];
} Vertex;

typedef struct Primitive {
    const Vertex *vertices[MOST_CONTROL_POINTS];
    uint32_t count, id;
    const Vertex *shared; // may be NULL
    bool is_from_mesh;    // so the next stage finds its inputs by name alone
} Primitive;

typedef struct Invocation {
    const Primitive *input;
    Vertex *output;
    uint32_t index;              // of the control point, or of the geometry shader's instance
    const Primitive *patch;      // in a hull shader: what it puts out
    double location[3];          // in the domain, or on the target
    const struct Raster *raster; // in a pixel shader
    struct Strip *strip;         // in a geometry shader
} Invocation;

// vertices.c
Vertex *vertex_create(Arena *arena, Signature signature); // undefined throughout
Scalar *vertex_component(Vertex *vertex, const Element *element, uint32_t row, uint32_t column);
// The first row of the element with this system value, or NULL.
const Scalar *vertex_system_value(const Vertex *vertex, Semantic semantic);
// What the three arguments of a load from `signature` name in the previous stage's vertex; NULL if it has no such
// thing.
const Scalar *linked_component(Step *step, Signature signature, const Vertex *vertex);
// The same, as the step's result.
void load_linked(Step *step, Signature signature, const Vertex *vertex);
// Carries out any of the stores whose arguments are an element, a row, a column and a value.
void store_to_vertex(Step *step, Vertex *vertex);
// A thread with a fresh output.
Thread *invocation_create(Machine *machine, const Program *program, Invocation invocation);

// draw.c
void draw_vertices(Machine *machine);
void draw_covering_triangle(Machine *machine);
// `stage` is a position in the pipeline.
void send_primitive(Machine *machine, uint32_t stage, const Primitive *primitive);

// Each of these runs the stage at that position, and sends on what it makes.
void run_tessellation(Machine *machine, uint32_t stage, const Primitive *patch);
void run_geometry(Machine *machine, uint32_t stage, const Primitive *primitive);
void run_pixels(Machine *machine, uint32_t stage, const Primitive *primitive);

// meshes.c
void draw_meshes(Machine *machine);

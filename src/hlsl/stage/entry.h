// Entry points, for Vulkan and Direct3D alike.
#pragma once

#include "hlsl/stage/stage.h"

// These are newer than the oldest SPIR-V headers that Kiln builds with.
enum { MODE_REQUIRE_FULL_QUADS = 5089, MODE_MAXIMALLY_RECONVERGES = 6023, CAPABILITY_QUAD_CONTROL = 5087 };

typedef struct Entry {
    Interface interface;
    FunctionDecl *function;
    Id id, payload;
} Entry;

// A parameter has stage variables to read and write around the call, or a place that the function uses itself.
typedef struct Connection {
    StageNode *input, *output;
    Place direct;
} Connection;

// An HLSL function that the entry point calls: the shader itself, or a hull shader's patch function.
typedef struct Callee {
    FunctionDecl *function;
    Port outputs;
    Connection *connections;
    StageNode *result;
    StageNode *input_patch, *output_patch;
    uint32_t stream_count;
    Id returned; // the call's result; after the call, `arguments` holds the out parameters
    Place *arguments;
} Callee;

// entry_points.c

// Adds the entry point that the job names, or all those of a library. Each starts by calling `initializer`.
void lower_entry_points(Lowerer *lowerer, Id initializer);
void lower_entry_point(Lowerer *lowerer, FunctionDecl *function, KilnStage stage, const char *name, Id initializer);
// The stage that a [shader] attribute names.
KilnStage stage_named(Lowerer *lowerer, const Attribute *attribute);
KilnStage stage_of_entry_point(const EntryPoint *entry);
const char *shader_attribute_name(KilnStage stage);

// parameters.c

void connect_callee(Entry *entry, Callee *callee);
// `vertex` is the control point that a hull shader writes, or 0.
void call_callee(Lowerer *lowerer, Callee *callee, Id vertex);

// attribute_rules.c

// Checks the attributes of all functions, whether they are entry points or not.
void check_function_attributes(Lowerer *lowerer);
void check_entry_attributes(Lowerer *lowerer, const FunctionDecl *function, KilnStage stage);
// Fails if the function lacks the attribute. Otherwise later errors point at the attribute.
const Attribute *require_attribute(Lowerer *lowerer, const FunctionDecl *function, const char *name);

// parameter_rules.c

// Checks in all functions that streams are inout, and that a mesh shader's outputs are not read.
void check_stage_parameters(Lowerer *lowerer);
void check_entry_parameter(const Entry *entry, const FunctionDecl *function, uint32_t index);

// hull_shaders.c

void call_hull_shader(Entry *entry, Callee *shader);

// clip_planes.c

// Writes the distances that [clipplanes] asks for. It follows the call of the vertex shader.
void write_clip_planes(Entry *entry, const Callee *shader);

// nv_meshes.c

// Whether to use SPV_NV_mesh_shader, which precedes SPV_EXT_mesh_shader and works on older targets.
bool uses_nv_meshes(const Lowerer *lowerer);
StageNode *declare_nv_indices(Interface *interface, Type *corners, uint32_t count);
// Gives a copy of the payload.
Place read_nv_payload(Lowerer *lowerer, Type *type);
// Replaces the instructions that SPV_NV_mesh_shader lacks with its built-ins. Runs before the passes.
void use_nv_mesh_built_ins(Lowerer *lowerer);
// Changes the execution models and the payload to those of SPV_NV_mesh_shader. Runs after all other changes.
void use_nv_mesh_models(Module *module);

// libraries.c

void lower_library(Lowerer *lowerer, Id initializer);

// ray_shaders.c

static inline bool is_ray_stage(KilnStage stage) {
    return stage >= KILN_STAGE_RAY_GENERATION && stage <= KILN_STAGE_CALLABLE;
}

void check_ray_signature(const Entry *entry);
// Where a ray tracing shader finds its parameter number `index`.
Place ray_parameter_place(const Entry *entry, const Declared *declared, uint32_t index);
// For Direct3D, once the entry point is added: gives it the linker's name, and keeps its parameters.
void link_ray_entry(const Entry *entry);

// execution_modes.c

void add_mode(const Entry *entry, const uint32_t *operands, uint32_t count);
// The number of vertices in each primitive that a mesh shader puts out.
uint32_t mesh_corner_count(const Entry *entry);
// Adds the execution modes that the function's attributes and outputs ask for.
void add_stage_modes(const Entry *entry);
// Adds the execution modes from require_execution_mode to every entry point.
void add_requested_modes(Lowerer *lowerer);

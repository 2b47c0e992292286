// What only Vulkan needs: entry points over stage variables, bindings, and the capabilities of what is left.
#pragma once

#include "hlsl/vulkan/stage.h"

// These are newer than the oldest SPIR-V headers that Kiln builds with.
enum { MODE_REQUIRE_FULL_QUADS = 5089, MODE_MAXIMALLY_RECONVERGES = 6023, CAPABILITY_QUAD_CONTROL = 5087 };

typedef struct Entry {
    Interface interface;
    FunctionDecl *function;
    Id id;
} Entry;

// entry_points.c

// Adds the entry point that the job names, or all those of a library. Each starts by calling `initializer`.
void lower_entry_points(Lowerer *lowerer, Id initializer);

// execution_modes.c

void add_mode(const Entry *entry, const uint32_t *operands, uint32_t count);
const Attribute *require_attribute(const Entry *entry, const char *name);
// Those that the function's attributes and outputs ask for.
void add_stage_modes(const Entry *entry);
// Those that the code asks for, to every entry point.
void add_requested_modes(Lowerer *lowerer);

// portability.c

void check_portability(Lowerer *lowerer);

// The rest runs after the passes.

// execution_modes.c
// For an entry point that works on quads. `derivative` is its first instruction that needs them, if any.
void arrange_quads(Lowerer *lowerer, const EntryPoint *entry, const Instruction *derivative);
void finish_fragment_stage(Lowerer *lowerer, const EntryPoint *entry);
// bindings.c
void assign_bindings(Lowerer *lowerer);
// images.c: applies vk::image_format and vk::combinedImageSampler, and points atomic operations at their images.
// Returns whether it has left anything unused.
bool resolve_images(Lowerer *lowerer);
void retype_variable(Lowerer *lowerer, Id id, Id pointee);
// interpolation.c
void resolve_interpolation(Lowerer *lowerer);
// capabilities.c
void require_capabilities(Lowerer *lowerer);

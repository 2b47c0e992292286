// What only Vulkan needs: bindings, and the capabilities of what is left.
#pragma once

#include "hlsl/stage/entry.h"

// portability.c

void check_portability(Lowerer *lowerer);

// The rest runs after the passes.

// fragments.c
// Adds the execution mode that groups threads into quads. `derivative` is the entry point's first instruction that
// needs quads, or NULL; it is an error if the thread group has none.
void arrange_quads(Lowerer *lowerer, const EntryPoint *entry, const Instruction *derivative);
void finish_fragment_stage(Lowerer *lowerer, const EntryPoint *entry);
// bindings.c
void assign_bindings(Lowerer *lowerer);
// images.c: applies vk::image_format and vk::combinedImageSampler, and points atomic operations at their images.
// Returns whether an image's type changed, which may leave unused code for the passes to remove.
bool resolve_images(Lowerer *lowerer);
// stages.c
void require_fitting_stage(Lowerer *lowerer, KilnStage stage, const Instruction *instruction);
// capabilities.c
bool has_model(const Module *module, SpvExecutionModel first, SpvExecutionModel last);
void require_capabilities(Lowerer *lowerer);

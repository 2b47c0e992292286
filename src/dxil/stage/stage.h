// The one entry point of a shader that is no library: its signatures, its inputs and outputs, and its properties.
#pragma once

#include "dxil/shader.h"

// Declares the entry point, and a hull shader's patch function, and calls lift_routine for each.
void lift_stage(Shader *shader);
// For the Input, Output and TaskPayloadWorkgroupEXT classes, outside of libraries.
LLVMValueRef load_stage_variable(Shader *shader, Pointer pointer);
void store_stage_variable(Shader *shader, Pointer pointer, LLVMValueRef value);
// Interpolation, and the instructions of geometry, mesh and amplification shaders.
LiftFunction lift_stage_instruction;

// The rest is for when the code is final.

void finish_stage(Shader *shader);
// Those that the signatures and execution modes ask for.
uint64_t stage_flags(const Shader *shader);
// dx.entryPoints and dx.viewIdState. `resources` may be NULL.
void add_stage_metadata(Shader *shader, LLVMValueRef resources);

typedef struct StageParts {
    Bytes inputs, outputs, patch_constants, pipeline_state; // ISG1, OSG1, PSG1 if `data` is not NULL, and PSV0
} StageParts;

StageParts stage_parts(Shader *shader);

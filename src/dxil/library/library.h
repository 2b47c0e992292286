// Libraries: ray tracing stages, exported functions and subobjects. Also ray queries, which any stage may use.
#pragma once

#include "dxil/shader.h"

// Declares each entry point and exported function, and calls lift_routine for it.
void lift_library(Shader *shader);
// Comes before a routine's first instruction, in any shader.
void begin_library_routine(Shader *shader);
// For the Input class, in ray tracing stages and exported functions.
LLVMValueRef load_ray_built_in(Shader *shader, Pointer pointer);
// It has first refusal of calls and terminators too.
LiftFunction lift_ray_instruction;

// Comes right after LLVM's passes, in any shader.
void finish_library(Shader *shader);

// The rest is for when the code is final.

// dx.entryPoints, and what else a library has. `resources` may be NULL.
void add_library_metadata(Shader *shader, LLVMValueRef resources);
// Whether a subobject needs ray tracing tier 1.1.
bool has_ray_pipeline_flags(const Shader *shader);
// The RDAT part.
Bytes runtime_data(Shader *shader);

// Libraries: ray tracing stages, exported functions and subobjects. Also ray queries, which any stage may use.
#pragma once

#include "dxil/shader.h"

// Declares each entry point and exported function, and calls lift_routine for it.
void lift_library(Shader *shader);
// Called in the routine's first block, before its first instruction.
void begin_library_routine(Shader *shader);
// For the ray tracing classes, the built-ins of ray tracing stages, and functions' parameters.
LLVMValueRef load_library_variable(Shader *shader, Pointer pointer);
void store_library_variable(Shader *shader, Pointer pointer, LLVMValueRef value);
LiftFunction lift_ray_instruction;

// The rest is for when the code is final.

void finish_library(Shader *shader);
// dx.entryPoints, and what else a library has. `resources` may be NULL.
void add_library_metadata(Shader *shader, LLVMValueRef resources);
// The RDAT part.
Bytes runtime_data(Shader *shader);

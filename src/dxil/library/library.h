// Libraries: ray tracing stages, exported functions and subobjects. Also ray queries, which any stage may use.
#pragma once

#include "dxil/shader.h"

// Declares each entry point and exported function, and calls translate_routine for it.
void translate_library(Shader *shader);
// Receives a library function's arguments and allocates ray queries. Every routine of any shader starts with this.
void begin_library_routine(Shader *shader);
// For the Input class, in ray tracing stages and exported functions.
DxValue *load_ray_built_in(Shader *shader, Pointer pointer);
// Calls are offered to this translator before any other.
Translator translate_ray_instruction;

// Removes the stores that give a parameter what was loaded from it.
void drop_idle_copies(const DxValue *function);

// The rest is for when the code is final.

// Sets the constant flags of each ray query from its uses. This is for any shader, and not only for libraries.
void finish_queries(Shader *shader, const DxValue *function);
void finish_library(Shader *shader);

// dx.entryPoints, and what else a library has. `resources` may be NULL.
void add_library_metadata(Shader *shader, DxValue *resources);
// Whether a subobject needs ray tracing tier 1.1.
bool has_ray_pipeline_flags(const Shader *shader);
// The RDAT part.
Bytes runtime_data(Shader *shader);

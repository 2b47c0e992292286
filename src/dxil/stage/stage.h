// An entry point of any stage but the ray tracing ones: its signatures, its inputs and outputs, and its properties.
// All is about `shader->entry`, and is kept in `shader->stage_state`.
#pragma once

#include "container/container.h"
#include "dxil/shader.h"

// Declares the entry point, and a hull shader's patch function, and calls translate_routine for each.
void translate_stage(Shader *shader);
// Comes before a routine's first instruction: stores the initializers of outputs.
void start_outputs(Shader *shader);
// For the Input, Output and TaskPayloadWorkgroupEXT classes.
DxValue *load_stage_variable(Shader *shader, Pointer pointer);
void store_stage_variable(Shader *shader, Pointer pointer, DxValue *value);
// Of a scalar in the TaskPayloadWorkgroupEXT class.
DxValue *payload_address(Shader *shader, Pointer pointer);
// Interpolation, the instructions of geometry, mesh and amplification shaders, and a hull shader's barriers.
Translator translate_stage_instruction;

// The rest is for when the code is final.

bool is_output_store(DxOperation operation);
void finish_stage(Shader *shader);
// The shader flags that the signatures and execution modes need.
uint64_t stage_flags(const Shader *shader);
// The least, the most and the preferred; 0 where none is given.
const uint32_t *stage_wave_sizes(const Shader *shader);
// The tag and value of the property that holds the flags; empty if there are no flags.
DxValues flags_property(DxModule *dx, uint64_t flags);
// One of dx.entryPoints. `resources` may be NULL. `tags` holds pairs of a tag and its value, for its properties.
DxValue *entry_point_node(Shader *shader, DxValue *resources, DxValues tags);
// dx.entryPoints and dx.viewIdState, outside of libraries.
void add_stage_metadata(Shader *shader, DxValue *resources);
// ISG1, OSG1, PSG1 and PSV0.
void add_stage_parts(const Shader *shader, Container *container);

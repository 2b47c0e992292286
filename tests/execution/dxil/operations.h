// The library of dx.op calls. Each family returns false for an operation that is not its own.
#pragma once

#include "opcodes.h"
#include "step.h"

// operations.c
void execute_operation(Step *step);

bool execute_arithmetic_operation(Step *step);
bool execute_bit_operation(Step *step);
bool execute_wave_operation(Step *step);
bool execute_quad_operation(Step *step);
bool execute_group_operation(Step *step);
bool execute_handle_operation(Step *step);
bool execute_buffer_operation(Step *step);
bool execute_texture_operation(Step *step);
bool execute_sampling_operation(Step *step);
bool execute_stage_operation(Step *step);
bool execute_pixel_operation(Step *step);
bool execute_geometry_operation(Step *step);
bool execute_mesh_operation(Step *step);
bool execute_ray_value_operation(Step *step);
bool execute_ray_query_operation(Step *step);
bool execute_hit_object_operation(Step *step);
bool execute_ray_pipeline_operation(Step *step);

// groups.c
bool waits_for_group(const Instruction *instruction, const Thread *thread);

// quads.c
bool uses_quad(uint32_t operation);
// Of a float argument, along x (axis 0) or y.
double quad_derivative(Step *step, uint32_t index, uint32_t axis, bool is_fine);

// waves.c. The lane of this index; if it is not active, the step's own, and the step is undefined.
const Thread *active_lane(Step *step, uint32_t index);

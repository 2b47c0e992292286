#include "operations.h"

static bool (*const families[])(Step *) = {
    execute_arithmetic_operation,   execute_bit_operation,        execute_handle_operation,
    execute_buffer_operation,       execute_group_operation,      execute_wave_operation,
    execute_quad_operation,         execute_texture_operation,    execute_sampling_operation,
    execute_pixel_operation,        execute_stage_operation,      execute_geometry_operation,
    execute_mesh_operation,         execute_ray_value_operation,  execute_ray_query_operation,
    execute_ray_pipeline_operation, execute_hit_object_operation,
};

void execute_operation(Step *step) {
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (families[i](step))
            return;
    }
    step_is_unknown(step);
}

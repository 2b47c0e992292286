#include "glsl/resource_limits.h"

#include "base/strings.h"

#include <ctype.h>

// clang-format off
#define LIMIT(name) [shaderc_limit_##name] = #name

static const char *const names[] = {
    LIMIT(max_lights), LIMIT(max_clip_planes), LIMIT(max_texture_units), LIMIT(max_texture_coords),
    LIMIT(max_vertex_attribs), LIMIT(max_vertex_uniform_components), LIMIT(max_varying_floats),
    LIMIT(max_vertex_texture_image_units), LIMIT(max_combined_texture_image_units), LIMIT(max_texture_image_units),
    LIMIT(max_fragment_uniform_components), LIMIT(max_draw_buffers), LIMIT(max_vertex_uniform_vectors),
    LIMIT(max_varying_vectors), LIMIT(max_fragment_uniform_vectors), LIMIT(max_vertex_output_vectors),
    LIMIT(max_fragment_input_vectors), LIMIT(min_program_texel_offset), LIMIT(max_program_texel_offset),
    LIMIT(max_clip_distances), LIMIT(max_compute_work_group_count_x), LIMIT(max_compute_work_group_count_y),
    LIMIT(max_compute_work_group_count_z), LIMIT(max_compute_work_group_size_x),
    LIMIT(max_compute_work_group_size_y), LIMIT(max_compute_work_group_size_z),
    LIMIT(max_compute_uniform_components), LIMIT(max_compute_texture_image_units),
    LIMIT(max_compute_image_uniforms), LIMIT(max_compute_atomic_counters),
    LIMIT(max_compute_atomic_counter_buffers), LIMIT(max_varying_components), LIMIT(max_vertex_output_components),
    LIMIT(max_geometry_input_components), LIMIT(max_geometry_output_components),
    LIMIT(max_fragment_input_components), LIMIT(max_image_units),
    LIMIT(max_combined_image_units_and_fragment_outputs), LIMIT(max_combined_shader_output_resources),
    LIMIT(max_image_samples), LIMIT(max_vertex_image_uniforms), LIMIT(max_tess_control_image_uniforms),
    LIMIT(max_tess_evaluation_image_uniforms), LIMIT(max_geometry_image_uniforms),
    LIMIT(max_fragment_image_uniforms), LIMIT(max_combined_image_uniforms), LIMIT(max_geometry_texture_image_units),
    LIMIT(max_geometry_output_vertices), LIMIT(max_geometry_total_output_components),
    LIMIT(max_geometry_uniform_components), LIMIT(max_geometry_varying_components),
    LIMIT(max_tess_control_input_components), LIMIT(max_tess_control_output_components),
    LIMIT(max_tess_control_texture_image_units), LIMIT(max_tess_control_uniform_components),
    LIMIT(max_tess_control_total_output_components), LIMIT(max_tess_evaluation_input_components),
    LIMIT(max_tess_evaluation_output_components), LIMIT(max_tess_evaluation_texture_image_units),
    LIMIT(max_tess_evaluation_uniform_components), LIMIT(max_tess_patch_components), LIMIT(max_patch_vertices),
    LIMIT(max_tess_gen_level), LIMIT(max_viewports), LIMIT(max_vertex_atomic_counters),
    LIMIT(max_tess_control_atomic_counters), LIMIT(max_tess_evaluation_atomic_counters),
    LIMIT(max_geometry_atomic_counters), LIMIT(max_fragment_atomic_counters), LIMIT(max_combined_atomic_counters),
    LIMIT(max_atomic_counter_bindings), LIMIT(max_vertex_atomic_counter_buffers),
    LIMIT(max_tess_control_atomic_counter_buffers), LIMIT(max_tess_evaluation_atomic_counter_buffers),
    LIMIT(max_geometry_atomic_counter_buffers), LIMIT(max_fragment_atomic_counter_buffers),
    LIMIT(max_combined_atomic_counter_buffers), LIMIT(max_atomic_counter_buffer_size),
    LIMIT(max_transform_feedback_buffers), LIMIT(max_transform_feedback_interleaved_components),
    LIMIT(max_cull_distances), LIMIT(max_combined_clip_and_cull_distances), LIMIT(max_samples),
};
// clang-format on

// glslang's files of limits have these too. They say what GLSL ES 1.00 allows, which cannot be compiled to SPIR-V.
static bool is_about_old_es(const char *name) {
    return text_starts_with(name, "general") || text_ends_with(name, "Loops");
}

// "MaxDrawBuffers" is max_draw_buffers.
static bool is_spelling_of(const char *given, const char *name) {
    for (; *name; name++)
        if (*name != '_' && tolower((unsigned char)*given++) != *name)
            return false;
    return !*given;
}

const char *glsl_read_limits(Arena *arena, const char *text, GlslLimits *limits) {
    Strings words = text_split(arena, text, " \t\r\n");
    for (uint32_t i = 0; i < words.count; i += 2) {
        const char *name = words.items[i], *value = i + 1 < words.count ? words.items[i + 1] : "";
        uint32_t limit = 0, size;
        while (limit < COUNT_OF(names) && !(names[limit] && is_spelling_of(name, names[limit])))
            limit++;
        if (limit == COUNT_OF(names) && !is_about_old_es(name))
            return text_format(arena, "a limit that shaderc can set, such as MaxDrawBuffers, in place of '%s'", name);
        if (!text_to_number(value + (*value == '-'), &size) || size > INT32_MAX)
            return text_format(arena, "a number after %s", name);
        if (limit < COUNT_OF(names))
            ARRAY_PUSH(arena, *limits, (GlslLimit){(shaderc_limit)limit, *value == '-' ? -(int)size : (int)size});
    }
    return NULL;
}

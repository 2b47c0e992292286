#include "glsl/newer_extensions.h"

#include "base/strings.h"

#include <glslang/build_info.h>

// Those that came between glslang 12.0 and the version in packaging/libraries/pins.cmake.
static const char newer_extensions[] =
    "GL_ARB_cull_distance GL_EXT_control_flow_attributes2 GL_EXT_draw_instanced GL_EXT_expect_assume "
    "GL_EXT_integer_dot_product GL_EXT_maximal_reconvergence GL_EXT_nontemporal_keyword "
    "GL_EXT_ray_tracing_position_fetch GL_EXT_shader_quad_control GL_EXT_shader_tile_image "
    "GL_EXT_spec_constant_composites GL_EXT_texture_array GL_EXT_texture_offset_non_const GL_EXT_texture_shadow_lod "
    "GL_KHR_cooperative_matrix GL_KHR_shader_subgroup_rotate GL_NV_cluster_acceleration_structure "
    "GL_NV_cooperative_matrix2 GL_NV_cooperative_vector GL_NV_displacement_micromap GL_NV_linear_swept_spheres "
    "GL_NV_shader_atomic_fp16_vector GL_QCOM_image_processing GL_QCOM_image_processing2";

void note_newer_extension(const char *messages, const char *path, Diagnostics *diagnostics) {
    static const char refusal[] = "extension not supported: ";
    for (const char *at = messages; (at = strstr(at, refusal));) {
        at += strlen(refusal);
        const char *name = text_trim(diagnostics->arena, (Bytes){at, strcspn(at, "\n")});
        if (*name && text_has_word(newer_extensions, name)) {
            diagnose(diagnostics, KILN_SEVERITY_NOTE, (KilnLocation){.file = path},
                     "%s needs a newer glslang than this Kiln's %d.%d; " NEWER_LIBRARIES_ADVICE, name,
                     GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR);
            return;
        }
    }
}

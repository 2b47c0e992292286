#include "cli/glslang_settings.h"

#include "compile/disk.h"

Settings glslang_defaults(Arena *arena, bool is_hlsl) {
    Settings settings = {0};
    ARRAY_PUSH(arena, settings, compile_setting("target", "vulkan1.0"));
    ARRAY_PUSH(arena, settings, compile_setting("language", is_hlsl ? "hlsl" : "glsl"));
    ARRAY_PUSH(arena, settings, compile_setting("checked_bindings", "off"));
    ARRAY_PUSH(arena, settings, compile_setting("debug_variables", "off"));
    return settings;
}

Setting glslang_define(Arena *arena, const char *define) {
    return compile_setting("define", strchr(define, '=') ? define : text_format(arena, "%s=", define));
}

KilnStage glslang_stage(const char *extension) {
    KilnStage stage = stage_from_name(extension);
    return stage && stage != KILN_STAGE_LIBRARY && text_equal(extension, stage_names(stage)->extension)
               ? stage
               : KILN_STAGE_UNKNOWN;
}

const char *add_limits_from_file(CommandFiles *files, const char *path, Settings *settings) {
    Arena *arena = files->uses.arena;
    Bytes text;
    note_input(files, path);
    const char *error = read_text_through(arena, disk_and_pipe_reader(), path, &text);
    if (error)
        return text_format(arena, "cannot read the limits in '%s': %s", path, error);
    ARRAY_PUSH(arena, *settings, compile_setting("glsl_limit", text.data));
    error = glsl_read_limits(arena, text.data, &(GlslLimits){0});
    return error ? text_format(arena, "%s: expected %s", path, error) : NULL;
}

const char *find_setting_not_for_hlsl(Settings settings) {
    if (settings_find(settings, "auto_combined_samplers"))
        return "not supported for HLSL: turning textures into combined samplers; use [[vk::combinedImageSampler]]";
    if (settings_find(settings, "binding_base") && !settings_find(settings, "hlsl_io_mapping"))
        return "not supported for HLSL: binding bases by the type of descriptor; with -fhlsl-iomap or --hlsl-iomap "
               "they "
               "go by the class of register";
    return NULL;
}

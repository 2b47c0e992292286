#include "compile/cross_jobs.h"

#include "compile/reflections.h"

bool is_cross_compiled(const CompileOptions *options) {
    return options->emit == EMIT_BINARY &&
           (options->target->family == TARGET_MSL || options->target->family == TARGET_ESSL);
}

// SPIRV-Cross writes some things that OpenGL ES does not have, without a word. shaderc reads nothing older than 310.
static bool glslang_accepts(Compilation *compilation, Bytes text, KilnStage stage) {
    Arena *arena = compilation->arena;
    GlslOptions options = {.version = compilation->options->cross.essl_version == ESSL_300 ? "310es" : NULL,
                           .auto_bind_uniforms = true,
                           .auto_map_locations = true};
    InputFile source = {.path = "essl", .text = text, .in_memory = true};
    IncludeResolver resolver = {.arena = arena};
    ARRAY_PUSH(arena, resolver.inputs.files, &source);
    GlslJob job = {&options, &source, .stage = stage, .opengl = true, .spirv_version = 0x10000};
    Diagnostics heard = {.arena = arena};
    if (glsl_compile(&compilation->session->glsl, &job, &resolver, &heard).data)
        return true;
    KilnDiagnostic first = {.message = "no reason given"};
    for (uint32_t i = heard.list.count; i-- > 0;)
        first = heard.list.items[i].severity >= KILN_SEVERITY_ERROR ? heard.list.items[i] : first;
    diagnose(&compilation->diagnostics, KILN_SEVERITY_UNSUPPORTED,
             (KilnLocation){.file = compilation->options->source, .source_line = first.location.source_line},
             "in ESSL: %s", first.message);
    return false;
}

Bytes cross_compile_module(Compilation *compilation, Bytes binary, Translation translation) {
    const CompileOptions *options = compilation->options;
    CrossJob job = {&options->cross, options->target->family == TARGET_MSL, options->source, binary,
                    reflect_translation(compilation, translation)};
    if (!job.reflection)
        return (Bytes){0};
    if (job.reflection->entry_points.count > 1 && !text_equal(job.reflection->entry.name, options->entry)) {
        compilation_fail(compilation, "the module has no entry point '%s'", options->entry);
        return (Bytes){0};
    }
    Bytes text = cross_compile(&job, &compilation->diagnostics);
    if (text.data && !job.is_metal && options->validate &&
        !glslang_accepts(compilation, text, job.reflection->entry.stage))
        return (Bytes){0};
    if (text.data && compilation->wants_reflection)
        write_reflection(compilation, job.reflection);
    return text;
}

#include "compile/cross_jobs.h"

#include "compile/reflections.h"
#include "spirv/strip.h"

bool is_cross_compiled(const CompileOptions *options) {
    return options->emit == EMIT_BINARY &&
           (options->target->family == TARGET_MSL || options->target->family == TARGET_ESSL);
}

Bytes cross_compile_module(Compilation *compilation, Bytes binary, Translation translation) {
    const CompileOptions *options = compilation->options;
    // SPIRV-Cross has no use for debug instructions, and fails at those of OpenCL's set.
    CrossJob job = {.options = &options->cross,
                    .is_metal = options->target->family == TARGET_MSL,
                    .path = options->source,
                    .binary = spirv_without_debug_instructions(compilation->arena, binary),
                    .reflection = reflect_translation(compilation, translation),
                    .checker = options->validate ? &compilation->session->glsl : NULL};
    if (!job.reflection)
        return (Bytes){0};
    if (job.reflection->entry_points.count > 1 && !text_equal(job.reflection->entry.name, options->entry)) {
        compilation_fail(compilation, "the module has no entry point '%s' [missing-entry-point]", options->entry);
        return (Bytes){0};
    }
    job.module = job.reflection->module;
    Bytes text = cross_compile(&job, &compilation->diagnostics);
    if (text.data && compilation->wants_reflection)
        write_reflection(compilation, job.reflection);
    return text;
}

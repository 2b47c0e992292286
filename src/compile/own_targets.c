#include "compile/own_targets.h"

#include "compile/external/command.h"
#include "compile/external/external.h"
#include "compile/reflections.h"

void reflect_unread_output(Compilation *compilation) {
    Reflection reflection = {.entry = {compilation->options->entry, invocation_of(compilation).stage},
                             .workgroup_constants = {REFLECTED_NONE, REFLECTED_NONE, REFLECTED_NONE}};
    if (compilation->wants_reflection)
        write_reflection(compilation, &reflection);
}

Compilation next_target_job(const Compilation *compilation, uint32_t index, Bytes input) {
    Arena *arena = compilation->arena;
    const CompileOptions *given = compilation->options;
    Target *target = arena_copy(arena, given->next_targets.items[index], sizeof *target);
    target->input = index ? given->next_targets.items[index - 1] : given->target;
    CompileOptions options = {.source = given->source,
                              .stage = invocation_of(compilation).stage,
                              .entry = given->entry,
                              .target = target,
                              .include_folders = given->include_folders,
                              .compiler = target->command,
                              .warnings = given->warnings,
                              .hlsl.shader_model = given->hlsl.shader_model};
    Compilation job = compilation_create(arena, compilation->session, arena_copy(arena, &options, sizeof options));
    job.content = input;
    return job;
}

void run_next_targets(Compilation *compilation) {
    Arena *arena = compilation->arena;
    Inputs *inputs = &compilation->inputs;
    for (uint32_t i = 0; i < compilation->options->next_targets.count && compilation->output.data; i++) {
        Compilation job = next_target_job(compilation, i, compilation->output);
        job.diagnostics = compilation->diagnostics;
        compilation->output = external_compile(&job).binary;
        compilation->diagnostics = job.diagnostics;
        FOR_EACH(InputFile *, file, job.inputs.files)
            ARRAY_PUSH(arena, inputs->files, *file);
    }
}

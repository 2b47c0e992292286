#include "lsp/jobs.h"

#include "bundle/reflection_encode.h"
#include "compile/compile.h"
#include "compile/warning_policy.h"

// Each edit leaves its text in the cache, until that is emptied.
enum { MOST_CACHED_BYTES = 20 << 20 };

static bool is_for_editor(Setting setting) {
    const char *key = setting.option->key;
    if (text_equal(key, "target"))
        return target_find(setting.value) && target_find(setting.value)->family != TARGET_LLVM;
    if (text_equal(key, "optimize")) // spirv-opt has nothing to say of the source
        return text_equal(setting.value, "none");
    return !flag_is_among(key, "compiler* own_target next_target optimizer_passes emit");
}

Settings editor_settings(Arena *arena, const Job *job) {
    Settings all = job_settings(arena, job), kept = {0};
    FOR_EACH(const Setting, setting, all)
        if (is_for_editor(*setting))
            ARRAY_PUSH(arena, kept, *setting);
    if (job->group->language == KILN_LANGUAGE_HLSL)
        ARRAY_PUSH(arena, kept, compile_setting("ignore_line_directives", "on"));
    return kept;
}

Compilation *editor_compilation(Arena *arena, Session *session, const char *source, Settings settings) {
    CompileOptions *options = NEW(arena, CompileOptions);
    if (compile_options_from(arena, source, settings, options) || runs_other_programs(options) ||
        !is_preprocessed_language(options->language))
        return NULL;
    source_cache_trim_above(session->sources, MOST_CACHED_BYTES);
    Compilation compilation = compilation_create(arena, session, options);
    return arena_copy(arena, &compilation, sizeof compilation);
}

Compilation *start_job(Editor *editor, OpenProject *project, uint32_t job) {
    const Job *planned = &project->plan.jobs.items[job];
    editor->analyzed = NULL;
    arena_reset(&editor->job_arena);
    project_enter(editor, project);
    return editor_compilation(&editor->job_arena, &editor->session, planned->source,
                              editor_settings(&editor->job_arena, planned));
}

// Files that are missing count only after an error, since most are the misses of a search that went on.
Strings paths_read(const Compilation *compilation) {
    Strings paths = {0};
    FOR_EACH(InputFile *const, file, compilation->inputs.files)
        ARRAY_PUSH(compilation->arena, paths, (*file)->path);
    if (!compilation->preprocessed.succeeded)
        strings_append(compilation->arena, &paths, compilation->inputs.missing);
    return paths;
}

// A build stops after the preprocessor's errors, and the checker's would only follow from them.
static void keep_preprocessor_messages(Compilation *compilation) {
    Compilation again = compilation_create(compilation->arena, compilation->session, compilation->options);
    compilation_preprocess(&again, false);
    compilation->diagnostics = again.diagnostics;
}

CheckedJob check_job(Editor *editor, OpenProject *project, uint32_t job, JobDepth depth) {
    Compilation *compilation = start_job(editor, project, job);
    CheckedJob checked = {.compilation = compilation};
    if (!compilation)
        return checked;
    compilation->wants_mentions = true;
    if (depth == DEPTH_DIRECTIVES) {
        compilation_scan(compilation);
    } else if (compilation->options->language == KILN_LANGUAGE_GLSL) {
        compilation_preprocess(compilation, false);
    } else {
        checked.program = compilation_check(compilation);
        if (checked.program && !compilation->preprocessed.succeeded)
            keep_preprocessor_messages(compilation);
        apply_warning_policy(&compilation->diagnostics, compilation->options);
    }
    if (compilation->preprocessed.is_past_limit) // each request would go through millions
        compilation->preprocessed.outline.macros.count = 0;
    Strings paths = paths_read(compilation);
    FOR_EACH(const char *, path, paths)
        project_note_reading(project, job, *path);
    return checked;
}

void scan_run(Editor *editor, OpenProject *project, JobRun *run) {
    for (uint32_t job = run->first; job < run->end && !run->is_scanned; job++)
        if (is_sampled(run, job))
            check_job(editor, project, job, DEPTH_DIRECTIVES);
    run->is_scanned = true;
}

bool job_reads(OpenProject *project, const Compilation *compilation, const KnownFile *file) {
    FOR_EACH(InputFile *const, input, compilation->inputs.files)
        if (project_file(project, (*input)->path) == file)
            return true;
    return false;
}

JobReport compile_job(Compilation *compilation) {
    JobReport report = {0};
    if (compilation_run(compilation) && compilation->reflection.data) {
        report.reflection =
            reflection_encode(compilation->arena, text_from_bytes(compilation->arena, compilation->reflection)).bytes;
        report.container = is_dxil(compilation->options) ? compilation->output : (Bytes){0};
    }
    report.diagnostics = compilation->diagnostics;
    return report;
}

void put_job_report(Buffer *record, const JobReport *report) {
    put_diagnostics(record, &report->diagnostics);
    put_bytes(record, report->reflection);
    put_bytes(record, report->container);
}

JobReport take_job_report(Arena *arena, Bytes record) {
    RecordReader reader = {.rest = record};
    JobReport report = {.diagnostics.arena = arena};
    take_diagnostics(&reader, &report.diagnostics);
    report.reflection = take_bytes(&reader);
    report.container = take_bytes(&reader);
    return report;
}

void keep_messages(OpenProject *project, uint32_t job, Progress progress, Diagnostics diagnostics) {
    Buffer record = {.arena = diagnostics.arena};
    put_job_report(&record, &(JobReport){.diagnostics = diagnostics});
    project_set_result(project, job, progress, buffer_bytes(&record));
}

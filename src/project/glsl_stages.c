#include "project/glsl_stages.h"

#include "base/files.h"
#include "base/path.h"
#include "base/stages.h"

StageFinder stage_finder_create(Arena *arena, PlanInputs *inputs, const PragmaMemory *memory) {
    return (StageFinder){.arena = arena, .inputs = inputs, .memory = memory, .known_inputs.arena = arena};
}

static void add_input(StageFinder *finder, const char *path) {
    MapEntry *entry = map_entry(&finder->known_inputs, bytes_of(path));
    if (!entry->value)
        plan_inputs_add(finder->arena, finder->inputs, entry->key);
    entry->value = finder;
}

static void add_inputs(StageFinder *finder, const Inputs *inputs) {
    FOR_EACH(InputFile *, file, inputs->files)
        add_input(finder, (*file)->path);
    FOR_EACH(const char *, path, inputs->missing)
        add_input(finder, *path);
    FOR_EACH(const char *, query, inputs->queries)
        add_input(finder, *query);
}

static KilnStage ask_glslang(StageFinder *finder, CompileOptions options) {
    Arena *arena = &finder->scratch;
    options.emit = EMIT_PREPROCESSED;
    options.compiler = NULL;
    options.next_targets.count = 0;
    options.entry = "main";
    options.warnings = WARNINGS_HIDDEN;
    Compilation compilation = compilation_create(arena, &finder->session, &options);
    bool succeeded = compilation_run(&compilation);
    add_inputs(finder, &compilation.inputs);
    return succeeded ? stage_from_preprocessed(arena, compilation.output) : KILN_STAGE_UNKNOWN;
}

// `content` stands for the start of the source, unless its `data` is NULL.
static FoundStage scan(StageFinder *finder, const Job *job, ShaderOptions of_shader, Bytes content) {
    Arena *arena = &finder->scratch;
    if (!finder->session.sources)
        session_start(&finder->session, disk_reader());
    CompileOptions options;
    compile_options_from(arena, job->source, job_settings(arena, job), &options);
    Compilation compilation = compilation_create(arena, &finder->session, &options);
    compilation.content = content;
    compilation_scan(&compilation);
    const Preprocessed *result = &compilation.preprocessed;
    add_inputs(finder, &compilation.inputs);
    FoundStage found = {.stage = result->shader_stage ? stage_from_name(result->shader_stage) : KILN_STAGE_UNKNOWN};
    if (!found.stage && result->uncertain && !content.data)
        found.stage = ask_glslang(finder, options);
    for (uint32_t i = 0; i < options.defines.count; i++) {
        const char *define = options.defines.items[i];
        const char *name = text_from_bytes(arena, (Bytes){define, strcspn(define, "=")});
        found.depends_on_options |= result->consulted[i] && shader_option_named(of_shader, name);
    }
    FOR_EACH(const MacroTest, test, result->tests)
        found.depends_on_options |= shader_option_named(of_shader, test->name) != NULL;
    found.depends_on_options |= result->uncertain && of_shader.count;
    return found;
}

// A source like sky.frag is no input of the plan unless it has a pragma, or each save would wait for a new plan.
static bool extension_decides(StageFinder *finder, const char *path, KilnStage named) {
    const PragmaMemory *memory = finder->memory;
    if (!named || !strstr(path_name(path), text_format(&finder->scratch, ".%s", stage_names(named)->extension)))
        return false;
    Bytes content;
    if ((memory && memory->lacks_pragma(memory->context, path)) ||
        file_read(&finder->scratch, path, SOURCE_SIZE_LIMIT, &content) != 0)
        return true;
    if (strstr(content.data, "shader_stage") || strlen(content.data) < content.size) // UTF-16 has NULs
        return false;
    if (memory)
        memory->note_lack(memory->context, path, hash_bytes(content));
    return true;
}

FoundStage find_glsl_stage(StageFinder *finder, const Job *job, ShaderOptions options) {
    Arena *scratch = &finder->scratch;
    arena_reset(scratch);
    KilnStage named = stage_from_path(job->source);
    if (extension_decides(finder, job->source, named))
        return (FoundStage){.stage = named};
    add_input(finder, job->source);
    Bytes text = bytes_of("");
    read_text_file(scratch, job->source, &text);
    const char *pragma = strstr(text.data, "shader_stage");
    if (!pragma && named)
        return (FoundStage){.stage = named};
    // The pragma is usually near the top, and then the headers after it need not be read.
    size_t size = pragma ? (size_t)(pragma - text.data) + strcspn(pragma, "\n") : 0;
    FoundStage found = scan(finder, job, options, bytes_of(text_from_bytes(scratch, (Bytes){text.data, size})));
    if (!found.stage)
        found = scan(finder, job, options, (Bytes){0});
    if (!found.stage) // the source may have an error, which its job will report
        found.stage = named ? named : stage_from_pragma(scratch, text.data);
    return found;
}

void stage_finder_end(StageFinder *finder) {
    if (finder->session.sources)
        session_end(&finder->session);
    arena_free(&finder->scratch);
}

// The public interface. A compiler is a pool of sessions, and each call borrows one.
#include "base/stages.h"
#include "compile/compile.h"
#include "compile/flag_order.h"
#include "compile/session_pool.h"
#include "platform/out_of_memory.h"

#include <kiln/kiln.h>
#include <stdlib.h>

struct KilnCompiler {
    KilnFiles files;
    SessionPool sessions;
};

typedef struct OwnedResult {
    KilnResult result;
    Arena arena; // holds this struct too
} OwnedResult;

typedef struct CallersFile {
    Arena *arena;
    Bytes content;
} CallersFile;

static void copy_callers_file(void *context) {
    CallersFile *file = context;
    file->content.data = text_from_bytes(file->arena, file->content);
}

static ReadStatus read_from_caller(void *context, Arena *arena, const char *path, Bytes *content) {
    const KilnFiles *files = context;
    const void *data = NULL;
    size_t size = 0;
    if (!files->read(files->user, path, &data, &size))
        return READ_MISSING;
    CallersFile file = {arena, {data, size}};
    bool is_copied = platform_catch_out_of_memory(copy_callers_file, &file);
    if (files->release)
        files->release(files->user, data);
    if (!is_copied)
        platform_out_of_memory();
    *content = file.content;
    return READ_DONE;
}

KilnCompiler *kiln_compiler_create(const KilnFiles *files) {
    KilnCompiler *compiler = calloc(1, sizeof *compiler);
    if (compiler && files)
        compiler->files = *files;
    return compiler;
}

void kiln_compiler_destroy(KilnCompiler *compiler) {
    if (compiler)
        session_pool_empty(&compiler->sessions);
    free(compiler);
}

static void add_settings(Arena *arena, Settings *settings, const char *key, const char *const *values) {
    for (; values && *values; values++)
        ARRAY_PUSH(arena, *settings, compile_setting(key, *values));
}

static const char *choice_name(Arena *arena, const char *key, unsigned index) {
    Strings names = text_split(arena, compile_setting(key, NULL).option->values, "|");
    return index < names.count ? names.items[index] : text_format(arena, "%u", index);
}

static const char *read_job(Arena *arena, const KilnJob *job, CompileOptions *options) {
    if (!job->path)
        return "the job has no path";
    if ((unsigned)job->stage >= KILN_STAGE_COUNT)
        return "the job's stage is none of KilnStage's";
    const char *const single[][2] = {
        {"language", choice_name(arena, "language", job->language)},
        {"stage", job->stage ? stage_names(job->stage)->name : NULL},
        {"entry", job->entry},
        {"target", job->target},
        {"optimize", choice_name(arena, "optimize", job->optimize)},
        {"debug_info", choice_name(arena, "debug_info", job->debug_info)},
    };
    Settings settings = {0};
    for (size_t i = 0; i < COUNT_OF(single); i++)
        if (single[i][1])
            ARRAY_PUSH(arena, settings, compile_setting(single[i][0], single[i][1]));
    add_settings(arena, &settings, "define", job->defines);
    add_settings(arena, &settings, "include", job->include_folders);
    Strings words = {0};
    for (const char *const *flag = job->flags; flag && *flag; flag++)
        ARRAY_PUSH(arena, words, *flag);
    Arguments flags = arguments_parse(arena, words, SYNTAX_ANY, compile_options, NULL);
    if (flags.error || flags.operands.count)
        return flags.error ? flags.error : text_format(arena, "'%s' is not a flag", flags.operands.items[0]);
    settings_append(arena, &settings, settings_in_effect(arena, flags.settings[0]));
    return compile_options_from(arena, job->path, settings, options);
}

// The job's own arena is large and points into the session, so the result is a copy.
static KilnResult *copy_result(Arena *arena, const Compilation *compilation, bool succeeded) {
    OwnedResult *owned = NEW(arena, OwnedResult);
    Diagnostics diagnostics = {.arena = arena};
    FOR_EACH(KilnDiagnostic, diagnostic, compilation->diagnostics.list)
        diagnose(&diagnostics, diagnostic->severity, diagnostic->location, "%s", diagnostic->message);
    Strings files = {0};
    FOR_EACH(InputFile *, file, compilation->inputs.files)
        if (!(*file)->in_memory || !(*file)->index) // a header that Kiln has built in is no file
            ARRAY_PUSH(arena, files, text_copy(arena, (*file)->path));
    owned->result = (KilnResult){.succeeded = succeeded,
                                 .code = succeeded ? text_from_bytes(arena, compilation->output) : NULL,
                                 .code_size = succeeded ? compilation->output.size : 0,
                                 .reflection = succeeded ? text_from_bytes(arena, compilation->reflection) : NULL,
                                 .diagnostics = diagnostics.list.items,
                                 .diagnostic_count = diagnostics.list.count,
                                 .messages = diagnostics_text(arena, &diagnostics, "."),
                                 .files = files.items,
                                 .file_count = files.count};
    owned->arena = *arena;
    return &owned->result;
}

// Returning it takes no memory.
static const KilnResult out_of_memory = {
    .diagnostics = &(const KilnDiagnostic){.severity = KILN_SEVERITY_ERROR, .message = "out of memory"},
    .diagnostic_count = 1,
    .messages = "kiln: error: out of memory\n"};

typedef struct LibraryCall {
    const KilnJob *job;
    Arena result_arena;
    KilnResult *result;
} LibraryCall;

static void compile_job(void *context, Session *session, Arena *arena) {
    LibraryCall *call = context;
    CompileOptions options = {0};
    Compilation compilation = compilation_create(arena, session, &options);
    compilation.content = (Bytes){call->job->content, call->job->content_size};
    compilation.wants_reflection = true;
    const char *error = read_job(arena, call->job, &options);
    if (error)
        diagnose(&compilation.diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){0}, "%s", error);
    bool succeeded = !error && compilation_run(&compilation);
    call->result = copy_result(&call->result_arena, &compilation, succeeded);
}

KilnResult *kiln_compile(KilnCompiler *compiler, const KilnJob *job) {
    if (!compiler)
        return (KilnResult *)&out_of_memory;
    SourceReader reader =
        compiler->files.read ? (SourceReader){&compiler->files, .read = read_from_caller} : disk_and_pipe_reader();
    LibraryCall call = {.job = job};
    if (session_pool_run(&compiler->sessions, reader, compile_job, &call))
        return call.result;
    arena_free(&call.result_arena);
    return (KilnResult *)&out_of_memory;
}

void kiln_result_destroy(KilnResult *result) {
    if (!result || result == &out_of_memory)
        return;
    Arena arena = ((OwnedResult *)result)->arena;
    arena_free(&arena);
}

const char *kiln_version(void) {
    return KILN_VERSION;
}

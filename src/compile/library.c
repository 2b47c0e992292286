// The public interface. A compiler is a pool of sessions, and each call borrows one.
#include "base/stages.h"
#include "compile/compile.h"
#include "compile/flag_order.h"

#include <kiln/kiln.h>
#include <uv.h>

typedef struct PooledSession {
    struct PooledSession *next;
    Session session;
} PooledSession;

struct KilnCompiler {
    Arena arena; // holds this struct too
    KilnFiles files;
    uv_mutex_t mutex; // guards `arena` and `idle`
    PooledSession *idle;
};

typedef struct OwnedResult {
    KilnResult result;
    Arena arena; // holds this struct too
} OwnedResult;

static ReadStatus read_from_caller(void *context, Arena *arena, const char *path, Bytes *content) {
    const KilnFiles *files = context;
    const void *data = NULL;
    size_t size = 0;
    if (!files->read(files->user, path, &data, &size))
        return READ_MISSING;
    *content = (Bytes){text_from_bytes(arena, (Bytes){data, size}), size};
    if (files->release)
        files->release(files->user, data);
    return READ_DONE;
}

KilnCompiler *kiln_compiler_create(const KilnFiles *files) {
    Arena arena = {0};
    KilnCompiler *compiler = NEW(&arena, KilnCompiler);
    compiler->arena = arena;
    if (files)
        compiler->files = *files;
    uv_mutex_init(&compiler->mutex);
    return compiler;
}

void kiln_compiler_destroy(KilnCompiler *compiler) {
    if (!compiler)
        return;
    for (PooledSession *pooled = compiler->idle; pooled; pooled = pooled->next)
        session_end(&pooled->session);
    uv_mutex_destroy(&compiler->mutex);
    Arena arena = compiler->arena;
    arena_free(&arena);
}

static PooledSession *borrow_session(KilnCompiler *compiler) {
    uv_mutex_lock(&compiler->mutex);
    PooledSession *pooled = compiler->idle;
    if (pooled) {
        compiler->idle = pooled->next;
    } else {
        pooled = NEW(&compiler->arena, PooledSession);
        SourceReader callers = {.context = &compiler->files, .read = read_from_caller};
        session_start(&pooled->session, compiler->files.read ? callers : disk_reader());
    }
    uv_mutex_unlock(&compiler->mutex);
    source_cache_trim(pooled->session.sources);
    source_cache_recheck(pooled->session.sources);
    return pooled;
}

static void return_session(KilnCompiler *compiler, PooledSession *pooled) {
    uv_mutex_lock(&compiler->mutex);
    pooled->next = compiler->idle;
    compiler->idle = pooled;
    uv_mutex_unlock(&compiler->mutex);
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
static KilnResult *copy_result(const Compilation *compilation, bool succeeded) {
    Arena arena = {0};
    OwnedResult *owned = NEW(&arena, OwnedResult);
    Diagnostics diagnostics = {.arena = &arena};
    FOR_EACH(KilnDiagnostic, diagnostic, compilation->diagnostics.list)
        diagnose(&diagnostics, diagnostic->severity, diagnostic->location, "%s", diagnostic->message);
    Strings files = {0};
    FOR_EACH(InputFile *, file, compilation->inputs.files)
        if (!(*file)->in_memory || !(*file)->index) // a header that Kiln has built in is no file
            ARRAY_PUSH(&arena, files, text_copy(&arena, (*file)->path));
    owned->result = (KilnResult){.succeeded = succeeded,
                                 .code = succeeded ? text_from_bytes(&arena, compilation->output) : NULL,
                                 .code_size = succeeded ? compilation->output.size : 0,
                                 .reflection = succeeded ? text_from_bytes(&arena, compilation->reflection) : NULL,
                                 .diagnostics = diagnostics.list.items,
                                 .diagnostic_count = diagnostics.list.count,
                                 .messages = diagnostics_text(&arena, &diagnostics, "."),
                                 .files = files.items,
                                 .file_count = files.count};
    owned->arena = arena;
    return &owned->result;
}

KilnResult *kiln_compile(KilnCompiler *compiler, const KilnJob *job) {
    Arena arena = {0};
    PooledSession *pooled = borrow_session(compiler);
    CompileOptions options;
    Compilation compilation = {.arena = &arena,
                               .session = &pooled->session,
                               .options = &options,
                               .content = {job->content, job->content_size},
                               .wants_reflection = true,
                               .diagnostics.arena = &arena};
    const char *error = read_job(&arena, job, &options);
    if (error)
        diagnose(&compilation.diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){0}, "%s", error);
    bool succeeded = !error && compilation_run(&compilation);
    KilnResult *result = copy_result(&compilation, succeeded);
    return_session(compiler, pooled);
    arena_free(&arena);
    return result;
}

void kiln_result_destroy(KilnResult *result) {
    if (!result)
        return;
    Arena arena = ((OwnedResult *)result)->arena;
    arena_free(&arena);
}

const char *kiln_version(void) {
    return KILN_VERSION;
}

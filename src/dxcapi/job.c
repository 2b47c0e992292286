#include "dxcapi/job.h"

#include "base/path.h"
#include "base/wide.h"
#include "compile/compile.h"
#include "compile/containers.h"
#include "compile/depfile.h"
#include "compile/dxc/request.h"
#include "compile/session_pool.h"
#include "container/resources.h"
#include "dxcapi/blob.h"
#include "dxcapi/includes.h"
#include "dxcapi/result.h"

// Kiln's one mutable global. Many engines create a compiler for each shader, so sessions must outlive compilers.
static SessionPool sessions;

__attribute__((destructor)) static void end_sessions(void) {
    session_pool_empty(&sessions);
}

typedef struct RunningJob {
    LibraryJob given;
    HandlerFiles files;
    DxcRequest request;
    CompileOptions options;
    DiagnosticsFormat format;
    OperationResult *result;
} RunningJob;

// Each flag for dependencies makes them the only output, and the client writes them.
static void settle_request(DxcRequest *request) {
    request->dependencies_only |= request->dependencies_too || request->depfile;
    request->dependencies_too = false;
    request->depfile = NULL;
}

static const char *choose_encoding(Arena *arena, OperationResult *result, const char *name) {
    const char *wide = sizeof(wchar_t) == 2 ? "utf16" : "utf32";
    if (!name || !*name || text_equal_ignoring_case(name, "utf8"))
        return NULL;
    result->has_wide_text = text_equal_ignoring_case(name, "wide") || text_equal_ignoring_case(name, wide);
    return result->has_wide_text
               ? NULL
               : text_format(arena, "-encoding cannot be '%s': expected utf8, wide or %s", name, wide);
}

static const char *read_words(Arena *arena, RunningJob *job) {
    Strings words = {0};
    for (uint32_t i = 0; i < job->given.word_count; i++)
        if (job->given.words[i])
            ARRAY_PUSH(arena, words, text_from_wide(arena, job->given.words[i]));
    Arguments arguments = parse_dxc_words(arena, screen_dxc_words(arena, words));
    const char *mistake =
        arguments.error ? arguments.error : settings_apply(arena, arguments.settings[0], &job->request);
    if (mistake)
        return mistake;
    FOR_EACH(const Setting, setting, arguments.settings[1])
        if (is_from_flag(*setting, "fdiagnostics-format="))
            diagnostics_format_from_name(setting->value, &job->format);
    if ((mistake = choose_encoding(arena, job->result, settings_find(arguments.settings[1], "encoding"))))
        return mistake;
    if (job->request.is_compiled)
        return "-dumpbin is for the program; the library has Disassemble";
    settle_request(&job->request);
    const char *source = arguments.operands.count ? path_tidy(arena, ARRAY_LAST(arguments.operands)) : "hlsl.hlsl";
    if ((mistake = dxc_compile_options(arena, &job->request, arguments, source, &job->options)))
        return mistake;
    FOR_EACH(const char *, folder, job->options.include_folders)
        *folder = path_tidy(arena, *folder);
    job->options.container.strip_debug |= !job->given.embeds_debug && !job->request.container.embeds_debug;
    return NULL;
}

static Bytes load_named_file(RunningJob *job, Compilation *compilation, const char *path) {
    Bytes content = handler_load(&job->files, path);
    if (!content.data)
        compilation_fail(compilation, "the include handler does not give '%s' [unreadable-source]", path);
    return content.data ? bytes_copy(compilation->arena, content) : content;
}

// For -setprivate and -setrootsignature. Returns false after errors.
static bool replace_parts(RunningJob *job, Compilation *compilation) {
    Arena *arena = compilation->arena;
    const ContainerRequest *request = &job->request.container;
    Container *container = &compilation->container, holder;
    if (request->new_private_data)
        container_set(arena, container, "PRIV", load_named_file(job, compilation, request->new_private_data));
    Bytes file =
        request->new_root_signature ? load_named_file(job, compilation, request->new_root_signature) : (Bytes){0};
    if (file.data) {
        Bytes signature = container_read(arena, file, &holder) ? container_part(holder, "RTS0") : (Bytes){0};
        const char *error =
            signature.data ? root_signature_check(arena, signature, *container) : "it has no root signature";
        if (error)
            compilation_fail(compilation, "%s: %s", request->new_root_signature, error);
        container_set(arena, container, "RTS0", signature);
    }
    if (request->new_private_data || request->new_root_signature)
        compilation->output = container_write(arena, strip_container(arena, *container, &job->options.container));
    return !compilation->diagnostics.error_count;
}

static void add_parts(Arena *arena, OperationResult *result, const ContainerRequest *request, Container container) {
    if (!container_part(container, "DXIL").data)
        return;
    if (container_part(container, "ILDB").data)
        result_add(result, DXC_OUTPUT_PDB, debug_database(arena, container), debug_name_of(arena, container), arena);
    if (container_part(container, "RTS0").data)
        result_add(result, DXC_OUTPUT_ROOT_SIGNATURE, root_signature_alone(arena, container), request->root_signature,
                   arena);
    result_add(result, DXC_OUTPUT_SHADER_HASH, container_part(container, "HASH"), request->hash, arena);
    result_add(result, DXC_OUTPUT_REFLECTION, reflection_parts(arena, container), request->reflection, arena);
}

static Bytes dependency_rule(const Compilation *compilation, const DxcRequest *request) {
    Strings paths = {0};
    FOR_EACH(InputFile *const, file, compilation->inputs.files)
        ARRAY_PUSH(compilation->arena, paths, (*file)->path);
    return make_rule(compilation->arena, request->object ? request->object : compilation->options->source, paths);
}

static Bytes include_remarks(const Compilation *compilation, const DxcRequest *request) {
    Buffer text = {.arena = compilation->arena};
    for (uint32_t i = 1; request->show_includes && i < compilation->inputs.files.count; i++)
        buffer_format(&text, "Opening file [%s], stack top [%u]\n", compilation->inputs.files.items[i]->path, i - 1);
    return buffer_bytes(&text);
}

// As in DXC, the main output is there after errors too, and is then empty.
static void compile_source(RunningJob *job, Compilation *compilation) {
    Arena *arena = compilation->arena;
    const DxcRequest *request = &job->request;
    OperationResult *result = job->result;
    compilation->content = buffer_as_source(arena, job->given.source);
    if (!compilation->content.data)
        compilation_fail(compilation, "it ends within a character [unreadable-source]");
    bool succeeded = compilation->content.data && compilation_run(compilation);
    if (succeeded && compilation->container.count && (succeeded = replace_parts(job, compilation)))
        add_parts(arena, result, &request->container, compilation->container);
    result->status = succeeded ? COM_OK : COM_FAILED;
    result->primary = request->preprocess          ? DXC_OUTPUT_HLSL
                      : request->dependencies_only ? DXC_OUTPUT_TEXT
                                                   : DXC_OUTPUT_OBJECT;
    Bytes output = result->primary == DXC_OUTPUT_TEXT ? dependency_rule(compilation, request) : compilation->output;
    result_add(result, result->primary, succeeded ? output : (Bytes){0},
               request->preprocess ? request->preprocessed : request->object, arena);
    result_add(result, DXC_OUTPUT_REMARKS, include_remarks(compilation, request), NULL, arena);
}

static void run_job(void *context, Session *session, Arena *arena) {
    RunningJob *job = context;
    Compilation compilation = compilation_create(arena, session, &job->options);
    const char *mistake = read_words(arena, job);
    if (mistake) {
        job->result->status = COM_INVALID_ARGUMENT;
        diagnose(&compilation.diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){0}, "%s", mistake);
    } else {
        compile_source(job, &compilation);
    }
    result_add(job->result, DXC_OUTPUT_ERRORS,
               bytes_of(diagnostics_text_as(arena, &compilation.diagnostics, ".", job->format)), job->request.messages,
               arena);
}

static ComResult run_in_session(Arena *scratch, void *context) {
    RunningJob *job = context;
    job->files.scratch = scratch;
    bool had_memory = session_pool_run(&sessions, handler_reader(&job->files), run_job, job);
    com_release(job->files.loaded);
    return had_memory ? COM_OK : COM_OUT_OF_MEMORY;
}

ComResult run_library_job(LibraryJob job, const ComId *id, void **result) {
    RunningJob running = {job, .files.handler = job.includes, .result = result_create()};
    return object_finish(running.result, run_in_session, &running, id, result);
}

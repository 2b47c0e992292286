#include "compile/compilation.h"

enum { MOST_REMEMBERED_BYTES = 8 << 20 };

void session_start(Session *session, SourceReader reader) {
    *session = (Session){.reader = reader, .sources = source_cache_create(reader), .results.arena = &session->memory};
}

void session_end(Session *session) {
    source_cache_destroy(session->sources);
    hlsl_checkpoints_destroy(session->checkpoints);
    glsl_compiler_end(&session->glsl);
    llvm_disconnect(session->llvm);
    arena_free(&session->memory);
}

MapEntry *session_result(Session *session, Bytes key) {
    if (session->memory.size > MOST_REMEMBERED_BYTES) {
        arena_reset(&session->memory);
        session->results = (Map){.arena = &session->memory};
    }
    return map_entry(&session->results, key);
}

void session_keep_result(Session *session, MapEntry *entry, Bytes result) {
    result = bytes_copy(&session->memory, result);
    entry->value = arena_copy(&session->memory, &result, sizeof result);
}

Compilation compilation_create(Arena *arena, Session *session, const CompileOptions *options) {
    return (Compilation){.arena = arena, .session = session, .options = options, .diagnostics.arena = arena};
}

void compilation_fail(Compilation *compilation, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnose(&compilation->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = compilation->options->source}, "%s",
             text_format_list(compilation->arena, format, arguments));
    va_end(arguments);
}

void compilation_limit_memory(Compilation *compilation, void (*work)(void *), void *context) {
    enum { MOST_MEBIBYTES = 1024 };
    if (!arena_work_within(compilation->arena, (size_t)MOST_MEBIBYTES << 20, work, context))
        compilation_fail(compilation,
                         "compiling it takes more than the limit of %d MiB of memory; look for a huge array or struct "
                         "that is copied [memory-limit]",
                         MOST_MEBIBYTES);
}

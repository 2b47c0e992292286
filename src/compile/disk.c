#include "compile/disk.h"

#include "base/files.h"
#include "base/query.h"
#include "preprocess/includes.h"

static ReadStatus status_of_reading(int error, Bytes *content) {
    if (!error)
        return READ_DONE;
    if (means_missing(error))
        return READ_MISSING;
    *content = bytes_of(error == UV_EFBIG    ? "it is larger than the limit of 64 MiB"
                        : error == UV_ESPIPE ? "it is a pipe, and a project's files must be read more than once"
                                             : uv_strerror(error));
    return READ_FAILED;
}

ReadStatus read_stamped_source(Arena *arena, const char *path, Bytes *content, Stamp *stamp) {
    return status_of_reading(read_and_stamp(arena, path, SOURCE_SIZE_LIMIT, content, stamp), content);
}

static ReadStatus read_from_disk(void *context, Arena *arena, const char *path, Bytes *content) {
    (void)context;
    return status_of_reading(file_read(arena, path, SOURCE_SIZE_LIMIT, content), content);
}

static ReadStatus read_from_disk_or_pipe(void *context, Arena *arena, const char *path, Bytes *content) {
    (void)context;
    return status_of_reading(file_or_pipe_read(arena, path, SOURCE_SIZE_LIMIT, content), content);
}

static const char *list_from_disk(void *context, Arena *arena, const char *folder, Strings *names) {
    (void)context;
    FolderEntries entries;
    int error = folder_list(arena, *folder ? folder : ".", &entries);
    *names = (Strings){0};
    FOR_EACH(FolderEntry, entry, entries)
        ARRAY_PUSH(arena, *names, entry->name);
    return error && !means_missing(error) ? uv_strerror(error) : NULL;
}

static uint32_t ask_disk(void *context, const char *query) {
    (void)context;
    return observed_answer(observe_query(query));
}

SourceReader disk_reader(void) {
    return (SourceReader){NULL, read_from_disk, list_from_disk, ask_disk};
}

SourceReader disk_and_pipe_reader(void) {
    return (SourceReader){NULL, read_from_disk_or_pipe, list_from_disk, ask_disk};
}

const char *read_text_file(Arena *arena, const char *path, Bytes *text) {
    return read_text_through(arena, disk_reader(), path, text);
}

const char *read_text_through(Arena *arena, SourceReader reader, const char *path, Bytes *text) {
    IncludeResolver resolver = resolver_create(arena, source_cache_create(reader), DIALECT_HLSL, (Strings){0});
    const InputFile *file = resolver_open(&resolver, path, (Bytes){0});
    const char *error = file ? NULL : text_copy(arena, resolver.error);
    *text = file ? (Bytes){text_from_bytes(arena, file->text), file->text.size} : bytes_of("");
    source_cache_destroy(resolver.cache);
    return error;
}

#include "base/query.h"

#include "base/files.h"
#include "base/path.h"
#include "platform/platform.h"

static const Hash unreadable = {0, 1};

// Empty parts and dots are left out, since they mark the kinds of query.
static void append_path(Buffer *query, const char *path) {
    size_t start = query->size, root_size = path_root_size(path);
    path = path_with_slashes(query->arena, path);
    buffer_append(query, path, root_size);
    path += root_size;
    for (size_t length; *path; path += length + (path[length] != 0)) {
        length = strcspn(path, "/");
        if (!length || (length == 1 && *path == '.'))
            continue;
        if (query->size > start && query->data[query->size - 1] != '/')
            buffer_append_char(query, '/');
        buffer_append(query, path, length);
    }
    if (query->size == start)
        buffer_append_char(query, '.');
}

const char *query_names(Arena *arena, const char *folder) {
    Buffer query = {.arena = arena};
    append_path(&query, folder);
    if (!text_equal(query.data, "/"))
        buffer_append_char(&query, '/');
    return query.data;
}

const char *query_type(Arena *arena, const char *path) {
    return text_format(arena, "%s./", query_names(arena, path));
}

const char *query_same_file(Arena *arena, const char *a, const char *b) {
    Buffer query = {.arena = arena};
    append_path(&query, a);
    buffer_append_text(&query, "//");
    append_path(&query, b);
    buffer_append_char(&query, '/');
    return query.data;
}

QueryKind query_kind(const char *query) {
    if (!text_ends_with(query, "/"))
        return QUERY_CONTENT;
    return strstr(query + 1, "//") ? QUERY_SAME_FILE : text_ends_with(query, "/./") ? QUERY_TYPE : QUERY_NAMES;
}

Strings query_paths(Arena *arena, const char *query) {
    QueryKind kind = query_kind(query);
    Strings paths = {0};
    if (kind == QUERY_SAME_FILE) {
        const char *mark = strstr(query + 1, "//");
        ARRAY_PUSH(arena, paths, text_from_bytes(arena, (Bytes){query, (size_t)(mark - query)}));
        query = mark + 2;
    }
    size_t size = strlen(query) - (kind == QUERY_CONTENT ? 0 : kind == QUERY_TYPE ? strlen("/./") : 1);
    ARRAY_PUSH(arena, paths, size ? text_from_bytes(arena, (Bytes){query, size}) : "/");
    return paths;
}

static PathType path_type(const char *path, bool *is_executable) {
    uv_stat_t status;
    int error = file_status(path, &status);
    if (error)
        return means_missing(error) || error == UV_ELOOP ? PATH_MISSING : PATH_UNREACHABLE;
    if (platform_file_kind(&status) == FILE_KIND_FOLDER)
        return is_plain_folder(path) ? PATH_FOLDER : PATH_LINKED_FOLDER;
    *is_executable = platform_is_executable(&status);
    return platform_file_kind(&status) == FILE_KIND_PLAIN ? PATH_FILE : PATH_SPECIAL;
}

// Such an answer costs no more than a stamp, so it serves as one too.
static Observation observe_answer(const char *query) {
    Arena arena = {0};
    Strings paths = query_paths(&arena, query);
    bool is_executable = false;
    uint32_t answer =
        paths.count == 1 ? path_type(paths.items[0], &is_executable) : is_same_file(paths.items[0], paths.items[1]);
    arena_free(&arena);
    return (Observation){FIRST_FILE_STAMP + 2 * answer + is_executable, {answer, is_executable}};
}

Stamp query_stamp(const char *query) {
    return query_kind(query) <= QUERY_NAMES ? file_stamp(query) : observe_answer(query).stamp;
}

Stamp query_stamp_before_asking(const char *query) {
    return query_kind(query) <= QUERY_NAMES ? file_stamp_before_reading(query) : observe_answer(query).stamp;
}

static int hash_listing(const char *folder, Hash *hash) {
    Arena arena = {0};
    FolderEntries entries;
    int error = folder_list(&arena, folder, &entries);
    Buffer listing = {.arena = &arena};
    FOR_EACH(FolderEntry, entry, entries)
        buffer_format(&listing, "%s/%d/", entry->name, (int)entry->type);
    *hash = hash_bytes(buffer_bytes(&listing));
    arena_free(&arena);
    return error;
}

Observation observe_query(const char *query) {
    QueryKind kind = query_kind(query);
    if (kind > QUERY_NAMES)
        return observe_answer(query);
    Observation observation = {.stamp = file_stamp_before_reading(query)};
    if (observation.stamp == STAMP_MISSING)
        return observation;
    Hash hash;
    int error = (kind == QUERY_NAMES ? hash_listing : file_hash)(query, &hash);
    if (!means_missing(error))
        observation.hash = error ? unreadable : hash;
    return observation;
}

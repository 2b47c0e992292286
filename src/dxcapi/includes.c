#include "dxcapi/includes.h"

#include "base/files.h"
#include "base/path.h"
#include "base/query.h"
#include "base/strings.h"
#include "base/wide.h"
#include "dxcapi/blob.h"

Bytes handler_load(HandlerFiles *files, const char *path) {
    com_release(files->loaded);
    files->loaded = NULL;
    DxcBlob *blob = NULL;
    if (!files->handler ||
        files->handler->methods->load(files->handler, wide_from_text(files->scratch, path), &blob) < 0 || !blob)
        return (Bytes){0};
    files->loaded = blob;
    Bytes content = blob_bytes(blob);
    return content.data ? content : bytes_of("");
}

// Handlers that look names up expect DXC's spelling: "./" before a relative path, and the system's own separator.
static const char *spelled_as_by_dxc(Arena *arena, const char *path) {
    bool is_bare = !path_is_absolute(path) && !text_starts_with(path, "./");
    char *spelled = text_format(arena, "%s%s", is_bare ? "./" : "", path);
    for (char *slash = spelled; HAS_DRIVES && (slash = strchr(slash, '/'));)
        *slash = '\\';
    return spelled;
}

static ReadStatus read_through_handler(void *context, Arena *arena, const char *path, Bytes *content) {
    HandlerFiles *files = context;
    arena_reset(files->scratch);
    if (!handler_load(files, spelled_as_by_dxc(files->scratch, path)).data)
        return READ_MISSING;
    Bytes text = buffer_as_source(files->scratch, blob_buffer(files->loaded));
    *content = text.data ? (Bytes){text_from_bytes(arena, text), text.size} : bytes_of("it ends within a character");
    return text.data ? READ_DONE : READ_FAILED;
}

// As a handler that has no links would read it.
static const char *without_detours(Arena *arena, const char *path) {
    Strings parts = text_split(arena, path_key(arena, path), "/"), kept = {0};
    FOR_EACH(const char *, part, parts) {
        if (text_equal(*part, "..") && kept.count && !text_equal(ARRAY_LAST(kept), ".."))
            kept.count--;
        else
            ARRAY_PUSH(arena, kept, *part);
    }
    return strings_join(arena, kept, "/");
}

// Only the handler knows where "folder/.." leads, so no folder is said to be a plain one. Whether two paths are one
// file is asked only if their contents are equal.
static uint32_t ask_about_paths(void *context, const char *query) {
    Arena *arena = ((HandlerFiles *)context)->scratch;
    if (query_kind(query) != QUERY_SAME_FILE)
        return PATH_LINKED_FOLDER;
    const char *const *paths = query_paths(arena, query).items;
    return text_equal(without_detours(arena, paths[0]), without_detours(arena, paths[1])) ||
           is_same_file(paths[0], paths[1]);
}

SourceReader handler_reader(HandlerFiles *files) {
    return (SourceReader){files, .read = read_through_handler, .ask = ask_about_paths};
}

static ComResult load_from_disk(void *self, const wchar_t *path, DxcBlob **content) {
    return load_blob(self, path, NULL, content);
}

static int find_facet(const ComObject *object, ComId id) {
    (void)object;
    return is_id(id, ID_DXC_INCLUDE_HANDLER) ? 0 : NO_FACET;
}

ComResult create_disk_handler(void *self, DxcIncludeHandler **handler) {
    static const struct DxcIncludeHandlerMethods methods = {COM_METHODS, load_from_disk};
    static const ComClass handler_class = {sizeof(ComObject), {&methods}, find_facet, NULL};
    (void)self;
    return object_hand_over(object_create(&handler_class, 0), &ID_DXC_INCLUDE_HANDLER, (void **)handler);
}

#include "base/path.h"

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot ? dot : name + strlen(name);
}

char *path_without_extension(Arena *arena, const char *path) {
    return text_from_bytes(arena, (Bytes){path, (size_t)(path_extension(path) - path)});
}

const char *path_folder(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : text_from_bytes(arena, (Bytes){path, (size_t)(slash - path)});
}

const char *path_join(Arena *arena, const char *folder, const char *path) {
    if (path_is_absolute(path) || text_equal(folder, "."))
        return text_copy(arena, path);
    size_t folder_size = strlen(folder), start = folder_size + !text_ends_with(folder, "/"), size = strlen(path) + 1;
    char *joined = arena_allocate_raw(arena, start + size);
    memcpy(joined, folder, folder_size + 1);
    joined[start - 1] = '/';
    memcpy(joined + start, path, size);
    return joined;
}

const char *path_tidy(Arena *arena, const char *path) {
    Buffer tidy = {.arena = arena};
    if (path_is_absolute(path))
        buffer_append_char(&tidy, '/');
    for (size_t length; *path; path += length + (path[length] != 0)) {
        length = strcspn(path, "/\\");
        if (length == 0 || (length == 1 && *path == '.'))
            continue;
        if (tidy.size && tidy.data[tidy.size - 1] != '/')
            buffer_append_char(&tidy, '/');
        buffer_append(&tidy, path, length);
    }
    return tidy.size ? tidy.data : ".";
}

const char *path_relative(Arena *arena, const char *from, const char *to) {
    from = path_join(arena, from, "");
    to = path_join(arena, to, "");
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            shared = i + 1;
    Buffer way = {.arena = arena};
    for (const char *slash = strchr(from + shared, '/'); slash; slash = strchr(slash + 1, '/'))
        buffer_append_text(&way, "../");
    buffer_append_text(&way, to + shared);
    return path_tidy(arena, buffer_text(&way));
}

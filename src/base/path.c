#include "base/path.h"

#include "platform/letter_case.h"

size_t path_volume_size(const char *path) {
    if ((*path | 0x20) >= 'a' && (*path | 0x20) <= 'z' && path[1] == ':')
        return !path[2] || is_path_separator(path[2]) ? 2 : 0;
    if (!is_path_separator(path[0]) || !is_path_separator(path[1]) || !path[2] || is_path_separator(path[2]))
        return 0;
    size_t size = 2 + strcspn(path + 2, PATH_SEPARATORS);
    return path[size] ? size + 1 + strcspn(path + size + 1, PATH_SEPARATORS) : size;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *backslash = HAS_DRIVES ? strrchr(name, '\\') : NULL;
    return backslash ? backslash + 1 : name;
}

const char *path_extension(const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot ? dot : name + strlen(name);
}

char *path_without_extension(Arena *arena, const char *path) {
    return text_from_bytes(arena, (Bytes){path, (size_t)(path_extension(path) - path)});
}

const char *path_folder(Arena *arena, const char *path) {
    size_t size = (size_t)(path_name(path) - path), root_size = path_root_size(path);
    if (!size && !root_size)
        return ".";
    return size == 1 ? "/" : text_from_bytes(arena, (Bytes){path, size > root_size ? size - 1 : root_size});
}

const char *path_join(Arena *arena, const char *folder, const char *path) {
    if (path_is_absolute(path) || text_equal(folder, "."))
        return text_copy(arena, path);
    size_t folder_size = strlen(folder), size = strlen(path) + 1;
    size_t start = folder_size + !(folder_size && is_path_separator(folder[folder_size - 1]));
    char *joined = arena_allocate_raw(arena, start + size);
    memcpy(joined, folder, folder_size + 1);
    joined[start - 1] = '/';
    memcpy(joined + start, path, size);
    return joined;
}

const char *path_tidy(Arena *arena, const char *path) {
    Buffer tidy = {.arena = arena};
    size_t root_size = path_root_size(path);
    buffer_append(&tidy, path_with_slashes(arena, path), root_size);
    path += root_size;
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

const char *path_with_slashes(Arena *arena, const char *path) {
    if (!HAS_DRIVES || !strchr(path, '\\'))
        return path;
    char *copy = text_copy(arena, path);
    for (char *backslash = copy; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    return copy;
}

const char *path_key(Arena *arena, const char *path) {
    if (!NAMES_IGNORE_CASE)
        return path;
    size_t room = 2 * strlen(path) + 1;
    char *key = arena_allocate_raw(arena, room);
    return platform_lower_case(path, key, room) ? key : text_lower(arena, path);
}

const char *path_relative(Arena *arena, const char *from, const char *to) {
    from = path_join(arena, from, "");
    to = path_join(arena, to, "");
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            shared = i + 1;
    if (shared < path_root_size(to))
        return path_tidy(arena, to);
    Buffer way = {.arena = arena};
    for (const char *slash = strchr(from + shared, '/'); slash; slash = strchr(slash + 1, '/'))
        buffer_append_text(&way, "../");
    buffer_append_text(&way, to + shared);
    return path_tidy(arena, buffer_text(&way));
}

#include "base/real_paths.h"

#include "base/files.h"
#include "base/path.h"

enum { LINK_LIMIT = 40 };

static const char *resolve(RealPaths *paths, const char *path, int link_count);

static const char *resolve_last_part(RealPaths *paths, const char *path, int link_count) {
    Arena *arena = paths->known.arena;
    if (path_is_top(path)) {
        const char *real = file_real_path(arena, path);
        return real ? real : path;
    }
    const char *folder = resolve(paths, path_folder(arena, path), link_count), *name = path_name(path);
    if (!*name || text_equal(name, "."))
        return folder;
    if (text_equal(name, ".."))
        return path_folder(arena, folder);
    const char *joined = path_join(arena, folder, name);
    const char *as_stored = NAMES_IGNORE_CASE ? file_real_path(arena, joined) : NULL;
    if (as_stored)
        return as_stored;
    const char *link = file_link_text(arena, joined);
    return link && link_count < LINK_LIMIT ? resolve(paths, path_join(arena, folder, link), link_count + 1) : joined;
}

static const char *resolve(RealPaths *paths, const char *path, int link_count) {
    const char *real = map_get(&paths->known, bytes_of(path));
    if (!real) {
        real = text_copy(paths->known.arena, resolve_last_part(paths, path, link_count));
        map_entry(&paths->known, bytes_of(path))->value = (void *)real;
    }
    return real;
}

const char *real_path(RealPaths *paths, const char *path) {
    return resolve(paths, path, 0);
}

const char *path_below(const char *folder, const char *path) {
    size_t size = text_equal(folder, "/") ? 0 : strlen(folder);
    if (strncmp(folder, path, size) != 0 || (path[size] && path[size] != '/'))
        return NULL;
    return path + size + (path[size] == '/');
}

bool leaves_through_link(RealPaths *paths, const char *folder, const char *path) {
    Arena *arena = paths->known.arena;
    folder = real_path(paths, folder);
    if (path_below(folder, real_path(paths, path)))
        return false;
    for (; !path_is_top(path); path = path_folder(arena, path)) {
        if (path_below(folder, real_path(paths, path_folder(arena, path))))
            return !text_equal(path_name(path), "..");
    }
    return false;
}

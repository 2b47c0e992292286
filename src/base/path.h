// Paths as text. Kiln writes forward slashes; on Windows it reads backslashes too. Nothing here touches the disk.
#pragma once

#include "base/text.h"
#include "platform/system.h"

// On every system, an output of this name is thrown away.
#define NO_FILE "/dev/null"

static inline bool is_path_separator(char character) {
    return character == '/' || (HAS_DRIVES && character == '\\');
}

// The size of "C:" or "//server/share" at the start of a path on Windows. Either names a root folder by itself.
size_t path_volume_size(const char *path);

// Of the volume, or else of a leading slash.
static inline size_t path_root_size(const char *path) {
    size_t size = HAS_DRIVES ? path_volume_size(path) : 0;
    return size ? size : is_path_separator(*path);
}

static inline bool path_is_absolute(const char *path) {
    return path_root_size(path) > 0;
}

// Whether path_folder has nothing above it.
static inline bool path_is_top(const char *path) {
    return text_equal(path, ".") || (*path && !path[path_root_size(path)]);
}

const char *path_name(const char *path);
// From the name's last dot on, or "".
const char *path_extension(const char *path);
char *path_without_extension(Arena *arena, const char *path);
// "." for a bare name.
const char *path_folder(Arena *arena, const char *path);
// An absolute `path` stays as it is.
const char *path_join(Arena *arena, const char *folder, const char *path);
// Turns backslashes into slashes, and drops "." and empty parts. ".." stays, since a link may stand before it.
const char *path_tidy(Arena *arena, const char *path);
// Only the first of those, and only where a backslash cannot be part of a name.
const char *path_with_slashes(Arena *arena, const char *path);
// Equal for two spellings of a name that the system does not tell apart.
const char *path_key(Arena *arena, const char *path);
// The way from one folder to a path. Both are absolute and free of links. On another volume, it is the path itself.
const char *path_relative(Arena *arena, const char *from, const char *to);

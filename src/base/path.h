// Paths as text, with forward slashes. Nothing here touches the disk.
#pragma once

#include "base/text.h"

// On every system, an output of this name is thrown away.
#define NO_FILE "/dev/null"

static inline bool path_is_absolute(const char *path) {
    return path[0] == '/';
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
// The way from one folder to a path. Both are absolute and free of links.
const char *path_relative(Arena *arena, const char *from, const char *to);

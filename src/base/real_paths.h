// Where a path leads once its links are followed, whether or not anything is there yet.
#pragma once

#include "base/map.h"

// Remembers its answers, so that each folder costs one call to the system.
typedef struct RealPaths {
    Map known;
} RealPaths;

static inline RealPaths real_paths_create(Arena *arena) {
    return (RealPaths){.known.arena = arena};
}

// The result is absolute. Links that lead in a circle are left as they are.
const char *real_path(RealPaths *paths, const char *path);
// The part of a real path below a real folder: "" for the folder itself, and NULL for a path outside it.
const char *path_below(const char *folder, const char *path);
// Whether the path is spelled as one within the folder, but a link takes it out.
bool leaves_through_link(RealPaths *paths, const char *folder, const char *path);

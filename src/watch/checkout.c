#include "watch/checkout.h"

#include "base/files.h"
#include "base/path.h"
#include "base/programs.h"
#include "project/project.h"

// Only a shell keeps PWD up to date.
const char *checkout_path(Arena *arena, const char *folder) {
    const char *start = environment_value(arena, "PWD");
    if (start && path_is_absolute(start) && is_same_file(start, "."))
        return path_join(arena, start, folder);
    return absolute_path(arena, folder);
}

bool checkout_is_swapped(const char *path) {
    Arena arena = {0};
    bool is_swapped = !is_same_file(path, ".") && file_exists(path_join(&arena, path, MANIFEST_NAME));
    arena_free(&arena);
    return is_swapped;
}

// The files that a shader's `source` keys name.
#pragma once

#include "project/glob.h"
#include "project/manifest.h"

typedef struct Source {
    const char *path;
    const char *name;   // the path below the deepest folder that all of the shader's patterns stay within
    const Entry *entry; // that names it
    bool is_from_wildcard;
} Source;

typedef ARRAY(Source) Sources;

// In the order of the patterns, each once, without those that a "!pattern" leaves out.
Sources find_sources(Arena *arena, const Section *shader, Globber *globber, Diagnostics *diagnostics);

// If there is no such file, the error suggests what may have been meant.
bool check_file_exists(Diagnostics *diagnostics, const char *path, KilnLocation location);

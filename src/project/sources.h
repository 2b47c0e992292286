// The files that a shader's `source` keys name.
#pragma once

#include "project/output_folders.h"

typedef struct Source {
    const char *path;
    const char *name;    // the path below the deepest folder that all of the shader's patterns stay within
    const Entry *entry;  // that names it
    const char *pattern; // that matched it; NULL if it was named in full
} Source;

typedef ARRAY(Source) Sources;

// In the order of the patterns, each once, without those that a "!pattern" leaves out. No output of the
// project is among them.
Sources find_sources(Arena *arena, const Section *shader, Globber *globber, OutputFilter *outputs,
                     Diagnostics *diagnostics);

// If there is no such file, the error suggests what may have been meant.
bool check_file_exists(Diagnostics *diagnostics, const char *path, KilnLocation location);

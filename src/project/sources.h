// The files that a shader's `source` keys name.
#pragma once

#include "project/output_folders.h"

typedef struct Source {
    const char *path;
    const char *name;           // the path below the deepest folder that all of the shader's patterns stay within
    const ManifestEntry *entry; // that names it
    const char *pattern;        // that matched it; NULL if it was named in full
} Source;

typedef ARRAY(Source) SourceList;

// In the order of the patterns, each once, without those that a "!pattern" leaves out. No output of the
// project is among them.
SourceList find_sources(Arena *arena, const Section *shader, Globber *globber, OutputFilter *outputs,
                        Diagnostics *diagnostics);

// The deepest folder that holds both. `base` may be NULL.
const char *common_folder(Arena *arena, const char *base, const char *folder);
// For outputs and bundles, which must not tell where it lay. A shader's absolute sources are all in `shared_folder`.
const char *name_of_absolute_source(const char *shared_folder, const char *own_folder, const char *path);

// If there is no such file, the error suggests what may have been meant.
bool check_file_exists(Diagnostics *diagnostics, const char *path, KilnLocation location);

// ShaderMake's config files: one compile a line, with {a,b} lists and #if blocks.
#pragma once

#include "project/permutations.h"

// One line, with one item chosen from each of its lists.
typedef struct ImportedJob {
    KilnLocation location;
    const char *source; // relative to the config file
    const char *folder; // -o; NULL if it is not given
    const char *suffix; // -s; "" if it is not given
    KilnStage stage;
    const char *entry;
    ShaderOptions options; // the line's -D flags, each with its one value
    Settings settings;
    bool no_shifts;
} ImportedJob;

typedef ARRAY(ImportedJob) ImportedJobs;

// `defines` and the target decide the #ifdef blocks.
ImportedJobs shadermake_read(Arena *arena, const char *path, Bytes text, Strings defines, const Target *target,
                             Diagnostics *diagnostics);

// What ShaderMake tells DXC unless it is told otherwise.
Settings shadermake_defaults(Arena *arena, bool shifts);

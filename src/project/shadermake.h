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
    bool no_shifts, optimizes; // the second is for -O1 to -O3
} ImportedJob;

typedef ARRAY(ImportedJob) ImportedJobs;

// `defines` decide the #ifdef blocks, and the target which compiler options count. A job that two lines make is given
// once.
ImportedJobs shadermake_read(Arena *arena, const char *path, Bytes text, Strings defines, const Target *target,
                             Diagnostics *diagnostics);

// ShaderMake's defaults, then `own`, which stand for its command line, and then the line's.
Settings shadermake_settings(Arena *arena, const ImportedJob *job, Settings own, const Target *target);
// Whether those settings define a macro. ShaderMake passes them after the line's -D flags, so they win.
bool shadermake_overrides(Settings settings, const char *name);

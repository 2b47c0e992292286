// A finished job, in the form in which caches keep it and a farm sends it back.
#pragma once

#include "pipeline/state/state.h"

typedef struct JobOutput {
    Bytes output, reflection;
} JobOutput;

typedef struct CacheEntry {
    Dependencies inputs; // with hashes and no stamps
    bool succeeded;
    uint64_t nanoseconds; // that the compile took
    Diagnostics diagnostics;
    JobOutput product;
    TimedCompiles compiles;
} CacheEntry;

Bytes entry_write(Arena *arena, const CacheEntry *entry);
// Returns false if the bytes are no entry. The result points into them.
bool entry_read(Arena *arena, Bytes bytes, CacheEntry *entry);

// Reads what a farm sends back into a map from keys to Bytes, which are empty for a job that failed.
// Returns false if the file is not whole.
bool farm_result_read(const char *path, Map *entries);

// What a finished job leaves for others: the form in which caches keep it and a farm sends it back.
#pragma once

#include "pipeline/task.h"

typedef struct CacheEntry {
    Dependencies inputs; // with hashes and no stamps
    bool succeeded;
    uint64_t nanoseconds; // that the compile took
    Diagnostics diagnostics;
    Product product;
} CacheEntry;

Bytes entry_write(Arena *arena, const CacheEntry *entry);
// Returns false if the bytes are no entry. The result points into them.
bool entry_read(Arena *arena, Bytes bytes, CacheEntry *entry);

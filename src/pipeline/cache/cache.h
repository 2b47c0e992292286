// The user's store of finished jobs, shared by all projects and by builds that run at once.
//
// An entry is one file, named by its key and ending in a checksum, so a torn or damaged one is a miss. A worker that
// misses holds the file's lock while compiling, and an equal job elsewhere waits for the result instead of repeating
// the work.
#pragma once

#include "base/record.h"

#include <uv.h>

typedef struct Cache {
    const char *folder; // absolute; NULL if there is no cache
    uint64_t size_limit;
} Cache;

// From KILN_CACHE_DIR and KILN_CACHE_SIZE, or their defaults. Returns NULL, or a message.
const char *cache_configure(Arena *arena, Cache *cache);

typedef struct CacheSlot {
    Arena *arena;
    const char *path;
    uv_file file; // negative if the cache cannot be used
    bool is_empty;
    Bytes entry; // empty on a miss
} CacheSlot;

CacheSlot cache_open(Arena *arena, const char *folder, Hash key);
// Replaces the entry. Returns the bytes that this adds to the cache.
uint64_t cache_store(CacheSlot *slot, Bytes entry);
void cache_close(CacheSlot *slot);

// Counts what a build has added and, past the limit, removes the entries that were used longest ago.
void cache_account(Arena *arena, const Cache *cache, uint64_t added);

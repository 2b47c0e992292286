// One thread's memory of source files. It outlives jobs, so a header is read, hashed and tokenised once.
#pragma once

#include "base/array.h"
#include "base/hash.h"

enum { SOURCE_SIZE_LIMIT = 64 << 20 };

typedef enum ReadStatus {
    READ_DONE,
    READ_MISSING, // nothing is there, or a folder is
    READ_FAILED,
} ReadStatus;

// How the cache reaches files. Paths use forward slashes.
typedef struct SourceReader {
    void *context;
    // On READ_DONE `content` is the file's bytes, in `arena` and followed by a NUL; on READ_FAILED it is the reason.
    // A file larger than SOURCE_SIZE_LIMIT need not be read: fail instead.
    ReadStatus (*read)(void *context, Arena *arena, const char *path, Bytes *content);
    // The names in a folder, to find an include that is in the wrong letter case. A missing folder has none. Returns
    // NULL, or why it cannot be listed. May be NULL.
    const char *(*list)(void *context, Arena *arena, const char *folder, Strings *names);
    // Answers a query_type or a query_same_file. NULL if there are no links, and each file has one path.
    uint32_t (*ask)(void *context, const char *query);
} SourceReader;

typedef struct SourceCache SourceCache;

SourceCache *source_cache_create(SourceReader reader);
void source_cache_destroy(SourceCache *cache);
// For the files that are read from now on.
void source_cache_use_reader(SourceCache *cache, SourceReader reader);

// Call between builds: from now on each path is read again when it is first needed. A file whose content is the same
// keeps its tokens.
void source_cache_recheck(SourceCache *cache);

// Call between jobs: empties the cache if it has grown large, which ends every Symbol and every earlier result.
void source_cache_trim(SourceCache *cache);
void source_cache_trim_above(SourceCache *cache, size_t size);
// How often it was emptied. Symbols may be compared by address while this stays the same.
uint32_t source_cache_trim_count(const SourceCache *cache);

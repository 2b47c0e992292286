// The side of SourceCache that only the preprocessor sees. Each answer stands until the cache is rechecked.
#pragma once

#include "preprocess/content.h"
#include "preprocess/source_cache.h"

typedef struct CachedFile {
    ReadStatus status;
    const char *error;      // with READ_FAILED
    SourceContent *content; // with READ_DONE
    bool was_read;          // the bytes came, even if they then proved not to be text
    Hash hash;              // of those bytes
} CachedFile;

CachedFile source_cache_read(SourceCache *cache, const char *path);
// Treats `stored` as a file's content. Only the latest text of each `name` is remembered.
CachedFile source_cache_adopt(SourceCache *cache, const char *name, Bytes stored);
// Returns NULL, or why the folder cannot be listed.
const char *source_cache_list(SourceCache *cache, const char *folder, Strings *names);
// The names in a folder that has been listed which differ from this one at most in letter case.
Strings source_cache_spellings(SourceCache *cache, const char *folder, const char *lower_name);
// Answers a query about the file system. Returns `usual` if the reader has no `ask`, and so no links.
uint32_t source_cache_ask(SourceCache *cache, const char *query, uint32_t usual);
SymbolTable *source_cache_symbols(SourceCache *cache);
// Working memory, which any call on the cache leaves alone. Its user resets it.
Arena *source_cache_scratch(SourceCache *cache);

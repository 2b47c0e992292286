#include "preprocess/cache_entries.h"

#include "base/map.h"

enum { TRIMMED_ABOVE = 32 << 20 };

// Each `_checked` field is the cache's generation in which the fields before it were last brought up to date.
typedef struct PathEntry {
    CachedFile file, adopted;
    uint32_t file_checked;
    Strings names;
    Map spellings; // made on first use: each name in lower case, to the Strings that spell it
    const char *names_error;
    uint32_t names_checked;
    uint32_t answer, answer_checked;
} PathEntry;

struct SourceCache {
    Arena home;    // this struct
    Arena arena;   // what is remembered; replaced content stays until the next trim
    Arena reading; // the reader's latest answer
    Arena scratch;
    SourceReader reader;
    uint32_t generation, trim_count;
    Map paths;
    SymbolTable symbols;
};

static void start_empty(SourceCache *cache) {
    cache->generation = 1;
    cache->paths = (Map){.arena = &cache->arena};
    cache->symbols = symbol_table_create(&cache->arena);
}

SourceCache *source_cache_create(SourceReader reader) {
    Arena home = {0};
    SourceCache *cache = NEW(&home, SourceCache);
    cache->home = home;
    cache->reader = reader;
    start_empty(cache);
    return cache;
}

void source_cache_destroy(SourceCache *cache) {
    if (!cache)
        return;
    arena_free(&cache->arena);
    arena_free(&cache->reading);
    arena_free(&cache->scratch);
    Arena home = cache->home;
    arena_free(&home);
}

void source_cache_use_reader(SourceCache *cache, SourceReader reader) {
    cache->reader = reader;
}

void source_cache_recheck(SourceCache *cache) {
    cache->generation++;
}

void source_cache_trim(SourceCache *cache) {
    source_cache_trim_above(cache, TRIMMED_ABOVE);
}

void source_cache_trim_above(SourceCache *cache, size_t size) {
    if (cache->arena.size <= size)
        return;
    arena_free(&cache->arena);
    arena_free(&cache->reading);
    arena_free(&cache->scratch);
    start_empty(cache);
    cache->trim_count++;
}

uint32_t source_cache_trim_count(const SourceCache *cache) {
    return cache->trim_count;
}

SymbolTable *source_cache_symbols(SourceCache *cache) {
    return &cache->symbols;
}

Arena *source_cache_scratch(SourceCache *cache) {
    return &cache->scratch;
}

static PathEntry *path_entry(SourceCache *cache, const char *path) {
    MapEntry *entry = map_entry(&cache->paths, bytes_of(path));
    if (!entry->value)
        entry->value = NEW(&cache->arena, PathEntry);
    return entry->value;
}

static bool needs_check(const SourceCache *cache, uint32_t *checked) {
    bool is_old = *checked != cache->generation;
    *checked = cache->generation;
    return is_old;
}

static CachedFile failure(const char *error) {
    return (CachedFile){.status = READ_FAILED, .error = error};
}

static CachedFile with_content(SourceCache *cache, CachedFile old, Bytes stored, bool is_kept) {
    if (stored.size > SOURCE_SIZE_LIMIT)
        return failure(text_format(&cache->arena, "it is larger than the limit of %d MiB", SOURCE_SIZE_LIMIT >> 20));
    CachedFile file = {.was_read = true, .hash = hash_bytes(stored)};
    if (old.was_read && hash_equal(old.hash, file.hash))
        return old;
    if (!is_kept)
        stored.data = text_from_bytes(&cache->arena, stored);
    file.content = content_create(&cache->arena, stored, &file.error);
    file.status = file.content ? READ_DONE : READ_FAILED;
    return file;
}

CachedFile source_cache_read(SourceCache *cache, const char *path) {
    PathEntry *entry = path_entry(cache, path);
    if (!needs_check(cache, &entry->file_checked))
        return entry->file;
    arena_reset(&cache->reading);
    // A file that was read before has most likely not changed, and then its bytes need not be kept twice.
    bool is_kept = !entry->file.was_read;
    Bytes stored = {0};
    switch (cache->reader.read(cache->reader.context, is_kept ? &cache->arena : &cache->reading, path, &stored)) {
    case READ_DONE: entry->file = with_content(cache, entry->file, stored, is_kept); break;
    case READ_MISSING: entry->file = (CachedFile){.status = READ_MISSING}; break;
    case READ_FAILED: entry->file = failure(text_from_bytes(&cache->arena, stored)); break;
    }
    return entry->file;
}

CachedFile source_cache_adopt(SourceCache *cache, const char *name, Bytes stored) {
    PathEntry *entry = path_entry(cache, name);
    return entry->adopted = with_content(cache, entry->adopted, stored, false);
}

const char *source_cache_list(SourceCache *cache, const char *folder, Strings *names) {
    PathEntry *entry = path_entry(cache, folder);
    if (cache->reader.list && needs_check(cache, &entry->names_checked)) {
        entry->names_error = cache->reader.list(cache->reader.context, &cache->arena, folder, &entry->names);
        entry->spellings = (Map){.arena = &cache->arena};
    }
    *names = entry->names;
    return entry->names_error;
}

Strings source_cache_spellings(SourceCache *cache, const char *folder, const char *lower_name) {
    Arena *arena = &cache->arena;
    PathEntry *entry = path_entry(cache, folder);
    for (uint32_t i = entry->spellings.count ? entry->names.count : 0; i < entry->names.count; i++) {
        MapEntry *known = map_entry_in_place(&entry->spellings, bytes_of(text_lower(arena, entry->names.items[i])));
        known->value = known->value ? known->value : NEW(arena, Strings);
        ARRAY_PUSH(arena, *(Strings *)known->value, entry->names.items[i]);
    }
    const Strings *spellings = map_get(&entry->spellings, bytes_of(lower_name));
    return spellings ? *spellings : (Strings){0};
}

uint32_t source_cache_ask(SourceCache *cache, const char *query, uint32_t usual) {
    if (!cache->reader.ask)
        return usual;
    PathEntry *entry = path_entry(cache, query);
    if (needs_check(cache, &entry->answer_checked))
        entry->answer = cache->reader.ask(cache->reader.context, query);
    return entry->answer;
}

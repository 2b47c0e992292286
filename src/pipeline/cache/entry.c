#include "pipeline/cache/entry.h"

#include "base/files.h"

Bytes entry_write(Arena *arena, const CacheEntry *entry) {
    Buffer record = {.arena = arena};
    put_number(&record, entry->inputs.count);
    FOR_EACH(const Dependency, input, entry->inputs) {
        put_text(&record, input->path);
        put_hash(&record, input->seen.hash);
    }
    put_number(&record, entry->succeeded);
    put_wide_number(&record, entry->nanoseconds);
    put_compiles(&record, entry->compiles);
    put_diagnostics(&record, &entry->diagnostics);
    put_bytes(&record, entry->product.output);
    put_bytes(&record, entry->product.reflection);
    return buffer_bytes(&record);
}

bool entry_read(Arena *arena, Bytes bytes, CacheEntry *entry) {
    RecordReader reader = {.rest = bytes};
    *entry = (CacheEntry){.diagnostics.arena = arena};
    for (uint32_t count = take_count(&reader); count && !reader.failed; count--) {
        const char *path = take_text(&reader);
        ARRAY_PUSH(arena, entry->inputs, (Dependency){path, {.hash = take_hash(&reader)}});
    }
    entry->succeeded = take_number(&reader);
    entry->nanoseconds = take_wide_number(&reader);
    entry->compiles = take_compiles(arena, &reader);
    take_diagnostics(&reader, &entry->diagnostics);
    entry->product.output = take_bytes(&reader);
    entry->product.reflection = take_bytes(&reader);
    return !reader.failed && !reader.rest.size;
}

bool farm_result_read(const char *path, Map *entries) {
    Bytes content = {0};
    file_read(entries->arena, path, INT32_MAX, &content);
    RecordReader reader = record_unseal(content);
    while (reader.rest.size && !reader.failed) {
        Hash key = take_hash(&reader);
        Bytes entry = take_bytes(&reader);
        map_entry(entries, bytes_of_hash(&key))->value = arena_copy(entries->arena, &entry, sizeof entry);
    }
    return !reader.failed;
}

#include "pipeline/cache/recent_jobs.h"

#include "compile/options.h"

enum { MOST_RECENT_BYTES = 24 << 20, MOST_MASKS = 256 };

typedef ARRAY(const bool *) Masks;

bool recent_jobs_set_source(RecentJobs *recent_jobs, const char *source) {
    if (recent_jobs->source && text_equal(recent_jobs->source, source) && recent_jobs->arena.size < MOST_RECENT_BYTES)
        return false;
    arena_reset(&recent_jobs->arena);
    recent_jobs->source = text_copy(&recent_jobs->arena, source);
    recent_jobs->masks = recent_jobs->recent = (Map){.arena = &recent_jobs->arena};
    return true;
}

static Hash macros_hash(Variant variant, const bool *mask, bool without_mask) {
    Buffer record = {.arena = variant.scratch};
    put_hash(&record, variant.setup);
    for (uint32_t i = 0; i < variant.defines.count; i++) {
        const char *define = variant.defines.items[i];
        bool has_value = mask ? mask[i] : without_mask;
        put_bytes(&record, has_value ? bytes_of(define) : (Bytes){define, define_name_length(define)});
        buffer_append_char(&record, (char)has_value);
    }
    return hash_bytes(buffer_bytes(&record));
}

Hash variant_hash(Variant variant, const bool *consulted) {
    return macros_hash(variant, consulted, true);
}

// Covers the setup and the macros' names, and none of their values.
static Hash names_hash(Variant variant) {
    return macros_hash(variant, NULL, false);
}

static Masks *find_masks(RecentJobs *recent_jobs, Variant variant) {
    Hash names = names_hash(variant);
    MapEntry *entry = map_entry(&recent_jobs->masks, bytes_of_hash(&names));
    if (!entry->value)
        entry->value = NEW(&recent_jobs->arena, Masks);
    return entry->value;
}

const RecentJob *recent_jobs_find_key(const RecentJobs *recent_jobs, Hash key) {
    return map_get(&recent_jobs->recent, bytes_of_hash(&key));
}

const RecentJob *recent_jobs_find_equal(RecentJobs *recent_jobs, Variant variant) {
    const Masks *masks = find_masks(recent_jobs, variant);
    const RecentJob *recent = NULL;
    for (uint32_t i = masks->count; !recent && i-- > 0;)
        recent = recent_jobs_find_key(recent_jobs, variant_hash(variant, masks->items[i]));
    return recent;
}

const RecentJob *recent_jobs_add(RecentJobs *recent_jobs, Hash key, Bytes entry) {
    RecentJob *recent = NEW(&recent_jobs->arena, RecentJob);
    *recent =
        (RecentJob){key, {entry.data ? arena_copy(&recent_jobs->arena, entry.data, entry.size) : NULL, entry.size}};
    map_entry(&recent_jobs->recent, bytes_of_hash(&key))->value = recent;
    return recent;
}

void recent_jobs_note_equal(RecentJobs *recent_jobs, Variant variant, const bool *consulted, const RecentJob *recent) {
    size_t size = variant.defines.count * sizeof *consulted;
    Hash values = variant_hash(variant, consulted);
    map_entry(&recent_jobs->recent, bytes_of_hash(&values))->value = (void *)recent;
    Masks *masks = find_masks(recent_jobs, variant);
    FOR_EACH(const bool *, known, *masks)
        if (memcmp(*known, consulted, size) == 0)
            return;
    masks->count %= MOST_MASKS;
    ARRAY_PUSH(&recent_jobs->arena, *masks, arena_copy(&recent_jobs->arena, consulted, size));
}

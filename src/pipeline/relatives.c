#include "pipeline/relatives.h"

#include "compile/options.h"

enum { MOST_RECENT_BYTES = 24 << 20, MOST_MASKS = 256 };

typedef ARRAY(const bool *) Masks;

bool relatives_turn_to(Relatives *relatives, const char *source) {
    if (relatives->source && text_equal(relatives->source, source) && relatives->arena.size < MOST_RECENT_BYTES)
        return false;
    arena_reset(&relatives->arena);
    relatives->source = text_copy(&relatives->arena, source);
    relatives->families = relatives->recent = (Map){.arena = &relatives->arena};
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
static Hash family_hash(Variant variant) {
    return macros_hash(variant, NULL, false);
}

static Masks *family_masks(Relatives *relatives, Variant variant) {
    Hash family = family_hash(variant);
    MapEntry *entry = map_entry(&relatives->families, bytes_of_hash(&family));
    if (!entry->value)
        entry->value = NEW(&relatives->arena, Masks);
    return entry->value;
}

const Recent *relatives_find_key(const Relatives *relatives, Hash key) {
    return map_get(&relatives->recent, bytes_of_hash(&key));
}

const Recent *relatives_find_equal(Relatives *relatives, Variant variant) {
    const Masks *masks = family_masks(relatives, variant);
    const Recent *recent = NULL;
    for (uint32_t i = masks->count; !recent && i-- > 0;)
        recent = relatives_find_key(relatives, variant_hash(variant, masks->items[i]));
    return recent;
}

const Recent *relatives_add(Relatives *relatives, Hash key, Bytes entry) {
    Recent *recent = NEW(&relatives->arena, Recent);
    *recent = (Recent){key, {entry.data ? arena_copy(&relatives->arena, entry.data, entry.size) : NULL, entry.size}};
    map_entry(&relatives->recent, bytes_of_hash(&key))->value = recent;
    return recent;
}

void relatives_note_equal(Relatives *relatives, Variant variant, const bool *consulted, const Recent *recent) {
    size_t size = variant.defines.count * sizeof *consulted;
    Hash values = variant_hash(variant, consulted);
    map_entry(&relatives->recent, bytes_of_hash(&values))->value = (void *)recent;
    Masks *masks = family_masks(relatives, variant);
    FOR_EACH(const bool *, known, *masks)
        if (memcmp(*known, consulted, size) == 0)
            return;
    masks->count %= MOST_MASKS;
    ARRAY_PUSH(&relatives->arena, *masks, arena_copy(&relatives->arena, consulted, size));
}

#include "base/pointer_map.h"

// The key's entry, or the unused one where it belongs.
static PointerMapEntry *find_entry(const PointerMap *map, const void *key) {
    uint32_t index = (uint32_t)((uint64_t)(uintptr_t)key * 0x9E3779B97F4A7C15u >> 32);
    for (;; index++) {
        PointerMapEntry *entry = &map->entries[index & (map->capacity - 1)];
        if (entry->key == key || !entry->key)
            return entry;
    }
}

static void grow(PointerMap *map) {
    PointerMap old = *map;
    map->capacity = MAX(64u, old.capacity * 4);
    map->entries = NEW_ARRAY(map->arena, PointerMapEntry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *find_entry(map, old.entries[i].key) = old.entries[i];
}

void *pointer_map_get(const PointerMap *map, const void *key) {
    return map->count ? find_entry(map, key)->value : NULL;
}

void pointer_map_set(PointerMap *map, const void *key, void *value) {
    if (map->count >= map->capacity / 4 * 3)
        grow(map);
    PointerMapEntry *entry = find_entry(map, key);
    map->count += !entry->key;
    *entry = (PointerMapEntry){key, value};
}

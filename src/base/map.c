#include "base/map.h"

#include "base/hash.h"

enum { SMALLEST_CAPACITY = 16 };

static MapEntry *probe(const Map *map, Bytes key, uint32_t hash) {
    for (uint32_t index = hash;; index++) {
        MapEntry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && bytes_equal((Bytes){entry->key, entry->key_size}, key)))
            return entry;
    }
}

static void grow(Map *map) {
    Map old = *map;
    map->capacity = MAX(old.capacity * 2, (uint32_t)SMALLEST_CAPACITY);
    map->entries = NEW_ARRAY(map->arena, MapEntry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        const MapEntry *entry = &old.entries[i];
        if (entry->key)
            *probe(map, (Bytes){entry->key, entry->key_size}, entry->hash) = *entry;
    }
}

void *map_get(const Map *map, Bytes key) {
    return map->count ? probe(map, key, (uint32_t)hash_for_table(key))->value : NULL;
}

MapEntry *map_entry(Map *map, Bytes key) {
    if (map->count >= map->capacity / 4 * 3)
        grow(map);
    uint32_t hash = (uint32_t)hash_for_table(key);
    MapEntry *entry = probe(map, key, hash);
    if (!entry->key) {
        *entry = (MapEntry){.key = text_from_bytes(map->arena, key), .key_size = (uint32_t)key.size, .hash = hash};
        map->count++;
    }
    return entry;
}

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

void map_reserve(Map *map, uint32_t count) {
    if (count <= map->capacity / 4 * 3)
        return;
    Map old = *map;
    for (map->capacity = MAX(old.capacity, (uint32_t)SMALLEST_CAPACITY); count > map->capacity / 4 * 3;)
        map->capacity *= 2;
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

static MapEntry *find_or_add(Map *map, Bytes key, bool copies_key) {
    map_reserve(map, map->count + 1);
    uint32_t hash = (uint32_t)hash_for_table(key);
    MapEntry *entry = probe(map, key, hash);
    if (!entry->key) {
        const char *kept = copies_key ? text_from_bytes(map->arena, key) : key.data;
        *entry = (MapEntry){.key = kept, .key_size = (uint32_t)key.size, .hash = hash};
        map->count++;
    }
    return entry;
}

MapEntry *map_entry(Map *map, Bytes key) {
    return find_or_add(map, key, true);
}

MapEntry *map_entry_in_place(Map *map, Bytes key) {
    return find_or_add(map, key, false);
}

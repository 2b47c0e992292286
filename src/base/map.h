// A hash table from bytes to pointers. `{.arena = arena}` is an empty one.
#pragma once

#include "base/text.h"

#include <stdint.h>

typedef struct MapEntry {
    const char *key; // the map's own copy, followed by a NUL; NULL in an unused entry
    uint32_t key_size;
    uint32_t hash;
    void *value;
} MapEntry;

typedef struct Map {
    Arena *arena;
    MapEntry *entries;
    uint32_t count, capacity;
} Map;

// NULL if the key is absent.
void *map_get(const Map *map, Bytes key);
// Finds the key's entry, or adds one whose value is NULL. The pointer lasts until the next entry is added.
MapEntry *map_entry(Map *map, Bytes key);
// The same for a key that ends in a NUL and outlasts the map, which therefore needs no copy.
MapEntry *map_entry_in_place(Map *map, Bytes key);
// Makes room for `count` entries in all.
void map_reserve(Map *map, uint32_t count);

// A hash table from pointers to pointers, for keys that are compared by address. `{.arena = arena}` is empty.
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef struct PointerMapEntry {
    const void *key;
    void *value;
} PointerMapEntry;

typedef struct PointerMap {
    Arena *arena;
    PointerMapEntry *entries;
    uint32_t count, capacity;
} PointerMap;

// NULL if the key is absent.
void *pointer_map_get(const PointerMap *map, const void *key);
// The key must not be NULL.
void pointer_map_set(PointerMap *map, const void *key, void *value);

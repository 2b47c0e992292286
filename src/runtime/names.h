// Catalog.names has a hash table of values for each option, and then one of shaders and their file names. A look-up
// does little else than search these, so this is inline.
#ifndef KILN_RUNTIME_NAMES_H
#define KILN_RUNTIME_NAMES_H

#include "internal.h"

// A collision costs more than the rest of a look-up. With this much room, values that count upwards have none.
enum { ROOM_FOR_A_NAME = 4 };

#define LONG_TEXT 0x80000000u

typedef struct NameTable {
    CatalogName *slots;
    uint32_t count;
} NameTable;

static inline NameTable value_table(const Catalog *catalog, const KilnOption *option) {
    NameTable table = {catalog->names + ROOM_FOR_A_NAME * (option->values - catalog->values),
                       ROOM_FOR_A_NAME * option->value_count};
    return table;
}

static inline NameTable program_table(const Catalog *catalog) {
    NameTable table = {catalog->names + ROOM_FOR_A_NAME * (size_t)catalog->value_count,
                       ROOM_FOR_A_NAME * (catalog->program_count + 1)};
    return table;
}

// Most values have up to three bytes, and no other text has their key. A longer text's is a hash, with LONG_TEXT set.
static inline uint32_t text_key(const char *text) {
    uint32_t key = 0;
    const char *at = text;
    for (; *at; at++)
        key = key * 257 + (uint8_t)*at;
    return at - text > 3 ? key | LONG_TEXT : key;
}

// The name's entry, or the unused one where it would go.
static inline CatalogName *find_name(NameTable table, uint32_t owner, const char *text) {
    uint32_t key = text_key(text), hash = (key + owner * 0x85EBCA6Bu) * 0x9E3779B9u;
    for (uint32_t slot = (uint32_t)((uint64_t)hash * table.count >> 32);;
         slot = slot + 1 < table.count ? slot + 1 : 0) {
        CatalogName *name = &table.slots[slot];
        if (!name->text ||
            (name->key == key && name->owner == owner && (key < LONG_TEXT || strcmp(name->text, text) == 0)))
            return name;
    }
}

#endif

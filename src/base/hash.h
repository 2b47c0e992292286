// XXH3: 64 bits to place a key in a table, 128 bits to stand for content.
#pragma once

#include "base/text.h"

#include <stdint.h>

typedef struct Hash {
    uint64_t low, high;
} Hash;

uint64_t hash_for_table(Bytes bytes);
Hash hash_bytes(Bytes bytes);
// As hash_bytes of all that `read` gives until it returns 0. If it returns an error, below 0, so does this.
int hash_stream(int (*read)(void *context, char *data, size_t size), void *context, Hash *hash);

static inline Bytes bytes_of_hash(const Hash *hash) {
    return (Bytes){(const char *)hash, sizeof *hash};
}

static inline bool hash_equal(Hash a, Hash b) {
    return a.low == b.low && a.high == b.high;
}

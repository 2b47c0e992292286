#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_for_table(Bytes bytes) {
    return XXH3_64bits(bytes.data, bytes.size);
}

Hash hash_bytes(Bytes bytes) {
    XXH128_hash_t hash = XXH3_128bits(bytes.data, bytes.size);
    return (Hash){hash.low64, hash.high64};
}

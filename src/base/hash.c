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

int hash_stream(int (*read)(void *context, char *data, size_t size), void *context, Hash *hash) {
    char data[32 << 10];
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    int count;
    while ((count = read(context, data, sizeof data)) > 0)
        XXH3_128bits_update(&state, data, (size_t)count);
    XXH128_hash_t digest = XXH3_128bits_digest(&state);
    *hash = (Hash){digest.low64, digest.high64};
    return count;
}

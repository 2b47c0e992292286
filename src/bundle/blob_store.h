// The blobs of a bundle that is being written. Each distinct content is stored once.
//
// A blob is compressed against the most similar one of its family, which is what one source gives. So an edit to a
// source changes only its own family's bytes, and the rest is copied from the bundle that is being replaced.
#pragma once

#include "base/array.h"
#include "base/hash.h"
#include "bundle/spirv_encode.h"

typedef struct Content {
    Bytes bytes; // aligned for uint32_t
    Hash hash;
} Content;

typedef struct NewBlob NewBlob;

typedef struct BlobStore {
    Arena *arena;
    Arena family_arena;
    ARRAY(NewBlob *) blobs;
    ARRAY(NewBlob *) bases; // what the family has to offer
    Map by_hash;
    Slots slots;
    bool is_too_large;
} BlobStore;

static inline BlobStore store_create(Arena *arena) {
    return (BlobStore){.arena = arena};
}

Content content_of(Bytes bytes);

// Call it before the first blob too.
void store_start_family(BlobStore *store);
// Returns the blob's index.
uint32_t store_add(BlobStore *store, Content content);
// The whole file, whose last blob is the catalog. `previous` may be anything: it saves time, and changes nothing.
// Returns NULL, or a message.
const char *store_finish(BlobStore *store, Bytes catalog, int level, Bytes previous, Bytes *file);

// The blobs of a bundle that is being written. Each distinct content is stored once.
//
// The blobs from one source are a family, and each is compressed against the most similar one in its family. So an edit
// to a source changes only that family's bytes, and the rest is copied from the bundle that is being replaced.
#pragma once

#include "base/array.h"
#include "base/hash.h"
#include "bundle/spirv_encode.h"
#include "runtime/format.h"

typedef struct Content {
    Bytes bytes; // aligned for uint32_t
    Hash hash;
} Content;

typedef struct NewBlob NewBlob;

typedef struct BlobStore {
    Arena *arena;
    Arena family_arena;
    ARRAY(NewBlob *) blobs;
    ARRAY(NewBlob *) bases; // the family's blobs that a new one may be compressed against
    Map by_hash;
    SharedNumbers slots;
    uint32_t version; // the lowest that can hold the catalog
    bool is_too_large;
} BlobStore;

static inline BlobStore store_create(Arena *arena) {
    return (BlobStore){.arena = arena, .version = BUNDLE_FIRST_VERSION};
}

Content content_of(Bytes bytes);

// Call it before the first blob too.
void store_start_family(BlobStore *store);
// Returns the blob's index.
uint32_t store_add(BlobStore *store, Content content);
// Writes the whole file, whose last blob is the catalog. `previous` is the old bundle, or any bytes: it only saves
// time.
// Returns NULL, or a message.
const char *store_finish(BlobStore *store, Bytes catalog, int level, Bytes previous, Bytes *file);

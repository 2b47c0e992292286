// Makes a bundle of finished jobs, as docs/bundle-format.md describes it.
#pragma once

#include "bundle/blob_store.h"
#include "project/plan.h"

enum { DEFAULT_PACK_LEVEL = 19, HIGHEST_PACK_LEVEL = 22 };

typedef struct PackItem {
    const Job *job;
    KilnStage stage;
    Content module, reflection; // the reflection as reflection_encode gives it
} PackItem;

typedef ARRAY(PackItem) PackItems;

// `level` is zstd's, and `previous` is as for store_finish. Returns NULL, or a message.
const char *bundle_write(Arena *arena, PackItems items, int level, Bytes previous, Bytes *bundle);

// Sends a build's results to the shared cache, on threads of its own, so that no compile waits for the network.
#pragma once

#include "pipeline/remote/shared_cache.h"

typedef struct Uploader Uploader;

Uploader *uploader_create(Arena *arena, const SharedCache *cache);
// Copies the entry. One that `may_be_there` is sent only if the server lacks it; any other replaces the server's.
void uploader_add(Uploader *uploader, Hash key, Bytes entry, bool may_be_there);
// Drops what has not been sent, and all that is added later.
void uploader_give_up(Uploader *uploader);

typedef struct Uploads {
    uint32_t count;
    ServerError error; // the first
} Uploads;

// Waits a bounded time for what is left, and ends the uploader.
Uploads uploader_finish(Uploader *uploader);

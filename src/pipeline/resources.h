// What a build or a watcher has to work with, from its command line and its environment.
#pragma once

#include "pipeline/cache.h"
#include "pipeline/shared_cache.h"

#define TIME_LIMIT_VARIABLE "KILN_TIME_LIMIT"

typedef struct Resources {
    uint32_t worker_count;
    uint32_t time_limit; // for one job, in seconds
    Cache cache;
    SharedCache shared;
} Resources;

// No workers means one a core. Call it before the working folder changes. Returns NULL, or a message.
const char *resources_configure(Arena *arena, uint32_t worker_count, bool uses_caches, Resources *resources);

// What a build or a watcher has to work with, from its command line and its environment.
#pragma once

#include "base/spare_cores.h"
#include "pipeline/cache/cache.h"
#include "pipeline/remote/shared_cache.h"
#include "pipeline/state/state.h"

#define TIME_LIMIT_VARIABLE "KILN_TIME_LIMIT"

typedef struct BuildResources {
    uint32_t worker_count;
    uint32_t time_limit;     // for one job, in seconds
    SpareCores *spare_cores; // NULL if every core is Kiln's
    bool runs_dxc;           // whose library wants another heap
    Cache cache;
    SharedCache shared;
    Dependencies known_files; // for WorkerSetup
} BuildResources;

// No workers means one a core. Call it before the working folder changes. Returns NULL, or a message.
const char *resources_configure(Arena *arena, uint32_t worker_count, bool uses_caches, BuildResources *resources);

typedef enum CoreSharing {
    SHARE_JOBSERVER, // if there is one
    SHARE_ALWAYS,    // without a jobserver, by how many threads are running
} CoreSharing;

// Keeps to the -j of the Make or Ninja above, and shares cores with it. Call it before any file is opened.
void resources_share_cores(Arena *arena, BuildResources *resources, CoreSharing sharing);

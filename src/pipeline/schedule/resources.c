#include "pipeline/schedule/resources.h"

#include "base/programs.h"

enum { MOST_WORKERS = 256, USUAL_TIME_LIMIT = 300 };

const char *resources_configure(Arena *arena, uint32_t worker_count, bool uses_caches, BuildResources *resources) {
    worker_count = worker_count ? worker_count : uv_available_parallelism();
    *resources =
        (BuildResources){.worker_count = MIN(worker_count, (uint32_t)MOST_WORKERS), .time_limit = USUAL_TIME_LIMIT};
    const char *limit = environment_value(arena, TIME_LIMIT_VARIABLE);
    if (limit && (!text_to_number(limit, &resources->time_limit) || !resources->time_limit))
        return text_format(arena, TIME_LIMIT_VARIABLE " cannot be '%s': expected a number of seconds", limit);
    const char *mistake = shared_cache_configure(arena, &resources->shared);
    if (uses_caches)
        return mistake ? mistake : cache_configure(arena, &resources->cache);
    resources->shared = (SharedCache){0};
    return NULL;
}

void resources_share_cores(Arena *arena, BuildResources *resources, CoreSharing sharing) {
    SpareCores *cores = NEW(arena, SpareCores);
    spare_cores_open(cores);
    resources->spare_cores = sharing == SHARE_ALWAYS || cores->pipe >= 0 ? cores : NULL;
    uint32_t allowed = jobs_allowed_above();
    resources->worker_count = MIN(resources->worker_count, allowed);
}

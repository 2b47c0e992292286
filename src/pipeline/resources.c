#include "pipeline/resources.h"

#include "base/programs.h"

enum { MOST_WORKERS = 256, USUAL_TIME_LIMIT = 300 };

const char *resources_configure(Arena *arena, uint32_t worker_count, bool uses_caches, Resources *resources) {
    worker_count = worker_count ? worker_count : uv_available_parallelism();
    *resources = (Resources){.worker_count = MIN(worker_count, (uint32_t)MOST_WORKERS), .time_limit = USUAL_TIME_LIMIT};
    const char *limit = environment_value(arena, TIME_LIMIT_VARIABLE);
    if (limit && (!text_to_number(limit, &resources->time_limit) || !resources->time_limit))
        return text_format(arena, TIME_LIMIT_VARIABLE " cannot be '%s': expected a number of seconds", limit);
    const char *mistake = shared_cache_configure(arena, &resources->shared);
    if (uses_caches)
        return mistake ? mistake : cache_configure(arena, &resources->cache);
    resources->shared = (SharedCache){0};
    return NULL;
}

#include "pipeline/schedule/shards.h"

// Neighbouring permutations are often equal, and are compiled once if they stay together. Longer pieces would leave a
// slow source to one shard.
enum { LONGEST_PIECE = 16, MOST_SHARDS = 10000 };

bool shard_parse(Arena *arena, const char *text, Shard *shard) {
    const char *slash = strchr(text, '/');
    return slash && text_to_number(text_from_bytes(arena, (Bytes){text, (size_t)(slash - text)}), &shard->number) &&
           text_to_number(slash + 1, &shard->count) && shard->number >= 1 && shard->number <= shard->count &&
           shard->count <= MOST_SHARDS;
}

static uint32_t least_loaded(const uint32_t *loads, uint32_t count) {
    uint32_t least = 0;
    for (uint32_t i = 1; i < count; i++)
        least = loads[i] < loads[least] ? i : least;
    return least;
}

Words shard_jobs(Arena *arena, const Plan *plan, Strings shaders, Shard shard) {
    shard = shard.count ? shard : (Shard){1, 1};
    uint32_t *loads = NEW_ARRAY(arena, uint32_t, shard.count);
    uint32_t longest = MIN(plan->jobs.count / shard.count + 1, (uint32_t)LONGEST_PIECE);
    Words jobs = {0};
    for (uint32_t first = 0, end, run_end = 0; first < plan->jobs.count; first = end) {
        run_end = first < run_end ? run_end : plan_run_end(plan, first);
        end = MIN(run_end, first + longest);
        if (!job_is_among(&plan->jobs.items[first], shaders))
            continue;
        uint32_t taker = least_loaded(loads, shard.count);
        loads[taker] += end - first;
        for (uint32_t job = first; taker + 1 == shard.number && job < end; job++)
            ARRAY_PUSH(arena, jobs, job);
    }
    return jobs;
}

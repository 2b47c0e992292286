#include "watch/order.h"

#include <stdlib.h>

static int compare_ranks(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void rank_due_jobs(DirtySet *dirty) {
    dirty->ranks.count = 0;
    FOR_EACH(uint32_t, index, dirty->due) {
        WatchedJob *job = &dirty->jobs[*index];
        job->is_listed = job->phase == JOB_DUE;
        if (!job->is_listed)
            continue;
        uint64_t tier = (uint64_t)!job->is_wanted << 31 | (~job->due_at & INT32_MAX);
        dirty->due.items[dirty->ranks.count] = *index;
        ARRAY_PUSH(&dirty->arena, dirty->ranks, tier << 32 | *index);
    }
    dirty->due.count = dirty->ranks.count;
    if (dirty->ranks.count)
        qsort(dirty->ranks.items, dirty->ranks.count, sizeof(uint64_t), compare_ranks);
}

void queue_first_tier(DirtySet *dirty, Engine *engine) {
    pool_drop_waiting(engine->pool);
    rank_due_jobs(dirty);
    dirty->queued.count = 0;
    FOR_EACH(uint64_t, rank, dirty->ranks)
        if (*rank >> 32 == dirty->ranks.items[0] >> 32)
            ARRAY_PUSH(&dirty->arena, dirty->queued, (uint32_t)*rank);
    dirty->needs_sorting = false;
    engine_queue(engine, dirty->queued);
}

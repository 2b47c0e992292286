#include "watch/order.h"

#include <stdlib.h>

static int compare_ranks(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void rank_due_jobs(JobOrder *order, Board *board) {
    order->ranks.count = 0;
    FOR_EACH(uint32_t, index, board->due) {
        BoardJob *job = &board->jobs[*index];
        job->is_listed = job->phase == JOB_DUE;
        if (!job->is_listed)
            continue;
        uint64_t tier = (uint64_t)!job->is_wanted << 31 | (~job->due_at & INT32_MAX);
        board->due.items[order->ranks.count] = *index;
        ARRAY_PUSH(order->arena, order->ranks, tier << 32 | *index);
    }
    board->due.count = order->ranks.count;
    if (order->ranks.count)
        qsort(order->ranks.items, order->ranks.count, sizeof(uint64_t), compare_ranks);
}

void queue_first_tier(JobOrder *order, Board *board, Pool *pool) {
    const Job *jobs = board->workspace.plan.jobs.items;
    pool_drop_waiting(pool);
    rank_due_jobs(order, board);
    order->queued.count = 0;
    FOR_EACH(uint64_t, rank, order->ranks)
        if (*rank >> 32 == order->ranks.items[0] >> 32)
            ARRAY_PUSH(order->arena, order->queued, (uint32_t)*rank);
    const uint32_t *queued = order->queued.items;
    for (uint32_t first = 0, end = 0; first < order->queued.count; first = end) {
        const Job *job = &jobs[queued[first]];
        while (end < order->queued.count && text_equal(jobs[queued[end]].source, job->source))
            end++;
        pool_add(pool, job->group->language == KILN_LANGUAGE_GLSL ? KILN_LANGUAGE_GLSL : LANE_WITHOUT_SETUP,
                 (Run){queued + first, end - first});
    }
    board->has_news = false;
    pool_dispatch(pool);
}

#include "pipeline/queue.h"

enum { SETUP_NANOSECONDS = 90 * 1000 * 1000, JOBS_TO_JUDGE_BY = 8 };

static uint64_t worker_bit(uint32_t worker) {
    return UINT64_C(1) << worker % 64;
}

static Lane *find_lane(Queue *queue, uint64_t setup) {
    FOR_EACH(Lane *, lane, queue->lanes)
        if ((*lane)->setup == setup)
            return *lane;
    ARRAY_PUSH(queue->arena, queue->lanes, NEW(queue->arena, Lane));
    ARRAY_LAST(queue->lanes)->setup = setup;
    return ARRAY_LAST(queue->lanes);
}

void queue_add(Queue *queue, uint64_t setup, Run run) {
    Lane *lane = find_lane(queue, setup);
    ARRAY_PUSH(queue->arena, lane->runs, run);
    lane->waiting_count += run.count;
    queue->waiting_count += run.count;
}

// Not if the lane's workers will be done before a new one is set up.
static bool is_worth_joining(const Queue *queue, const Lane *lane) {
    if (lane->setup == LANE_WITHOUT_SETUP || lane->timed_count < JOBS_TO_JUDGE_BY)
        return true;
    uint64_t left = lane->nanoseconds / lane->timed_count * lane->waiting_count;
    return left >= (uint64_t)SETUP_NANOSECONDS * (uint64_t)__builtin_popcountll(lane->workers & ~queue->absent);
}

// Best is a lane that the worker is set up for, then one that has no worker, then the fullest.
static Lane *choose_lane(const Queue *queue, uint32_t worker) {
    Lane *best = NULL;
    uint64_t best_score = 0;
    FOR_EACH(Lane *, each, queue->lanes) {
        Lane *lane = *each;
        bool is_own = lane->workers & worker_bit(worker);
        uint64_t score = (uint64_t)is_own << 33 | (uint64_t)!lane->workers << 32 | lane->waiting_count;
        if (lane->waiting_count && score > best_score && (is_own || is_worth_joining(queue, lane))) {
            best = lane;
            best_score = score;
        }
    }
    return best;
}

static Run take_run(Queue *queue, Lane *lane) {
    if (lane->next_run < lane->runs.count)
        return lane->runs.items[lane->next_run++];
    Run *longest = &(Run){0};
    for (Seat *seat = queue->seats; seat < queue->seats + queue->seat_count; seat++)
        if (seat->lane == lane && seat->run.count > longest->count)
            longest = &seat->run;
    uint32_t taken = (longest->count + 1) / 2;
    longest->count -= taken;
    return (Run){longest->jobs + longest->count, taken};
}

bool queue_take(Queue *queue, uint32_t worker, Turn *turn) {
    Seat *seat = &queue->seats[worker];
    if (!seat->run.count) {
        if (!(seat->lane = choose_lane(queue, worker)))
            return false;
        seat->run = take_run(queue, seat->lane);
    }
    Lane *lane = seat->lane;
    *turn = (Turn){*seat->run.jobs++, lane->workers & worker_bit(worker) ? lane : NULL};
    seat->run.count--;
    lane->workers |= worker_bit(worker);
    lane->waiting_count--;
    queue->waiting_count--;
    return true;
}

void queue_set_absent(Queue *queue, uint32_t worker, bool is_absent) {
    queue->absent = is_absent ? queue->absent | worker_bit(worker) : queue->absent & ~worker_bit(worker);
}

void queue_note_time(Turn turn, uint64_t nanoseconds) {
    if (turn.timed_lane) {
        turn.timed_lane->timed_count++;
        turn.timed_lane->nanoseconds += nanoseconds;
    }
}

void queue_clear(Queue *queue) {
    FOR_EACH(Lane *, lane, queue->lanes)
        (*lane)->runs.count = (*lane)->next_run = (*lane)->waiting_count = 0;
    memset(queue->seats, 0, queue->seat_count * sizeof *queue->seats);
    queue->waiting_count = 0;
}

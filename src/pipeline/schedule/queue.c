#include "pipeline/schedule/queue.h"

#include "base/hash.h"

enum { SETUP_NANOSECONDS = 90 * 1000 * 1000, JOBS_TO_JUDGE_BY = 8 };

void shuffle_jobs(uint32_t *jobs, uint32_t count) {
    for (uint32_t left = count; left > 1; left--) {
        uint32_t *chosen = &jobs[hash_for_table(BYTES_OF(left)) % left], job = *chosen;
        *chosen = jobs[left - 1];
        jobs[left - 1] = job;
    }
}

Queue queue_create(Arena *arena, uint32_t worker_count) {
    return (Queue){arena, NEW_ARRAY(arena, Assignment, worker_count), .worker_count = worker_count};
}

static uint64_t worker_bit(uint32_t worker) {
    return UINT64_C(1) << worker % 64;
}

static SetupGroup *find_group(Queue *queue, uint64_t setup) {
    FOR_EACH(SetupGroup *, group, queue->groups)
        if ((*group)->setup == setup)
            return *group;
    ARRAY_PUSH(queue->arena, queue->groups, NEW(queue->arena, SetupGroup));
    ARRAY_LAST(queue->groups)->setup = setup;
    return ARRAY_LAST(queue->groups);
}

void queue_add(Queue *queue, uint64_t setup, JobSpan span) {
    SetupGroup *group = find_group(queue, setup);
    ARRAY_PUSH(queue->arena, group->spans, span);
    group->waiting_count += span.count;
    queue->waiting_count += span.count;
}

// It is not if the group's workers will be done before a new one is set up.
static bool is_worth_joining(const Queue *queue, const SetupGroup *group) {
    if (group->setup == NO_SETUP || group->timed_count < JOBS_TO_JUDGE_BY)
        return true;
    uint64_t left = group->nanoseconds / group->timed_count * group->waiting_count;
    return left >= (uint64_t)SETUP_NANOSECONDS * (uint64_t)__builtin_popcountll(group->workers & ~queue->absent);
}

// Best is a group that the worker is set up for, then one that has no worker, then the fullest.
static SetupGroup *choose_group(const Queue *queue, uint32_t worker) {
    SetupGroup *best = NULL;
    uint64_t best_score = 0;
    FOR_EACH(SetupGroup *, each, queue->groups) {
        SetupGroup *group = *each;
        bool is_own = group->workers & worker_bit(worker);
        uint64_t score = (uint64_t)is_own << 33 | (uint64_t)!group->workers << 32 | group->waiting_count;
        if (group->waiting_count && score > best_score && (is_own || is_worth_joining(queue, group))) {
            best = group;
            best_score = score;
        }
    }
    return best;
}

static JobSpan take_span(Queue *queue, SetupGroup *group) {
    if (group->next_span < group->spans.count)
        return group->spans.items[group->next_span++];
    JobSpan *longest = &(JobSpan){0};
    for (Assignment *assignment = queue->assignments; assignment < queue->assignments + queue->worker_count;
         assignment++)
        if (assignment->group == group && assignment->span.count > longest->count)
            longest = &assignment->span;
    uint32_t taken = (longest->count + 1) / 2;
    longest->count -= taken;
    return (JobSpan){longest->jobs + longest->count, taken};
}

bool queue_take(Queue *queue, uint32_t worker, TakenJob *taken) {
    Assignment *assignment = &queue->assignments[worker];
    if (!assignment->span.count) {
        if (!(assignment->group = choose_group(queue, worker)))
            return false;
        assignment->span = take_span(queue, assignment->group);
    }
    SetupGroup *group = assignment->group;
    *taken = (TakenJob){*assignment->span.jobs++, group->workers & worker_bit(worker) ? group : NULL};
    assignment->span.count--;
    group->workers |= worker_bit(worker);
    group->waiting_count--;
    queue->waiting_count--;
    return true;
}

void queue_set_absent(Queue *queue, uint32_t worker, bool is_absent) {
    queue->absent = is_absent ? queue->absent | worker_bit(worker) : queue->absent & ~worker_bit(worker);
}

void queue_note_time(TakenJob taken, uint64_t nanoseconds) {
    if (taken.timed_group) {
        taken.timed_group->timed_count++;
        taken.timed_group->nanoseconds += nanoseconds;
    }
}

void queue_clear(Queue *queue) {
    FOR_EACH(SetupGroup *, group, queue->groups)
        (*group)->spans.count = (*group)->next_span = (*group)->waiting_count = 0;
    memset(queue->assignments, 0, queue->worker_count * sizeof *queue->assignments);
    queue->waiting_count = 0;
}

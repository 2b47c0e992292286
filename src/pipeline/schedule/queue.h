// Which worker does which job next.
//
// The jobs of one source form a span and go to one worker, which keeps the source's tokens and its recent results.
// Spans are grouped by the set-up that they need: glslang takes as long to build the tables for one #version as to
// compile a hundred small shaders. A worker stays with its group while that has work, and then steals half of what
// another worker has left.
#pragma once

#include "base/array.h"

#include <stdbool.h>

enum { NO_SETUP = 0 };

typedef struct JobSpan {
    const uint32_t *jobs;
    uint32_t count;
} JobSpan;

typedef struct SetupGroup {
    uint64_t setup;
    ARRAY(JobSpan) spans;
    uint32_t next_span;
    uint32_t waiting_count; // jobs not yet handed out
    uint32_t timed_count;   // the compiled jobs, except each worker's first, which includes the set-up
    uint64_t nanoseconds;   // of those
    uint64_t workers;       // a bit for each that is set up for the group
} SetupGroup;

typedef struct Assignment {
    SetupGroup *group;
    JobSpan span; // the jobs that it has yet to take
} Assignment;

typedef struct Queue {
    Arena *arena;
    Assignment *assignments; // one for each worker
    uint32_t worker_count;
    ARRAY(SetupGroup *) groups;
    uint32_t waiting_count;
    uint64_t absent; // a bit for each worker that may not work for now
} Queue;

typedef struct TakenJob {
    uint32_t job;
    SetupGroup *timed_group; // NULL if the job's time includes the set-up
} TakenJob;

// For the jobs of one source that an outside compiler does. In the plan's order, two workers often come to equal jobs
// at the same time, again and again, and one of them only waits.
void shuffle_jobs(uint32_t *jobs, uint32_t count);

Queue queue_create(Arena *arena, uint32_t worker_count);
void queue_add(Queue *queue, uint64_t setup, JobSpan span);
// Returns false if there is nothing that this worker should take now.
bool queue_take(Queue *queue, uint32_t worker, TakenJob *taken);
// What an absent worker has left goes to the others.
void queue_set_absent(Queue *queue, uint32_t worker, bool is_absent);
void queue_note_time(TakenJob taken, uint64_t nanoseconds);
// Drops what is waiting, and remembers which workers are set up for what.
void queue_clear(Queue *queue);

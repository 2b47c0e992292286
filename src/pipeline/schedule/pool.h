// Worker processes on a libuv loop. They are processes so that a crash in a library fails one job and no more.
#pragma once

#include "pipeline/schedule/queue.h"
#include "pipeline/schedule/resources.h"
#include "pipeline/worker/task.h"

#include <uv.h>

// For workers that do something else than compile. They get one message for each job, and answer it with one.
typedef struct PoolService {
    const char *command; // in place of `worker`
    const char *subject; // what a crash is blamed on
    bool is_quiet;       // what they print is thrown away
    void (*ask)(void *context, Buffer *question, uint32_t job);
    // `failure` is NULL, or why there is no answer.
    void (*answer)(void *context, uint32_t job, RecordReader *answer, const char *failure);
    bool starts_gradually; // for workers that take long to start, and longer if many do at once
} PoolService;

// Jobs are the client's own numbers. What `describe` and `finish` get lasts until they return.
typedef struct PoolClient {
    void *context;
    Task (*describe)(void *context, Arena *arena, uint32_t job);
    void (*finish)(void *context, Arena *arena, uint32_t job, const Outcome *outcome);
    const PoolService *service; // in place of those two; may be NULL
} PoolClient;

typedef struct Pool Pool;

// Starts the workers as `program worker`. With spare cores, all but the first work only while they hold one.
Pool *pool_create(Arena *arena, uv_loop_t *loop, const char *program, BuildResources resources, PoolClient client);

// Queues a span, whose array must outlast it. Nothing is handed out before the next pool_dispatch.
void pool_add(Pool *pool, uint64_t setup, JobSpan span);
// Gives each of the first few workers, which must be idle, all of these few jobs.
void pool_give_each(Pool *pool, Words jobs);
void pool_dispatch(Pool *pool);
uint32_t pool_waiting_count(const Pool *pool);
// Whether any job has been handed to a worker and is not finished.
bool pool_is_running(const Pool *pool);
// Drops the jobs that no worker has yet.
void pool_drop_waiting(Pool *pool);
// Kills the workers that have spent longer on an unwanted job than a new worker takes to warm up. Those jobs fail.
void pool_cancel(Pool *pool, bool (*is_unwanted)(void *context, uint32_t job));

// Ends the workers, and drops the jobs that are not finished. The loop then runs out.
void pool_stop(Pool *pool);
// After the loop has run out. Gives the spare cores back.
void pool_destroy(Pool *pool);

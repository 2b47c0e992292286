// Worker processes on a libuv loop. They are processes so that a crash in a library fails one job and no more.
#pragma once

#include "base/spare_cores.h"
#include "pipeline/queue.h"
#include "pipeline/resources.h"
#include "pipeline/task.h"

#include <uv.h>

// Jobs are numbers that only the client understands. What `describe` and `finish` get lasts until they return.
typedef struct PoolClient {
    void *context;
    Task (*describe)(void *context, Arena *arena, uint32_t job);
    void (*finish)(void *context, Arena *arena, uint32_t job, const Outcome *outcome);
} PoolClient;

typedef struct Pool Pool;

// Starts the workers as `program worker`. With `spare_cores`, all but the first work only while they have one of those.
Pool *pool_create(Arena *arena, uv_loop_t *loop, const char *program, Resources resources, SpareCores *spare_cores,
                  PoolClient client);

// Queues a run, whose array must outlast it. Nothing is handed out before the next pool_dispatch.
void pool_add(Pool *pool, uint64_t setup, Run run);
// Gives each of the first few workers, which must be idle, all of these few jobs. Returns how many it has handed out.
uint32_t pool_give_each(Pool *pool, Words jobs);
void pool_dispatch(Pool *pool);
uint32_t pool_waiting_count(const Pool *pool);
// Drops the jobs that no worker has yet.
void pool_drop_waiting(Pool *pool);
// Kills the workers that have spent longer on an unwanted job than a new worker takes to warm up. Those jobs fail.
void pool_cancel(Pool *pool, bool (*is_unwanted)(void *context, uint32_t job));

// Ends the workers, and drops the jobs that are not finished. The loop then runs out.
void pool_stop(Pool *pool);
// After the loop has run out.
void pool_destroy(Pool *pool);

// Runs a workspace's jobs, for `kiln build`, `kiln watch` and the edges of build.ninja alike. It hands them to the
// workers or the farm, records their outcomes in the state and the report, and keeps the caches. Its client chooses
// the jobs and runs the loop.
#pragma once

#include "pipeline/remote/uploader.h"
#include "pipeline/schedule/farm.h"
#include "pipeline/schedule/pool.h"
#include "pipeline/schedule/report.h"

// Only `finish` is required. With `start`, workers send their outputs back, and they are written only if `accept`
// agrees.
typedef struct EngineClient {
    void *context;
    // A job is on its way to a worker, perhaps not for the first time. Returns its Task.generation.
    uint32_t (*start)(void *context, uint32_t job);
    // Whether to record the outcome, whose inputs it may replace. If not, the client must queue the job again.
    bool (*accept)(void *context, Arena *arena, uint32_t job, Outcome *outcome);
    // The outcome has been recorded.
    void (*finish)(void *context, Arena *arena, uint32_t job, const Outcome *outcome);
    // For engine_cancel_unwanted.
    bool (*is_unwanted)(void *context, uint32_t job);
} EngineClient;

typedef struct EngineOptions {
    BuildResources resources;
    BuildReport *report;
    Trace *trace;    // may be NULL
    bool is_one_off; // it is given all its jobs at once and then ends, so it may upload results and use the farm
} EngineOptions;

typedef struct Engine {
    Workspace *workspace; // the client may replace it while no job is queued or running
    EngineOptions options;
    EngineClient client;
    Pool *pool;
    uint64_t cached_size;   // added to the cache, and not yet accounted for
    uint32_t filling_count; // of the jobs that are left to compile only for the cache

    bool may_fetch; // from the shared cache; the client may clear it
    bool has_warned_of_server, has_lost_server;
    Uploader *uploader; // may be NULL

    Farm *farm;        // may be NULL
    bool is_deferring; // workers leave what no cache has to the farm
    uint32_t deferred_count;
    const char **farm_results; // for each job of the plan
} Engine;

// Starts the workers.
Engine *engine_create(Arena *arena, uv_loop_t *loop, Workspace *workspace, EngineOptions options, EngineClient client);

// The jobs are in the plan's order, which this may change. Their array must last until each has started, or has been
// dropped from the pool.
void engine_queue(Engine *engine, Words jobs);
// For an engine that is idle. Nothing is written, recorded or reported for these jobs.
void engine_fill_cache_and_stop(Engine *engine, Words jobs);
// Has idle workers load what the plan's compilers need, so that the first real job does not wait for that.
void engine_warm_up(Engine *engine, Arena *scratch);
void engine_cancel_unwanted(Engine *engine);
// Removes the oldest entries of the cache if the jobs so far have taken it past its size.
void engine_trim_cache(Engine *engine, Arena *scratch);

// Ends the workers and the launchers, and drops the jobs that are not finished. The loop then runs out.
void engine_stop(Engine *engine);
// After the loop has run out. Waits for the uploads, unless `is_interrupted`.
void engine_destroy(Engine *engine, bool is_interrupted);

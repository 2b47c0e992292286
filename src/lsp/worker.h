// A process that compiles jobs to their end. It keeps the server quick meanwhile, can be stopped, and takes a library's
// crash for it.
#pragma once

#include "lsp/jobs.h"

#include <uv.h>

typedef struct CheckTask {
    OpenProject *project; // NULL if the worker is idle
    uint32_t job, change_count;
    uint64_t start_time;
} CheckTask;

typedef struct CheckWorker {
    Editor *editor;
    uv_loop_t *loop;
    void (*on_idle)(void *context);
    void *context;
    char program[4096];
    struct CheckProcess *process; // NULL until one is needed
    CheckTask task;
} CheckWorker;

void check_worker_start(CheckWorker *worker, Editor *editor, uv_loop_t *loop, void (*on_idle)(void *), void *context);
// The result goes to the project, unless that changes first.
void check_worker_send(CheckWorker *worker, Arena *scratch, OpenProject *project, uint32_t job, bool wants_reflection);
// Stops a task that has long been stale, or that passes the limit of time.
void check_worker_mind_time(CheckWorker *worker);
void check_worker_end(CheckWorker *worker);

// The process itself.
void check_worker_serve(void);

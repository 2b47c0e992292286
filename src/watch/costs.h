// Tells what each save has done to the costs of its jobs.
//
// Workers of the lowest priority measure the modules that are already published, so no reload waits for them. They
// start with every job, to learn the figures that a save is compared with, and a save's jobs go before the rest.
#pragma once

#include "cost/cost.h"

typedef struct CostWatcher CostWatcher;

typedef struct CostListener {
    void *context;
    void (*announce)(void *context, Bytes event);
    bool prints_text;
} CostListener;

CostWatcher *cost_watcher_create(Arena *arena, uv_loop_t *loop, CostOptions options, CostListener listener);
// The workspace must last until the next one is set. Jobs keep their figures if they keep their outputs' paths.
void cost_watcher_set_plan(CostWatcher *watcher, const Workspace *workspace);
// `is_news` is false for a job of the first build.
void cost_watcher_note_module(CostWatcher *watcher, uint32_t job, Hash module, bool is_news);
// Hands out work. Call it when no job is being built.
void cost_watcher_advance(CostWatcher *watcher);
// Ends the workers. The next call of cost_watcher_advance starts others, in the working folder of that time.
void cost_watcher_stop(CostWatcher *watcher);
// After the loop has run out.
void cost_watcher_destroy(CostWatcher *watcher);

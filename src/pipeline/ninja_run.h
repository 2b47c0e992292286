// The Ninja that `kiln build` starts, whose edges ask the build for their batches and wait for its answer.
#pragma once

#include "base/platform.h"
#include "pipeline/ninja.h"

// Set the first four and zero the rest. It must not move once started.
typedef struct NinjaRun {
    Arena *arena;
    void *context;
    void (*on_request)(void *context, uint32_t batch);
    void (*on_end)(void *context);

    bool is_listening, has_failed;
    Buffer printed;
    Mailbox mailbox;
    uv_file ways_back[BATCH_COUNT]; // to the edges that wait, or -1
    uv_poll_t mailbox_watcher;
    uv_process_t process;
    uv_pipe_t output;
    char read_space[1024];
} NinjaRun;

// `batches` has a bit for each that is wanted. Returns a libuv error, after which the run must still be stopped.
int ninja_run_start(NinjaRun *run, uv_loop_t *loop, const char *folder, unsigned batches);
// These two do nothing to a run that is not under way.
void ninja_run_answer(NinjaRun *run, uint32_t batch, bool succeeded);
// Fails the edges that wait or are yet to ask, so that Ninja ends by itself.
void ninja_run_stop(NinjaRun *run);

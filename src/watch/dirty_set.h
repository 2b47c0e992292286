// One plan, kept in memory: which jobs read each file, which files are being saved, and which jobs are due.
//
// A file is held from the first sign of a save until the save is over. No result that depends on a held file is
// accepted, so nothing made from half a file is published. When the plan is outdated, a new dirty set replaces this.
#pragma once

#include "pipeline/pipeline.h"
#include "pipeline/worker/task.h"
#include "watch/file_watcher.h"

typedef enum JobPhase {
    JOB_IDLE,
    JOB_DUE,
    JOB_RUNNING,
    JOB_SUPERSEDED, // running, on files that have changed since
    JOB_DEFERRED,   // until a held file is released
} JobPhase;

typedef struct WatchedJob {
    Hash module, reflection; // as last announced
    JobPhase phase;
    uint32_t due_at; // a value of DirtySet.generation
    uint32_t mark;
    bool is_listed; // in DirtySet.due
    bool is_wanted; // a game has asked for it
    bool has_failed;
} WatchedJob;

typedef struct WatchedFile {
    Words readers;       // jobs; some may no longer read it
    uint64_t held_until; // by the loop's clock
    bool is_followed, is_held, has_waited;
} WatchedFile;

typedef struct DirtySet {
    Arena arena, scratch;
    uv_loop_t *loop;
    FileWatcher *watcher;
    Diagnostics diagnostics;
    Pipeline pipeline;
    WatchedJob *jobs;         // NULL if no plan could be made
    ARRAY(WatchedFile) files; // as in the state
    Words held, due, deferred;
    ARRAY(uint64_t) ranks; // of the due jobs: each a tier and then a job's number
    Words queued;          // what the engine was last given
    uint32_t generation;   // see Task
    uint32_t mark, failed_count;
    bool needs_sorting;  // the order of the due jobs may have changed
    const char *changed; // the last file that made a job due

    Hash *plan_hashes, plan_hash; // of each of the plan's inputs, and of all
    Words touched_inputs;         // those that may have changed
    bool *is_input_touched;
    uint64_t check_requested_at, check_at; // of the pending check of the plan's inputs; `check_at` is 0 for none
    bool is_outdated;
} DirtySet;

// Locks the output folder, looks at every file and makes the plan. If that fails, there are diagnostics or the
// workspace is busy, and only the plan's inputs are watched. `last` is the dirty set before, or NULL.
DirtySet *dirty_set_create(uv_loop_t *loop, Overrides overrides, bool polls, DirtySet *last);
void dirty_set_destroy(DirtySet *dirty);

// Releases the files whose saves are over, makes their readers due, and checks the plan if that is pending. Returns
// when to call again, or UINT64_MAX.
uint64_t dirty_set_advance(DirtySet *dirty);
// Whether the plan is outdated, and its inputs have stopped changing.
bool dirty_set_needs_replacing(const DirtySet *dirty);
void dirty_set_invalidate_plan(DirtySet *dirty);

// Whether something else has replaced or removed what the job wrote.
bool dirty_set_output_differs(const DirtySet *dirty, uint32_t job);
void dirty_set_add(DirtySet *dirty, uint32_t index);
// Whether a running job's outcome is of the files as they are. If so, the job counts as a reader of its inputs, and
// the outcome must be recorded. If not, the job will run again.
bool dirty_set_accept(DirtySet *dirty, Arena *scratch, uint32_t index, Outcome *outcome);

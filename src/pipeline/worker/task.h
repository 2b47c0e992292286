// The messages between the engine and its workers.
#pragma once

#include "base/messages.h"
#include "base/stamp.h"
#include "pipeline/cache/entry.h"
#include "pipeline/remote/shared_cache.h"

// The first message to a worker. Credentials travel here, where no other process can read them.
typedef struct WorkerSetup {
    const char *cache_folder; // may be NULL
    SharedCache shared;
    Dependencies known_files; // as the state last saw them; the outside compilers' files are among them
} WorkerSetup;

// A job, complete in itself: a worker knows nothing of manifests.
typedef struct Task {
    const char *source;
    JobFiles files;
    Settings settings;
    // 0, or a number that a watcher raises whenever files change. The worker reads files anew when the number changes,
    // and sends the product back unpublished, since only the watcher knows whether a save was under way.
    uint32_t generation;
    bool is_warm_up;         // it is compiled only to load the compiler, and nothing is written
    bool may_fetch;          // from the shared cache
    bool returns_entry;      // the outcome has the cache entry, unless that was fetched or sent before
    bool defers;             // if no cache has it, it is left for the farm
    const char *farm_result; // a file that may have its entry, or NULL
} Task;

Task task_of(Arena *arena, const Job *job);

typedef enum Work {
    WORK_COMPILED,
    WORK_SHARED, // an equal permutation had just been compiled
    WORK_CACHED,
    WORK_FETCHED,
    WORK_FARMED,
    WORK_DEFERRED, // the outcome has only the key and the inputs
    WORK_COUNT,
} Work;

typedef enum JobStep { STEP_PREPROCESS, STEP_LOOK_UP, STEP_COMPILE, STEP_STORE, STEP_COUNT } JobStep;

typedef struct Outcome {
    bool succeeded;
    bool inputs_changed_meanwhile; // while an outside compiler ran, so `inputs` may not be what it read
    bool always_runs;              // its outside compiler may read more than `inputs`
    bool module_was_known;
    Work work;
    uint32_t worker; // which the pool fills in
    uint64_t started_at, nanoseconds;
    uint64_t step_ends[STEP_COUNT]; // 0 for a step that was left out
    TimedCompiles compiles;         // that made its product, here or for a cache
    uint64_t cached_size;           // what the job added to the cache
    Observation output, reflection, pdb;
    Dependencies inputs;
    Diagnostics diagnostics;
    JobOutput unpublished; // see Task.generation
    Hash key;
    Bytes entry; // see Task.returns_entry; empty for none
    ServerError error;
} Outcome;

JobTime outcome_time(const Outcome *outcome);

void setup_send(Buffer *stream, const WorkerSetup *setup);
void task_send(Buffer *stream, const Task *task);
void outcome_send(Buffer *stream, const Outcome *outcome);

// Waits for it. Returns false if the other side has gone.
bool setup_receive(Arena *arena, uv_file channel, WorkerSetup *setup);
// Each takes one whole message off the front of `stream`, or returns false. The result points into the stream.
bool task_receive(Arena *arena, Bytes *stream, Task *task);
bool outcome_receive(Arena *arena, Bytes *stream, Outcome *outcome);

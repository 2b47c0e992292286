// What a build and its workers say to each other.
#pragma once

#include "base/messages.h"
#include "base/stamp.h"
#include "pipeline/shared_cache.h"
#include "project/plan.h"

// The first message to a worker. Credentials travel here, where no other process can read them.
typedef struct WorkerSetup {
    const char *cache_folder; // may be NULL
    SharedCache shared;
} WorkerSetup;

// A job, complete in itself: a worker knows nothing of manifests.
typedef struct Task {
    const char *source, *output;
    Settings settings;
    // A watcher counts the changes to files here, from 1. The worker reads files anew when the number changes, and
    // sends the product back unpublished, since only the watcher knows whether a save was under way.
    uint32_t reading;
    bool only_warms;         // it is compiled whatever the caches have, for the sake of what the worker keeps
    bool may_fetch;          // from the shared cache
    bool offers;             // the outcome brings the entry, unless that was fetched or an earlier outcome did
    bool defers;             // what no cache has is not compiled: see farm.h
    const char *farm_result; // a file that may have its entry, or NULL
} Task;

Task task_of(Arena *arena, const Job *job);

typedef struct Product {
    Bytes output, reflection;
} Product;

// What a job asked of the file system, and the answer.
typedef struct Dependency {
    const char *path; // a query: see query.h
    Observation seen;
} Dependency;

typedef ARRAY(Dependency) Dependencies;

typedef enum Work {
    WORK_COMPILED,
    WORK_SHARED, // an equal permutation had just been compiled
    WORK_CACHED,
    WORK_FETCHED,
    WORK_FARMED,
    WORK_DEFERRED, // the outcome has only the key and the inputs
    WORK_COUNT,
} Work;

typedef enum Step { STEP_PREPROCESS, STEP_LOOK_UP, STEP_COMPILE, STEP_STORE, STEP_COUNT } Step;

typedef struct Outcome {
    bool succeeded;
    bool is_doubtful; // an input changed while an outside compiler ran, so `inputs` may not be what it read
    bool always_runs; // its outside compiler may read more than `inputs`
    bool module_was_known;
    Work work;
    uint32_t worker; // which the pool fills in
    uint64_t started_at, nanoseconds;
    uint64_t step_ends[STEP_COUNT]; // 0 for a step that was left out
    uint64_t cached_size;           // what the job added to the cache
    Observation output, reflection;
    Dependencies inputs;
    Diagnostics diagnostics;
    Product unpublished; // see Task.reading
    Hash key;
    Bytes offer; // empty for none
    ServerTrouble trouble;
} Outcome;

void setup_send(Buffer *stream, const WorkerSetup *setup);
void task_send(Buffer *stream, const Task *task);
void outcome_send(Buffer *stream, const Outcome *outcome);

// Waits for it. Returns false if the other side has gone.
bool setup_receive(Arena *arena, uv_file channel, WorkerSetup *setup);
// Each takes one whole message off the front of `stream`, or returns false. The result points into the stream.
bool task_receive(Arena *arena, Bytes *stream, Task *task);
bool outcome_receive(Arena *arena, Bytes *stream, Outcome *outcome);

// What a build and its workers say to each other.
#pragma once

#include "base/messages.h"
#include "base/stamp.h"
#include "compile/options.h"

// A job, complete in itself: a worker knows nothing of manifests.
typedef struct Task {
    const char *source, *output;
    Settings settings;
    // A watcher counts the changes to files here, from 1. The worker reads files anew when the number changes, and
    // sends the product back unpublished, since only the watcher knows whether a save was under way.
    uint32_t reading;
} Task;

typedef struct Product {
    Bytes output, reflection;
} Product;

// A file that was read, a path that was tried and not found, or a folder that was searched.
typedef struct Dependency {
    const char *path;
    Observation seen;
} Dependency;

typedef ARRAY(Dependency) Dependencies;

typedef enum Work {
    WORK_COMPILED,
    WORK_SHARED, // an equal permutation had just been compiled
    WORK_CACHED,
} Work;

typedef struct Outcome {
    bool succeeded;
    bool is_doubtful; // an input changed while an outside compiler ran, so `inputs` may not be what it read
    bool module_was_known;
    Work work;
    uint64_t nanoseconds;
    uint64_t cached_size; // what the job added to the cache
    Observation output, reflection;
    Dependencies inputs;
    Diagnostics diagnostics;
    Product unpublished; // see Task.reading
} Outcome;

void task_send(Buffer *stream, const Task *task);
void outcome_send(Buffer *stream, const Outcome *outcome);

// Each takes one whole message off the front of `stream`, or returns false. The result points into the stream.
bool task_receive(Arena *arena, Bytes *stream, Task *task);
bool outcome_receive(Arena *arena, Bytes *stream, Outcome *outcome);

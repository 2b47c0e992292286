// The events of `kiln build --json` and of docs/watch.md. Each is a JSON object on one line, with its line end.
#pragma once

#include "pipeline/worker/task.h"

typedef struct JobCounts {
    uint32_t rebuilt, failed, not_run;
} JobCounts;

Bytes event_plain(Arena *arena, const char *name);
Bytes event_removed(Arena *arena, const Job *job);
// `job` is NULL for the manifest and for checks between jobs.
Bytes event_diagnosed(Arena *arena, const char *name, const Job *job, const Diagnostics *diagnostics);
Bytes event_rebuilt(Arena *arena, const Job *job, bool module_changed, bool interface_changed,
                    const Diagnostics *warnings);
Bytes event_stale(Arena *arena, const Job *job, const char *reason);
Bytes event_outcome(Arena *arena, const Job *job, const Outcome *outcome);
// For a file that the command line asked for.
Bytes event_written(Arena *arena, const char *path, size_t size);
Bytes event_finished(Arena *arena, bool succeeded, JobCounts counts);
// To the standard output, at once.
void event_print(Bytes event);
// A bundle of `size` bytes follows it.
Bytes event_module(Arena *arena, uint32_t id, size_t size);

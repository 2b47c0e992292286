// Reads files for a worker's session, and remembers what each held at that reading.
#pragma once

#include "base/query.h"
#include "compile/compile.h"
#include "pipeline/task.h"

// Zeroed, it is ready. It must not move once used.
typedef struct Observer {
    Arena arena;
    Map seen; // a query to its Observation
} Observer;

SourceReader observer_reader(Observer *observer);
// Asks only what has not been asked.
Observation observe(Observer *observer, const char *query);
// The session must forget its files at the same time, since the two are of one reading.
void observer_forget(Observer *observer);

// What the compilation has asked of the file system so far.
Dependencies observe_inputs(Observer *observer, const Compilation *compilation);
// The files of the job's outside compiler, and the places where it was looked for.
void observe_program(Observer *observer, const Compilation *compilation, Dependencies *inputs);
// For an outside compiler, which has read the files itself at some time since `start`, by the wall clock. Its own
// files count too.
bool observed_inputs_still_hold(Observer *observer, const Compilation *compilation, int64_t start);

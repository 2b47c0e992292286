// Reads files for a worker's session, and remembers what each held when it was read.
#pragma once

#include "base/query.h"
#include "compile/compile.h"
#include "pipeline/worker/task.h"

// Zero is empty. It must not move once used.
typedef struct Observer {
    Arena arena;
    Map seen;    // a query to its Observation
    Map with_lf; // the Hash of a source whose lines end in CRLF, to the one that it would have with LF
    Arena lasting;
    Map programs; // a query to its latest Observation, which is kept when the rest is forgotten
} Observer;

// Hashing a compiler takes longer than compiling a small shader, so that is not done while its stamp is this one.
void observer_expect_program(Observer *observer, Dependency file);

SourceReader observer_reader(Observer *observer);
// Asks the file system once for each query.
Observation observe(Observer *observer, const char *query);
// The hash that the answer would have in a checkout with LF. For a file that the session has not read, it is its own.
Hash hash_with_lf(const Observer *observer, Observation seen);
// The session must forget its files at the same time, or it would keep contents that were never observed.
void observer_forget(Observer *observer);

// What the compilation has asked of the file system so far.
Dependencies observe_inputs(Observer *observer, const Compilation *compilation);
// The files of the job's outside compiler, and the places where it was looked for.
void observe_program(Observer *observer, const Compilation *compilation, Dependencies *inputs);
// For an outside compiler, which has read the files itself at some time since `start`, by the wall clock. Its own
// files count too.
bool observed_inputs_still_hold(Observer *observer, const Compilation *compilation, int64_t start);

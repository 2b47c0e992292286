// Hands compiles to a launcher: a command such as `srun`, which runs the rest of its line somewhere else.
//
// The farm only supplies cache entries. A job comes here when a worker has found no entry for its key, and goes back
// to a worker afterwards, which checks the entry against this machine's files as it would any other, or else compiles.
// So whatever happens to a node, the outputs are those of a local build.
#pragma once

#include "pipeline/schedule/trace.h"
#include "pipeline/state/workspace.h"

typedef struct FarmClient {
    void *context;
    // The jobs are in the plan's order. `result` is the path of what a node sent for them, or NULL. Both stay valid.
    void (*take_back)(void *context, Words jobs, const char *result);
} FarmClient;

typedef struct Farm Farm;

// The launcher is the project's.
Farm *farm_create(Workspace *workspace, uv_loop_t *loop, Trace *trace, FarmClient client);
// Takes a job whose work was deferred.
void farm_add(Farm *farm, uint32_t job, const Outcome *outcome);
// Once every job is added. The batches start at the loop's next turn.
void farm_start(Farm *farm);
// Ends the launchers, and gives no more jobs back.
void farm_stop(Farm *farm);
// After the loop has run out. Gives one warning if any batch went wrong, and removes the files.
void farm_finish(Farm *farm);

// What follows the compiles: checks between jobs, then the artifacts. Each is done again only if an output that
// it depends on has changed, and not at all while one of its jobs is stale.
#pragma once

#include "pipeline/finish/pairings.h"
#include "pipeline/state/workspace.h"

typedef struct Finishing {
    Pairings pairings;
    bool is_needed;       // the plan has anything to check or to write after its compiles
    bool is_done;         // nothing is left to check or to write
    uint32_t done_at;     // when it last was, by the state's clock; 0 before that
    bool has_written;     // an artifact
    bool has_lost_output; // an output that was read back is not what the state says
} Finishing;

// For a workspace that has its plan.
Finishing finishing_create(const Workspace *workspace);
// Returns false after errors.
bool finishing_run(Finishing *finishing, Workspace *workspace);

// One flag for each of the workspace's artifacts: whether it is missing or out of date.
const bool *find_due_artifacts(Arena *arena, const Finishing *finishing, const Workspace *workspace);
// After a build of some shaders, or of a shard: names their headers, and all bundles, that wait for other jobs.
void warn_of_old_artifacts(Workspace *workspace, Strings shaders);

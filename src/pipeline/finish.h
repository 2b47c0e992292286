// What follows the compiles: checks between jobs, then headers and bundles. Each is done again only if an output that
// it depends on has changed, and not at all while one of its jobs is stale.
#pragma once

#include "pipeline/workspace.h"

// Sets `is_finished` if nothing was left undone. Returns false after errors.
bool workspace_finish(Workspace *workspace);
// After a build of some shaders, or of a shard: names their headers, and all bundles, that wait for other jobs.
void warn_of_old_artifacts(Workspace *workspace, Strings shaders);

// What follows the compiles: checks between jobs, then headers and bundles. Each is done again only if an output that
// it depends on has changed, and not at all while one of its jobs is stale.
#pragma once

#include "pipeline/workspace.h"

// Whether the planned workspace has anything to check, to write or to remove.
bool workspace_needs_finishing(Workspace *workspace);
// Sets `is_finished` if nothing was left undone. Returns false after errors.
bool workspace_finish(Workspace *workspace);
// Returns how many files it removed.
uint32_t workspace_remove_finished(Workspace *workspace);

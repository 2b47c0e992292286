// Removes what Kiln wrote, and nothing else.
//
// An output goes only while it has the content that its job's record says was written. A build that was killed leaves
// outputs with no such record, which are found through the claims.
#pragma once

#include "pipeline/state/workspace.h"

// After a refresh: records in the state the outputs that an interrupted build has written.
void adopt_unrecorded_outputs(Workspace *workspace);
// After workspace_match_jobs: removes what the plan no longer has, and claims what it has.
void remove_old_outputs(Workspace *workspace);

// Removes all that Kiln wrote for the project, and the folders that this empties. Returns the number of outputs.
uint32_t workspace_clean(Workspace *workspace);

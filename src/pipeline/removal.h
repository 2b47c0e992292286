// Removes what Kiln wrote, and nothing else.
//
// An output goes only while it has the content that its job's record says was written. A build that was killed leaves
// outputs with no such record, which are found through the claims.
#pragma once

#include "pipeline/workspace.h"

// Of a workspace whose files have been looked at: takes into the state what it was not told of.
void adopt_stray_outputs(Workspace *workspace);
// Of one that is being planned: removes what the plan no longer has, and claims what it has.
void remove_old_outputs(Workspace *workspace);

// Of an open one: removes all that Kiln wrote for the project, and the folders that this empties. Returns how many
// outputs.
uint32_t workspace_clean(Workspace *workspace);

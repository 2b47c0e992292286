// Checks, before anything is written, that no write costs the user a file.
#pragma once

#include "pipeline/state/workspace.h"

// After workspace_match_jobs. Checks that no two outputs are one file, none is another project's or a file of the
// user's, and none is reached through such a link. The plan has checked that none is a source.
bool check_destinations(Workspace *workspace);

// For files that a command writes besides the build's, such as a bundle or a trace: none is an input or an output of
// the build, or another of these. `is_own` tells the contents that may be replaced.
bool check_extra_outputs(Workspace *workspace, Strings paths, bool (*is_own)(Bytes content));

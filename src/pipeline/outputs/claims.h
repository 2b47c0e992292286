// The paths that a plan may write, which are listed before anything is written. A later build learns from them what a
// killed one may have left, and another project which paths are taken.
#pragma once

#include "base/real_paths.h"
#include "pipeline/state/workspace.h"
#include "project/claims_file.h"

// The workspace's own. If the folder was copied or moved, its claims are about other files, and are not valid.
OutputClaims read_claims(const Workspace *workspace, Arena *arena);
// The files that earlier builds may have written, also if the output folder has since been moved or deleted.
OutputClaims earlier_claims(const Workspace *workspace, Arena *arena);
// The plan's jobs' files, and these artifacts.
OutputClaims plan_claims(const Workspace *workspace, Arena *arena, Strings artifacts);
// Claims the plan's outputs and these artifacts, and gives up the claims in other folders that are no longer used.
void write_claims(Workspace *workspace, Arena *arena, Strings artifacts);
void remove_side_claims(const Workspace *workspace, Arena *arena, Strings kept_folders);

// The set of their real paths.
Map real_folders(RealPaths *paths, Strings folders);
// The plan's output folders other than the project's, each once.
Strings side_folders(const Workspace *workspace, RealPaths *paths);

typedef struct ForeignClaim {
    const char *place, *manifest;
} ForeignClaim;

typedef ARRAY(ForeignClaim) ForeignClaims;

// The outputs that other projects have claimed in the folder. The claims of a project that has gone mean nothing.
ForeignClaims foreign_claims(const Workspace *workspace, RealPaths *paths, const char *folder);

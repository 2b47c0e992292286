// The paths that a plan may write, which are listed before anything is written. A later build learns from them what a
// killed one may have left, and another project which paths are taken.
#pragma once

#include "base/real_paths.h"
#include "pipeline/state/workspace.h"

typedef struct OutputClaims {
    bool is_valid;
    const char *project; // the way from the folder that has the claims to the manifest's
    const char *folder;  // the project's output folder, from the manifest's
    Strings artifacts, outputs;
    Strings side_folders; // that the `output` of a shader or a target names; each has claims of its own
} OutputClaims;

OutputClaims claims_load(Arena *arena, const char *path);
// The workspace's own. If the folder was copied or moved, its claims are about other files, and are not valid.
OutputClaims read_claims(const Workspace *workspace, Arena *arena);
// The modules that earlier builds may have written, also if the output folder has since been moved or deleted.
Strings claimed_outputs(const Workspace *workspace, Arena *arena);
// Claims the plan's outputs and these artifacts, and gives up the claims in other folders that are no longer used.
void write_claims(Workspace *workspace, Arena *arena, Strings artifacts);
void remove_side_claims(const Workspace *workspace, Arena *arena, Strings kept_folders);

// The plan's output folders other than the project's, each once.
Strings side_folders(const Workspace *workspace, RealPaths *paths);

// The real path that an output takes. A file is renamed into place, which replaces a link and does not follow it.
const char *place_of(RealPaths *paths, const char *output);

typedef struct ForeignClaim {
    const char *place, *manifest;
} ForeignClaim;

typedef ARRAY(ForeignClaim) ForeignClaims;

// The outputs that other projects have claimed in the folder. The claims of a project that has gone mean nothing.
ForeignClaims foreign_claims(const Workspace *workspace, RealPaths *paths, const char *folder);

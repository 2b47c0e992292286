// Checks, before anything is written, that no write costs the user a file.
#pragma once

#include "base/file_uses.h"
#include "pipeline/workspace.h"

// Reports a path in the output folder that a link takes out of both that folder and the project.
bool check_link(const Workspace *workspace, RealPaths *paths, const char *folder, const char *path);

// Of a plan whose jobs have their records: no two outputs are one file, none is another project's or a file of the
// user's, and none is reached through such a link. That none is a source is the plan's own concern.
bool check_destinations(Workspace *workspace);

// Whether a job reads the file, whose content has this hash.
bool is_input_of_a_job(const Workspace *workspace, const char *path, Hash content);

// For files that a command writes besides the build's, such as a bundle or a trace: none is an input or an output of
// the build, or another of these. `is_own` tells the contents that may be replaced.
bool check_extra_outputs(Workspace *workspace, Strings paths, bool (*is_own)(Bytes content));

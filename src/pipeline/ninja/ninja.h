// Keeps build.ninja, and the files that go with it, true to the workspace. rules/kiln.ninja tells how Ninja uses them.
#pragma once

#include "pipeline/ninja/build_file.h"

// Before anything is built: reports why build.ninja cannot be written, and returns false, if it cannot.
bool ninja_check_destination(Workspace *workspace);

// Writes build.ninja if the graph has changed, and makes or removes the edges' markers. Unless Ninja is running this
// command, it writes Ninja's logs too. Returns false after errors.
bool ninja_update(Workspace *workspace, const Finishing *finishing, bool is_under_ninja);

// For the check of a Ninja that runs in the output folder itself: keeps Kiln from replacing the logs while that Ninja
// lives, since it appends to them by the ids that it has read. Returns whether they may have been replaced since it
// did.
bool ninja_reserve_logs(Workspace *workspace);

// Tells the Ninja that runs the check, and has this $name, whether it must read build.ninja again.
bool ninja_write_dyndep(Workspace *workspace, const char *name, bool must_reload);

#pragma once

#include "pipeline/state/workspace.h"

// On Windows, reports an output that cannot have its name, and two that differ only in letter case.
bool check_portable_names(Workspace *workspace);

// Finds the options whose values make no difference: those that nothing consults, and those that only #ifdef does.
//
// It preprocesses jobs until it has seen each option used, and asks nothing of the workers. So it says the same
// whichever jobs are built, and wherever their results come from.
#pragma once

#include "pipeline/state/workspace.h"

typedef enum OptionWarnings { WARN_OF_ALL_OPTIONS, WARN_OF_EDITED_SOURCES } OptionWarnings;

// For a workspace whose jobs are matched. Returns the files that the answer depends on.
Dependencies check_options(Workspace *workspace, OptionWarnings warnings);
// The same with no output folder, so that it remembers nothing and writes nothing.
void check_options_afresh(Arena *arena, const Project *project, const Plan *plan, Diagnostics *diagnostics);

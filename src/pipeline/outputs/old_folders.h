// An edit of `output` leaves the state behind with the outputs, so the old folder is found through FOLDER_LIST_FILE.
// A folder that -B chose is not listed, and is never cleaned here.
#pragma once

#include "pipeline/state/workspace.h"

// Cleans the project's output folders that no profile names any more. Returns how many outputs that removed.
uint32_t clean_old_folders(const Project *project, Diagnostics *diagnostics);
// Brings the list up to date: it has the folders that hold a state.
void record_output_folders(const Project *project, Diagnostics *diagnostics);

// The files that Kiln keeps for itself, by their paths from the output folder. ninja/graph.h has those for Ninja.
#pragma once

#include "project/output_folders.h"

#define LOCK_FILE STATE_FOLDER "/lock"
#define STATE_FILE STATE_FOLDER "/state"
#define FINISH_LOG_FILE STATE_FOLDER "/finish-log"
#define OPTION_USES_FILE STATE_FOLDER "/option-uses"
#define WARNINGS_FILE STATE_FOLDER "/warnings"
#define FARM_FOLDER STATE_FOLDER "/farm"
#define USUAL_SOCKET STATE_FOLDER "/watch.sock"
#define SOCKET_LOCK_SUFFIX ".lock"

// A marker is an empty file. This one means that outputs may have been written which the state does not record.
#define UNSAVED_MARKER STATE_FOLDER "/unsaved"
// The last build here had -B, and did not follow the manifest's `output`.
#define CHOSEN_FOLDER_MARKER STATE_FOLDER "/chosen-folder"
// The shared cache has failed in an edge of the running Ninja, so the later edges do not use it.
#define SERVER_ERROR_MARKER STATE_FOLDER "/server-error"

// What Kiln keeps for itself, by its path from the output folder.
#pragma once

#include "project/output_folders.h"

#define LOCK_FILE STATE_FOLDER "/lock"
#define STATE_FILE STATE_FOLDER "/state"
#define LEDGER_FILE STATE_FOLDER "/ledger"
#define WARNINGS_FILE STATE_FOLDER "/warnings"
#define NINJA_RULES_FILE STATE_FOLDER "/rules.ninja"
#define FARM_FOLDER STATE_FOLDER "/farm"
#define USUAL_SOCKET STATE_FOLDER "/watch.sock"
#define SOCKET_LOCK_SUFFIX ".lock"

// A stamp is an empty file, which says something by being there.
#define FINISH_STAMP STATE_FOLDER "/finish.done"
// Outputs may have been written that the state does not tell of.
#define UNSAVED_STAMP STATE_FOLDER "/unsaved"
// The last build here had -B, and did not follow the manifest's `output`.
#define CHOSEN_FOLDER_STAMP STATE_FOLDER "/chosen-folder"
// An edge of this bare Ninja has warned of the shared cache, and the later ones leave it alone.
#define SERVER_TROUBLE_STAMP STATE_FOLDER "/server-trouble"

#pragma once

// The folder, within an output folder, that holds Kiln's own files.
#define STATE_FOLDER ".kiln"
// Says, by being there, that the output folder was not there before Kiln.
#define MADE_FOLDER_STAMP STATE_FOLDER "/made-folder"

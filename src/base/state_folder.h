#pragma once

// The folder, within an output folder, that holds Kiln's own files.
#define STATE_FOLDER ".kiln"
// An empty file, which means that Kiln created the output folder.
#define MADE_FOLDER_STAMP STATE_FOLDER "/made-folder"

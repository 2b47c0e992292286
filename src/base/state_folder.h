#pragma once

// The folder, within an output folder, that holds Kiln's own files.
#define STATE_FOLDER ".kiln"

#pragma once

#include "base/diagnostics.h"

// Adds a note if glslang's messages refuse an extension that the glslang in Kiln's packages has.
void note_newer_extension(const char *messages, const char *path, Diagnostics *diagnostics);

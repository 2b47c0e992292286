// Takes debug information out of a binary module, and leaves every other word as it is.
#pragma once

#include "base/text.h"

#include <kiln/options.h>

// Keeps what `level` asks for. A malformed module comes back whole, for the validator to explain.
Bytes spirv_strip(Arena *arena, Bytes binary, KilnDebugInfo level);
// Takes out the extended instructions for debuggers too. A SPIR-V module must be valid; anything else comes back whole.
Bytes spirv_strip_all(Arena *arena, Bytes binary);

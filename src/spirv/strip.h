// Takes debug information out of a binary module, and leaves every other word as it is.
//
// The module need not be valid. One that is not even whole instructions comes back as it is, for the validator to
// explain.
#pragma once

#include "base/text.h"

#include <kiln/options.h>

// Keeps what `level` asks for, in this machine's byte order.
// Below KILN_DEBUG_SOURCE, no source text and no compiler's command line is left.
Bytes spirv_strip(Arena *arena, Bytes binary, KilnDebugInfo level);
// Cuts each absolute path in the debug information down to its file's name.
Bytes spirv_hide_folders(Arena *arena, Bytes binary);
// Takes out the extended instructions that describe scopes and variables. Names and OpLine stay.
Bytes spirv_without_debug_instructions(Arena *arena, Bytes binary);

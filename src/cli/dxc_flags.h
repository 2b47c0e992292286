// The command lines that `kiln dxc` refuses though it can read them.
#pragma once

#include "compile/arguments.h"

// The first flag that DXC has and Kiln does not, or NULL.
const char *find_unsupported_dxc_flag(Arena *arena, Strings words);
// Why DXC would not take these flags together, or NULL. A manifest may overrule a setting, so it has no such rules.
const char *find_dxc_flag_conflict(Arena *arena, Strings words, Settings settings);

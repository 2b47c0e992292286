// The flags of DXC that it refuses to take as they are given.
#pragma once

#include "compile/options.h"

// Each of these returns NULL, or a message. The first takes the settings of all of the command's flags.
const char *find_dxc_flag_conflict(Arena *arena, Settings given);
const char *find_dxc_option_conflict(Arena *arena, const CompileOptions *options, bool is_spirv);

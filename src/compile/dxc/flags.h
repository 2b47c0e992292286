// The flags of DXC that Kiln does not support, and those that DXC refuses to take as they are given.
#pragma once

#include "compile/options.h"

// The first such word, or NULL.
const char *find_unsupported_dxc_flag(Strings words);

// Each of these returns NULL, or a message. The first takes the settings of all of the command's flags.
const char *find_dxc_flag_conflict(Arena *arena, Settings given);
const char *find_dxc_option_conflict(Arena *arena, const CompileOptions *options, bool is_spirv);

// What `kiln glslc` and `kiln glslang` share, as glslang is behind both of the originals.
#pragma once

#include "cli/command_files.h"

// Those that each job starts with.
Settings glslang_defaults(Arena *arena, bool is_hlsl);
// -DNAME is empty, where DXC's is 1.
Setting glslang_define(Arena *arena, const char *define);
// The stage whose extension this is, as in "frag"; or unknown.
KilnStage glslang_stage(const char *extension);

// Each of these returns NULL, or a message.
const char *add_limits_from_file(CommandFiles *files, const char *path, Settings *settings);
const char *find_setting_not_for_hlsl(Settings settings);

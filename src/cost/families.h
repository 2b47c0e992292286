// The AMD GPUs that Mesa's RADV may be able to compile for without having one.
#pragma once

#include "base/array.h"

// Oldest first. Each version of RADV has only some.
Strings amd_families(Arena *arena);
// Also true of names like those of the newest families, which a later RADV may have.
bool is_amd_family(Arena *arena, const char *name);

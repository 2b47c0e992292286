// The project is what its path leads to, which may become another folder: a checkout is swapped by a rename or a link.
#pragma once

#include "base/text.h"

// The absolute path of the folder, with the links that the user came through. Call it before entering the folder.
const char *checkout_path(Arena *arena, const char *folder);
// Whether the path now leads to another project than the one in the working folder.
bool checkout_is_swapped(const char *path);

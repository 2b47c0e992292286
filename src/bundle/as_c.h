// A bundle as source code, to link into a program.
#pragma once

#include "base/text.h"

// A C file that defines `const unsigned char NAME[]` and `const size_t NAME_size`.
Bytes bundle_as_c(Arena *arena, Bytes bundle, const char *name);

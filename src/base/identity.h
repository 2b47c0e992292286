// Hashes that stand for a program's code, and are the same on every machine that has it.
#pragma once

#include "base/hash.h"

// Of this program and of the shader libraries that it has loaded. The C library, and whatever else, does not count.
// With the pinned libraries it is of the sources, and so the same on Linux and Windows.
Hash program_identity(void);
// Of the file of a program or a library.
Hash file_identity(const char *path);

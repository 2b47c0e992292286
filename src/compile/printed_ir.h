// Works on IR as LLVM prints it, in which each metadata node has a line of its own. This needs no LLVM.
#pragma once

#include "base/text.h"

// Empties the strings that hold source text, command lines and folders, and cuts absolute paths down to files' names.
Bytes ir_without_source(Arena *arena, Bytes ir);

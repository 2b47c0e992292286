// The team's own compiler in place of Kiln's: DXC, glslc, slangc or a command template. No shell is involved.
#pragma once

#include "compile/compile.h"

// The queries that decide which programs run: the paths searched before each, its own, and the libraries that DXC and
// Slang keep their compilers in. Not all of them exist.
Strings external_program_paths(Arena *arena, const CompileOptions *options);

// Returns the module, unchecked; `data` is NULL after errors. Sets the compilation's inputs.
Bytes external_compile(Compilation *compilation);

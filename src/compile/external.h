// The team's own compiler in place of Kiln's: DXC, glslc, slangc or a command template. No shell is involved.
#pragma once

#include "compile/compile.h"
#include "compile/external_programs.h"

// Returns the module, unchecked; `data` is NULL after errors. Sets the compilation's inputs.
Bytes external_compile(Compilation *compilation);

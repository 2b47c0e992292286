// Writes a module as LLVM 3.7's bitcode, which is what DXIL is.
#pragma once

#include "dxil/module/module.h"

// A function that is only declared is left out unless something refers to it. A function's `locations` are written too.
Bytes write_bitcode(DxModule *dx);
// Only the metadata, with declarations of the globals that it refers to.
Bytes write_bitcode_without_code(DxModule *dx);

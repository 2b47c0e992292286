// The LLVM modules in a DXIL container.
#pragma once

#include "base/text.h"

#include <llvm-c/Core.h>

// `part` is "DXIL" for the code, or "STAT" for the copy that keeps the resources' names. The module has been verified,
// and ends with the context. Returns NULL with `problem` set.
LLVMModuleRef bitcode_read(Arena *arena, LLVMContextRef context, Bytes container, const char *part,
                           const char **problem);

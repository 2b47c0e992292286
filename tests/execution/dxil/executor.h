// Executes DXIL containers. LLVM reads their bitcode, and an interpreter that shares no code with Kiln's writer runs
// it.
#pragma once

#include "execution.h"

// `wave_size` holds for the shaders that do not ask for one.
Execution dxil_execute(Arena *arena, const TestFile *test, Binaries containers, uint32_t wave_size);
// LLVM's listing of the container's module; empty if it cannot be read.
const char *dxil_disassemble(Arena *arena, Bytes container);

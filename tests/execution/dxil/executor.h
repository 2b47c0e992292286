// Executes DXIL containers. LLVM reads their bitcode, and an interpreter that shares no code with Kiln's writer runs
// it.
#pragma once

#include "bindings.h"
#include "execution.h"

// `wave_size` holds for the shaders that do not ask for one. `bindings` is filled in unless it is NULL.
Execution dxil_execute(Arena *arena, const TestFile *test, Binaries containers, uint32_t wave_size, Bindings *bindings);
// LLVM's listing of the container's module; empty if it cannot be read.
const char *dxil_disassemble(Arena *arena, Bytes container);

// SPIR-V to LLVM IR: shaders in Clang's HLSL conventions, kernels in those of Khronos's translator.
#pragma once

#include "ir/module.h"
#include "llvm/ir.h"

// Sets `ir->module` to the verified IR of a valid module, or returns false.
bool lift_module(Ir *ir, const Module *module);

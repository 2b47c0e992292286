// DXIL: LLVM 3.7's bitcode with calls to dx.op functions, in a signed container.
#pragma once

#include "llvm/ir.h"
#include "llvm/request.h"

// Both give the container or its bitcode, as the request says. `data` is NULL after errors.

// No function of the module calls another.
Bytes dxil_from_module(Ir *ir, Module *module, const LlvmRequest *request);
// For IR that was written for DXIL.
Bytes dxil_from_ir(Ir *ir, const LlvmRequest *request);

// Lifted LLVM IR to DXIL.
#pragma once

#include "llvm/ir.h"
#include "llvm/request.h"

// Changes the IR. Gives a signed container, or the bitcode alone; `data` is NULL after errors.
Bytes dxil_from_ir(Ir *ir, const LlvmRequest *request);

// LLVM IR in Clang's HLSL conventions to SPIR-V, through LLVM's back end.
#pragma once

#include "llvm/ir.h"
#include "llvm/request.h"

#include <llvm-c/TargetMachine.h>

// Call it once in a process. Forked copies of the process can each use the result.
LLVMTargetMachineRef start_back_end(void);

// Sets `ir->module` to the request's verified IR, with every binding explicit, or returns false.
bool read_ir(Ir *ir, const LlvmRequest *request);

// Changes the IR. It may be called once in a process. The result is not validated; its `data` is NULL after errors.
Bytes generate_spirv(Ir *ir, const LlvmRequest *request, LLVMTargetMachineRef machine);

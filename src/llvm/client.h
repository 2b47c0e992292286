// Kiln's side of the kiln-llvm program. LLVM takes longer to load than most jobs take to run, and ends its process on
// bad input, so it is never linked into Kiln itself.
#pragma once

#include "llvm/request.h"

// One thread's running kiln-llvm. NULL until its first request.
typedef struct LlvmConnection LlvmConnection;

// The result is in the diagnostics' arena; its `data` is NULL after errors.
Bytes llvm_ask(LlvmConnection **connection, const LlvmRequest *request, Diagnostics *diagnostics, bool *was_known);
// Waits for the program to end.
void llvm_disconnect(LlvmConnection *connection);

// Kiln's own identity, with the program and the LLVM that it would load. It does not start them.
Hash identity_with_llvm(Hash own);

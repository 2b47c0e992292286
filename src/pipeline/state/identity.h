// Stands for all of Kiln's code, and is the same on every machine that has it.
#pragma once

#include "base/identity.h"
#include "llvm/client.h"

static inline Hash kiln_identity(void) {
    return identity_with_llvm(program_identity());
}

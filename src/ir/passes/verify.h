// The verifier, for Kiln's own faults.
#pragma once

#include "ir/passes/context.h"

// verify.c: fails the passes if the tree is not sound. `step` names what made it.
void verify_function(Passes *passes, const Function *function, const Body *body, const char *step);
// verify_types.c: the operands must be defined. Instructions that the passes never make or change are not checked.
bool has_right_types(const Module *module, const Function *function, const Instruction *instruction);

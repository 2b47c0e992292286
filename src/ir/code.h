// A walk over the code of all of a module's functions.
#pragma once

#include "ir/module.h"

// NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be parenthesised.
// The body sees the instruction's `block` too. A `break` leaves only that block.
#define FOR_EACH_CODE(instruction, module)                                                                             \
    for (const Function *instruction##_function = (module)->first_function; instruction##_function;                    \
         instruction##_function = instruction##_function->next)                                                        \
        FOR_EACH_BLOCK(block, instruction##_function)                                                                  \
            FOR_EACH_INSTRUCTION(instruction, block->code)
// NOLINTEND(bugprone-macro-parentheses)

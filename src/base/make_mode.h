// What the Make above Kiln was asked to do. Make runs a recipe that starts with + even when it is to run none, and
// leaves it to the command to heed that.
#pragma once

#include "base/arena.h"

typedef enum MakeMode {
    MAKE_RUNS,         // or there is no Make
    MAKE_RUNS_NOTHING, // -n or -t
    MAKE_ASKS,         // -q, to which status 1 says that there may be work
} MakeMode;

MakeMode make_mode(Arena *arena);

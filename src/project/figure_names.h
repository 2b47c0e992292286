// The figures that `kiln cost` gives, and that a manifest may have budgets for.
#pragma once

#include "base/array.h"

typedef enum Figure {
    FIGURE_REGISTERS, // of one thread: AMD's vector registers
    FIGURE_SCALAR_REGISTERS,
    FIGURE_SPILLS,
    FIGURE_SCRATCH,       // in bytes
    FIGURE_SHARED_MEMORY, // in bytes
    FIGURE_OCCUPANCY,     // the waves that fit on one SIMD; the only figure of which more is better
    FIGURE_INSTRUCTIONS,
    FIGURE_CODE_SIZE, // in bytes
    FIGURE_COUNT
} Figure;

// As the JSON and the manifest spell it.
const char *figure_name(Figure figure);
Strings figure_names(void);

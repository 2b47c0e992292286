// What a driver says of one shader, and the figures that Kiln reads from that.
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

// As the JSON spells it.
const char *figure_name(Figure figure);

// Stands for a figure that the driver does not give.
enum { UNREPORTED = -1 };

typedef struct Statistic {
    const char *name;
    const char *value; // a number or a truth value, in JSON
} Statistic;

// One piece of machine code. A driver may make several of a stage, or one of several stages.
typedef struct Executable {
    const char *name;
    uint32_t stages; // as bits
    uint32_t subgroup_size;
    ARRAY(Statistic) statistics;
} Executable;

typedef enum CostStatus {
    COST_MEASURED,
    COST_NOT_MEASURABLE, // a DXIL job, or one that needs what the GPU lacks
    COST_FAILED,         // the driver refused it, crashed or hung
} CostStatus;

typedef struct Cost {
    CostStatus status;
    const char *reason;            // unless it was measured
    int64_t figures[FIGURE_COUNT]; // all unreported unless it was measured
    ARRAY(Executable) executables;
} Cost;

// What a driver says of one shader, and the figures that Kiln reads from that.
#pragma once

#include "base/record.h"
#include "project/figure_names.h"

#include <kiln/stage.h>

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
    KilnStage stage;               // the entry point's, if the module was read
    const char *reason;            // unless it was measured
    int64_t figures[FIGURE_COUNT]; // all unreported unless it was measured
    ARRAY(Executable) executables;
} Cost;

Cost cost_without_figures(CostStatus status, const char *reason);
// Fills in the figures from the statistics. Of several executables, each figure is the worst.
void cost_read_figures(Cost *cost);
// Whether the figures include a stand-in's code, since the GPU runs two stages as one.
bool cost_includes_stand_in(const Cost *cost);

static inline bool is_dearer(Figure figure, int64_t value, int64_t than) {
    return figure == FIGURE_OCCUPANCY ? value < than : value > than;
}

void put_cost(Buffer *record, const Cost *cost);
// Its texts point into the record.
Cost take_cost(Arena *arena, RecordReader *reader);

#include "cost/figures.h"

#include <stdlib.h>

// Letter case differs among a driver's versions. Statistics of one figure add up.
static const struct {
    const char *name;
    Figure figure;
    bool is_32_bits;
} known_statistics[] = {
    // RADV
    {"VGPRs", FIGURE_REGISTERS, false},
    {"SGPRs", FIGURE_SCALAR_REGISTERS, false},
    {"Spilled VGPRs", FIGURE_SPILLS, false},
    {"Spilled SGPRs", FIGURE_SPILLS, false},
    {"Scratch size", FIGURE_SCRATCH, false},
    {"LDS size", FIGURE_SHARED_MEMORY, false},
    {"Subgroups per SIMD", FIGURE_OCCUPANCY, false},
    {"Instructions", FIGURE_INSTRUCTIONS, false},
    {"Code size", FIGURE_CODE_SIZE, false},
    // AMD's own driver
    {"numUsedVgprs", FIGURE_REGISTERS, false},
    {"numUsedSgprs", FIGURE_SCALAR_REGISTERS, false},
    {"scratchMemUsageInBytes", FIGURE_SCRATCH, false},
    {"ldsUsageSizeInBytes", FIGURE_SHARED_MEMORY, false},
    // NVIDIA's, which leaves other bits in the upper half of one value
    {"Register Count", FIGURE_REGISTERS, false},
    {"Local Memory Size", FIGURE_SCRATCH, true},
    {"Shared Memory Size", FIGURE_SHARED_MEMORY, false},
    {"Binary Size", FIGURE_CODE_SIZE, false},
    // NVK
    {"Number of GPRs", FIGURE_REGISTERS, false},
    {"Shared size", FIGURE_SHARED_MEMORY, false},
    {"SLM size", FIGURE_SCRATCH, false},
    // ANV
    {"Instruction Count", FIGURE_INSTRUCTIONS, false},
    {"Spill Count", FIGURE_SPILLS, false},
    {"Scratch Memory Size", FIGURE_SCRATCH, false},
    {"Workgroup Memory Size", FIGURE_SHARED_MEMORY, false},
};

Cost cost_without_figures(CostStatus status, const char *reason) {
    Cost cost = {.status = status, .reason = reason};
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        cost.figures[figure] = UNREPORTED;
    return cost;
}

static void read_statistic(const Statistic *statistic, int64_t *figures) {
    char *end;
    int64_t value = strtoll(statistic->value, &end, 10);
    for (size_t i = 0; !*end && value >= 0 && value < INT64_MAX / 64 && i < COUNT_OF(known_statistics); i++) {
        int64_t *sum = &figures[known_statistics[i].figure];
        if (text_equal_ignoring_case(statistic->name, known_statistics[i].name))
            *sum = MAX(*sum, 0) + (known_statistics[i].is_32_bits ? (uint32_t)value : value);
    }
}

void cost_read_figures(Cost *cost) {
    FOR_EACH(const Executable, executable, cost->executables) {
        Cost own = cost_without_figures(COST_MEASURED, NULL);
        FOR_EACH(const Statistic, statistic, executable->statistics)
            read_statistic(statistic, own.figures);
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
            int64_t value = own.figures[figure], *worst = &cost->figures[figure];
            if (value != UNREPORTED && (*worst == UNREPORTED || is_dearer(figure, value, *worst)))
                *worst = value;
        }
    }
}

bool cost_includes_stand_in(const Cost *cost) {
    FOR_EACH(const Executable, executable, cost->executables)
        if (executable->stages != 1u << cost->stage)
            return true;
    return false;
}

void put_cost(Buffer *record, const Cost *cost) {
    put_number(record, cost->status);
    put_number(record, cost->stage);
    put_optional_text(record, cost->reason);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        put_wide_number(record, (uint64_t)cost->figures[figure]);
    put_number(record, cost->executables.count);
    FOR_EACH(const Executable, executable, cost->executables) {
        put_text(record, executable->name);
        put_number(record, executable->stages);
        put_number(record, executable->subgroup_size);
        put_number(record, executable->statistics.count);
        FOR_EACH(const Statistic, statistic, executable->statistics) {
            put_text(record, statistic->name);
            put_text(record, statistic->value);
        }
    }
}

static Executable take_executable(Arena *arena, RecordReader *reader) {
    Executable executable = {.name = take_text(reader)};
    executable.stages = take_number(reader);
    executable.subgroup_size = take_number(reader);
    uint32_t count = take_count(reader);
    ARRAY_RESERVE(arena, executable.statistics, count);
    while (count--) {
        const char *name = take_text(reader);
        ARRAY_PUSH(arena, executable.statistics, (Statistic){name, take_text(reader)});
    }
    return executable;
}

Cost take_cost(Arena *arena, RecordReader *reader) {
    Cost cost = {.status = take_number(reader)};
    cost.stage = take_number(reader);
    cost.reason = take_optional_text(reader);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        cost.figures[figure] = (int64_t)take_wide_number(reader);
    for (uint32_t count = take_count(reader); count; count--)
        ARRAY_PUSH(arena, cost.executables, take_executable(arena, reader));
    return cost;
}

// The figures of an earlier run, as `kiln cost --json` printed them, and what has changed since.
#pragma once

#include "cost/listing.h"

typedef struct BaselineJob {
    const char *shader, *output;
    struct BaselineJob *next_alike; // lines of a ShaderMake file may differ in nothing but flags and outputs
    int64_t figures[FIGURE_COUNT];
    bool is_measured, is_matched;
} BaselineJob;

typedef struct Baseline {
    const char *gpu; // the device and the driver; NULL if there is no job
    Map by_identity;
    Map options; // those that each shader's source, stage, entry point and target had
    ARRAY(BaselineJob *) jobs;
} Baseline;

// Returns false after errors.
bool baseline_read(Arena *arena, const char *path, Baseline *baseline, Diagnostics *diagnostics);
bool is_baseline(Bytes content);
// NULL if the job is new. Where its output goes counts only among jobs that are otherwise alike.
BaselineJob *baseline_find(const Baseline *baseline, Arena *scratch, const Job *job);
// NULL, or a sentence that says that the baseline is another driver's.
const char *baseline_mismatch(Arena *arena, const Baseline *baseline, const Costs *costs);

// The jobs of other shaders than `shaders`, if there are any, do not count as removed.
void write_comparison(Buffer *markdown, const Baseline *baseline, const Plan *plan, const Costs *costs, Words jobs,
                      Strings shaders);

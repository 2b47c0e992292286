// Costs as a table, and as JSON.
#pragma once

#include "base/json.h"
#include "cost/cost.h"

// The worst by `first` come first, and then by spills, scratch, occupancy, registers and instructions. `first` may be
// FIGURE_COUNT. Jobs without figures come last.
void sort_worst_first(Arena *arena, const Costs *costs, Words jobs, Figure first);

// "sky: shaders/sky.hlsl (fragment ps_main, FOG=1)"
const char *costed_job_label(Arena *arena, const Job *job);
// The jobs that were measured, and why the others were not.
void write_cost_table(Buffer *text, const Plan *plan, const Costs *costs, Words jobs);
// The members that follow those of the job.
void json_write_cost(JsonWriter *json, const char *device, const char *driver, const Cost *cost);
// An object, or null if `figures` is NULL.
void json_write_earlier_figures(JsonWriter *json, const char *key, const int64_t *figures);
// "registers 24 -> 32, occupancy 16 -> 12", or "" if no figure differs. If `before` is NULL, it has them all.
const char *describe_change(Arena *arena, const int64_t *before, const int64_t *after);

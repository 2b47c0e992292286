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
// The members of one job's object.
void json_write_cost(JsonWriter *json, const Plan *plan, const Costs *costs, uint32_t job);
void json_write_figures(JsonWriter *json, const int64_t *figures);
// "registers 24 -> 32, occupancy 16 -> 12", of the figures that both have; "" if none differs.
const char *describe_change(Arena *arena, const int64_t *before, const int64_t *after);

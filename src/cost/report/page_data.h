// The JSON that the page's scripts read. page/data.d.ts describes it.
#pragma once

#include "cost/cost.h"
#include "cost/report/job_facts.h"

// `costs` counts only if `gpu_mistake`, which says why nothing was measured, is NULL.
Bytes page_data(Arena *arena, const ProjectFacts *facts, const Costs *costs, const char *gpu_mistake);

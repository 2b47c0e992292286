// The jobs that a project asks for.
#pragma once

#include "project/job.h"

typedef struct Plan {
    JobList jobs; // those of one source in one shader are side by side
    Strings shaders;
    PlanInputs inputs; // while these have not changed, the plan holds
} Plan;

// `memory` may be NULL. Returns false after errors.
bool plan_make(Arena *arena, const Project *project, const PragmaMemory *memory, Plan *plan, Diagnostics *diagnostics);
// The jobs that one section would give, which need not be the manifest's. Their outputs have the usual names.
bool plan_shader(Arena *arena, const Project *project, const Section *shader, Plan *plan, Diagnostics *diagnostics);

// The end of the run of jobs, from `first` on, that have one shader, target and source.
uint32_t plan_run_end(const Plan *plan, uint32_t first);

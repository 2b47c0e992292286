// Parts of a manifest that are valid, but have no effect under any profile.
#pragma once

#include "project/job.h"

void warn_of_unused_keys(const Project *project, Diagnostics *diagnostics);
// Of this profile: options for stages that no job has, and include folders that are not there, which join `inputs`.
void warn_of_unmet_keys(Arena *arena, const Project *project, JobList jobs, PlanInputs *inputs,
                        Diagnostics *diagnostics);

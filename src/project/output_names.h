// Gives jobs the names that the manifest's templates ask for.
#pragma once

#include "project/job.h"

// For jobs that have their usual outputs. It costs next to nothing if the manifest has no template.
void name_outputs(Arena *arena, const Project *project, JobList jobs, Diagnostics *diagnostics);

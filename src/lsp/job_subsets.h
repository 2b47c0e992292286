#pragma once

#include "project/job.h"

// What sets some jobs apart from the rest of `all`, as in "only with FOG=1: 2 of 4 jobs". Both are indices into `jobs`.
const char *describe_subset(Arena *arena, const Job *jobs, Words some, Words all);

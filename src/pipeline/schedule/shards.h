// Splits a build between machines that do not talk to each other. Each works the split out from the plan alone.
#pragma once

#include "project/plan.h"

typedef struct Shard {
    uint32_t number, count; // from 1; with a count of 0 the build is whole
} Shard;

// Reads "I/N".
bool shard_parse(Arena *arena, const char *text, Shard *shard);

// The jobs of the named shaders, or of all, that fall to the shard.
Words shard_jobs(Arena *arena, const Plan *plan, Strings shaders, Shard shard);

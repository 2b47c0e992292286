// What a worker must load before its first job of a kind, and then keeps: glslang's tables for one #version and target,
// which take as long as a hundred small shaders.
#pragma once

#include "project/plan.h"

// With more sources than this, every worker gets to every #version anyway, and reading them ahead gains nothing.
enum { MOST_SOURCES_TO_SORT = 4000 };

// Reads the source. NO_SETUP if the job needs none.
uint64_t setup_of(const Job *job);
// Reads nothing, and takes all GLSL for one set-up.
uint64_t setup_of_language(const Job *job);

// Jobs that leave a worker ready for most of the plan: one for each of the commonest set-ups, and one for kiln-llvm.
Words warm_up_jobs(Arena *arena, const Plan *plan);

bool has_other_programs(const Job *job);
// And no other program.
bool needs_glslang(const Job *job);
bool plan_runs_dxc(Arena *arena, const Plan *plan);

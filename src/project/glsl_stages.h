// The stage of a GLSL job that is given none. It may come from a `#pragma shader_stage` that an #if chooses.
#pragma once

#include "compile/compile.h"
#include "project/job.h"

typedef struct StageFinder {
    Arena *arena;
    PlanInputs *inputs;
    const PragmaMemory *memory; // may be NULL
    Map known_inputs;
    Arena scratch;
    Session session; // started on first use
} StageFinder;

typedef struct FoundStage {
    KilnStage stage;
    bool depends_on_options; // another permutation may have another
} FoundStage;

StageFinder stage_finder_create(Arena *arena, PlanInputs *inputs, const PragmaMemory *memory);
// `options` are those of all stages.
FoundStage find_glsl_stage(StageFinder *finder, const Job *job, ShaderOptions options);
void stage_finder_end(StageFinder *finder);

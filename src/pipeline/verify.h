// Compiles a plan's jobs with Kiln's own compilers and with another, and finds where the results differ. It writes
// nothing but the cache.
#pragma once

#include "pipeline/schedule/resources.h"
#include "project/plan.h"

typedef enum Agreement {
    NOT_COMPARED, // the job is not in a language or for a target that both compile
    AGREED,
    REFUSED_BY_BOTH,
    DISAGREED,
    AGREEMENT_COUNT
} Agreement;

typedef struct JobVerdict {
    Agreement agreement;
    Strings differences;
} JobVerdict;

typedef struct Verification {
    const Plan *plan;
    Strings shaders;      // empty for all
    const char *compiler; // as the key `compiler` takes it
    BuildResources resources;
} Verification;

// Gives a verdict for each job of the plan. Returns NULL, or why nothing could be compared.
const char *verify_jobs(Arena *arena, const Verification *verification, const JobVerdict **verdicts);

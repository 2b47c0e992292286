// Compiles one test file in each way, runs it, and checks the results.
#pragma once

#include "device.h"

#include <kiln/kiln.h>

typedef struct Judge {
    KilnCompiler *compiler;
    const Device *device;
    const char *reference; // another compiler, which must pass too; may be NULL
} Judge;

typedef enum Verdict { VERDICT_PASSED, VERDICT_SKIPPED, VERDICT_FAILED } Verdict;

typedef struct Outcome {
    Verdict verdict;
    const char *reason;
} Outcome;

Outcome judge_file(const Judge *judge, Arena *arena, const char *path);

// Compiles one test file in each way, runs it, and checks the results.
#pragma once

#include "compilers.h"
#include "saver.h"
#include "vulkan/device.h"

typedef struct Judge {
    Compilers compilers;
    bool tries[TEST_TARGET_COUNT];
    const Device *device; // NULL if SPIR-V is not tried
    Saver *saver;         // NULL unless the DXIL is to be kept
} Judge;

typedef enum Verdict { VERDICT_NOT_TRIED, VERDICT_PASSED, VERDICT_SKIPPED, VERDICT_FAILED, VERDICT_COUNT } Verdict;

typedef struct Outcome {
    Verdict verdict;
    const char *reason;
} Outcome;

void judge_file(const Judge *judge, Arena *arena, const char *path, Outcome outcomes[TEST_TARGET_COUNT]);

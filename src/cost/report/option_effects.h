// What an option does to the jobs of each stage, from comparing twins.
#pragma once

#include "cost/report/option_table.h"

typedef enum OptionVerdict {
    OPTION_CHANGES,      // two twins differ
    OPTION_IDLE,         // every job equals its twin with the default
    OPTION_UNPROVEN,     // no twins differ, but some job has no twin with the default
    OPTION_NOT_COMPARED, // no job has a twin
} OptionVerdict;

// Of the jobs with one value, against their twins with the default.
typedef struct FigureChange {
    bool is_reported;    // for some pair
    uint32_t pair_count; // of those, the ones whose modules differ, so that equal ones do not dilute the mean
    int64_t sum;
} FigureChange;

typedef struct ValueEffect {
    uint32_t job_count;
    uint32_t module_count;                // the distinct ones that the default, and each value before it, do not give
    uint32_t twin_count, differing_count; // its jobs that have a twin with the default, and those that differ from it
    FigureChange changes[FIGURE_COUNT];
} ValueEffect;

typedef struct StageEffect {
    KilnStage stage;
    OptionVerdict verdict;
    ValueEffect *values; // for each of the option's
} StageEffect;

typedef ARRAY(StageEffect) StageEffects;

// One for each stage that has the option.
StageEffects find_effects(Arena *arena, const OptionTable *table, const TabledOption *option);

// The sources in which each job equals its twin with the default. No rule of the manifest can name a source.
typedef struct IdleSources {
    Strings names;
    uint32_t source_count; // that have the option
    Words jobs;            // of the idle ones, but for those with the default; counted in the plan
} IdleSources;

IdleSources find_idle_sources(Arena *arena, const OptionTable *table, const TabledOption *option);

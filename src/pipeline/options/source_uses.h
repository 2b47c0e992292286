// What the jobs of one shader, target and source do with their options, by Kiln's preprocessor.
#pragma once

#include "pipeline/worker/observer.h"

// Each step costs more than the one before. Nearly all options are seen to be used in the first two.
typedef enum ScanStep {
    SCAN_NOTHING,
    SCAN_DIRECTIVES_OF_ONE_JOB,
    SCAN_TEXT_OF_ONE_JOB,
    SCAN_DIRECTIVES,
    SCAN_TEXT,
    SCAN_WITHOUT_MACROS, // each job also without each macro that it tests and does not read
    SCAN_STEP_COUNT,
} ScanStep;

// Each tells more than the one before.
typedef enum UseLevel {
    MACRO_UNUSED,
    MACRO_TESTED,       // for being defined
    MACRO_CHANGES_CODE, // by being defined
    MACRO_READ,         // or that cannot be ruled out
} UseLevel;

typedef struct OptionUse {
    const char *name;
    UseLevel use;
    UseLevel enough;   // a step may end early once each option has come this far
    KilnLocation test; // for MACRO_CHANGES_CODE
    bool may_be_read;  // in a branch that no job takes. From SCAN_TEXT on, if the source differs by profile.
} OptionUse;

typedef struct SourceUses {
    Words jobs;
    bool differs_by_profile;
    Hash key;      // stands for the jobs
    ScanStep step; // the last that was taken to its end
    ARRAY(OptionUse) options;
    Strings tested_macros; // from SCAN_TEXT on
    Dependencies inputs;
    bool is_new; // it was scanned in this build
} SourceUses;

// NULL if no job has the option.
OptionUse *option_use(const SourceUses *source, const char *name);
bool has_open_question(const SourceUses *source);

// Whether the job's compiler may get text that its source and includes do not show, as a script can give it.
bool has_unknown_compiler(Arena *scratch, const Job *job);

// One for each thread. Zero is the start, and it must not move once used.
typedef struct UseScanner {
    Arena results; // what it adds to a SourceUses
    Arena source_arena, job_arena, trial_arena;
    Observer observer;
    Session session;
} UseScanner;

void scan_source(UseScanner *scanner, const Plan *plan, SourceUses *source, ScanStep step);
void use_scanner_end(UseScanner *scanner);

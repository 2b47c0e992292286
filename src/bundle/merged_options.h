// Each line of a ShaderMake file declares its own options. A bundle gives the lines of one source all of them, and a
// macro that a line does not define has the value "". The first line has the defaults.
#pragma once

#include "base/map.h"
#include "project/job.h"

typedef struct OptionDigit {
    uint32_t option, value; // indexes
} OptionDigit;

// In the order of the options, without those that are at their defaults.
typedef ARRAY(OptionDigit) OptionDigits;

typedef struct MergedOption MergedOption;

typedef struct OptionMerger {
    Map by_name;
    ARRAY(MergedOption *) options;
    uint32_t job_count, first_job_options;
} OptionMerger;

static inline OptionMerger option_merger_create(Arena *arena) {
    return (OptionMerger){.by_name.arena = arena};
}

OptionDigits option_merger_add(OptionMerger *merger, const Job *job);
ShaderOptions option_merger_finish(const OptionMerger *merger);

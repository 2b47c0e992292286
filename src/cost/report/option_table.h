// One shader's jobs by their options' values. A job's twin differs from it in one option and in nothing else.
//
// A job's key is the sum of a hash for its entry point and target, and a term for each value. So a twin's key is one
// subtraction and one addition away, however many combinations a list or an `exclude` has left out.
#pragma once

#include "cost/report/job_facts.h"

#define NO_TWIN UINT32_MAX

typedef struct JobValue {
    uint32_t job; // counted from the shader's first
    uint32_t value;
} JobValue;

typedef struct TabledOption {
    const ShaderOption *declared; // for the first job that has it
    bool has_other_default;       // for some target
    Strings values;               // with "" where a line of a ShaderMake file lacks the macro
    ARRAY(Hash) terms;
    uint32_t usual; // the default's index
    ARRAY(JobValue) jobs;
} TabledOption;

typedef struct OptionTable {
    Arena *arena;
    const Job *jobs;
    const JobFacts *facts;
    uint32_t first, count;
    Hash *keys;
    Map by_key;
    ARRAY(TabledOption *) options; // those with several values
} OptionTable;

// Of the shader whose jobs start at `first`.
OptionTable table_options(Arena *arena, const ProjectFacts *facts, uint32_t first);

Hash job_key(Arena *scratch, const Job *job);
Hash key_with_term(Hash key, Hash term);
// What the job has in common with all its twins.
Hash key_of_twins(const OptionTable *table, const TabledOption *option, JobValue job);

// Each gives NO_TWIN if there is none.
uint32_t table_find(const OptionTable *table, Hash key);
uint32_t find_twin(const OptionTable *table, const TabledOption *option, JobValue job, uint32_t value);
// Whether the twin with this value is built, and has the same module and reflection.
bool has_equal_twin(const OptionTable *table, const TabledOption *option, JobValue job, uint32_t value);

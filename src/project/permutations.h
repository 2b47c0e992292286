// A shader's options, and the combinations of their values that its `exclude` rules leave.
#pragma once

#include "project/manifest.h"

enum { JOB_LIMIT = 1 << 20, COMBINATION_LIMIT = 1 << 24 };

typedef struct ShaderOption {
    const char *name;
    Strings values; // the first is the default
    KilnLocation location;
    bool is_overridden; // it still names the job, but its macro gets another value
} ShaderOption;

typedef ARRAY(ShaderOption) ShaderOptions;
typedef ARRAY(const ManifestEntry *) EntryList;

// NULL if there is none.
ShaderOption *shader_option_named(ShaderOptions options, const char *name);
// Adds the options, and the values, that `merged` lacks.
void merge_shader_options(Arena *arena, ShaderOptions *merged, ShaderOptions added);

// A permutation is a number with one digit for each option; the last option's changes fastest.
const char *permutation_value(ShaderOptions options, uint32_t permutation, uint32_t option);

typedef struct Exclusions {
    EntryList rules;
    ShaderOptions declared; // the values that a rule may name, though this target or profile lacks them
    bool *is_met;           // for each rule: set if it excludes a combination
} Exclusions;

// Those of `listed`, which is sorted, or of all if it is NULL. Empty after errors.
Words list_permutations(Arena *arena, ShaderOptions options, const Words *listed, Exclusions exclusions,
                        Diagnostics *diagnostics);

// A shader's options, and the combinations of their values that its `exclude` rules leave.
#pragma once

#include "project/manifest.h"

enum { JOB_LIMIT = 1 << 20, COMBINATION_LIMIT = 1 << 24 };

typedef struct ShaderOption {
    const char *name;
    Strings values; // the first is the default
    KilnLocation location;
} ShaderOption;

typedef ARRAY(ShaderOption) ShaderOptions;
typedef ARRAY(const Entry *) EntryList;

// A permutation is a number with one digit for each option; the last option's changes fastest.
const char *permutation_value(ShaderOptions options, uint32_t permutation, uint32_t option);

// Empty after errors.
Words list_permutations(Arena *arena, ShaderOptions options, EntryList exclusions, Diagnostics *diagnostics);

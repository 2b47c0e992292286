// A shader's `exclude` rules, and the combinations of its options' values that they leave.
#pragma once

#include "project/permutations.h"

typedef struct Exclusions {
    EntryList rules;
    ShaderOptions declared; // the values that a rule may name, though this target or profile lacks them
    bool *is_met;           // for each rule: set if it excludes a combination
} Exclusions;

typedef struct Rules Rules;

// `options` are those of all stages. NULL after errors.
Rules *parse_rules(Arena *arena, ShaderOptions options, Exclusions exclusions, Diagnostics *diagnostics);
bool rules_mention(const Rules *rules, const char *option);

// The permutations of a stage's `own` options that are left with some values of the other stages' options. They are
// those of `listed`, which is sorted, or of all if it is NULL. Empty after errors.
Words list_permutations(Rules *rules, ShaderOptions own, const Words *listed, Diagnostics *diagnostics);

typedef struct Combination {
    ShaderOptions options; // as list_permutations was given them
    uint32_t permutation;
} Combination;

// Whether the rules leave a combination that has both, which must agree in the options that they share.
bool rules_allow_together(Rules *rules, const Combination pair[2]);

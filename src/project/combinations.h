// The combinations of a shader's options' values that its `exclude` rules leave.
#pragma once

#include "project/exclusions.h"

// The permutations of a stage's `own` options that are left with some values of the other stages' options. They are
// those of `listed`, which is sorted, or of all if it is NULL. Empty after errors.
Words list_permutations(Arena *arena, Rules *rules, ShaderOptions own, const Words *listed, Diagnostics *diagnostics);

// False if the rule holds for no combination.
bool rule_may_hold(Rules *rules, const Rule *rule);

// Tells which permutations of two stages can go together. Each stage's options are as list_permutations was given them.
typedef struct RuleSearch RuleSearch;
RuleSearch *search_between_stages(Arena *arena, Rules *rules, ShaderOptions first, ShaderOptions second);
// False if the option's value cannot change the answer of rules_allow_together.
bool links_stages(const RuleSearch *search, const char *option);
// For permutations that list_permutations has left, and that agree in the options which they share.
bool rules_allow_together(RuleSearch *search, uint32_t first, uint32_t second);

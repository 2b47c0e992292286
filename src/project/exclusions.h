// A shader's `exclude` rules.
#pragma once

#include "project/permutations.h"

typedef struct RuleValue {
    const char *word; // NULL for a number
    double number;
    bool is_unset; // it counts as 0, and equals only itself
} RuleValue;

RuleValue rule_value(const char *text);

typedef struct RuleStep RuleStep;

typedef struct Rule {
    const ManifestEntry *entry;
    Words options; // the indices of those that it names and that have several values
    ARRAY(RuleStep) steps;
} Rule;

typedef struct Rules {
    ShaderOptions options; // of all stages
    ARRAY(Rule) list;
    RuleValue *current; // for each option
    RuleValue *stack;
    const Rule *misuses_word; // one that has been seen to order or add a word, or NULL
} Rules;

// `declared` has the values that a rule may name, though this target or profile lacks them. NULL after errors.
Rules *parse_rules(Arena *arena, ShaderOptions options, ShaderOptions declared, EntryList entries,
                   Diagnostics *diagnostics);

// For the current values.
bool rule_holds(Rules *rules, const Rule *rule);

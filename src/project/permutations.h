// A shader's options, and the numbers that stand for combinations of their values.
#pragma once

#include "project/manifest.h"

enum { JOB_LIMIT = 1 << 20, COMBINATION_LIMIT = 1 << 24 };

// The value that leaves an option's macro undefined.
#define UNSET_VALUE "unset"

typedef struct ShaderOption {
    const char *name;
    Strings values; // the first is the default
    KilnLocation location;
    uint32_t stages;    // a bit for each that it belongs to; 0 for all
    bool is_imported;   // it is a -D flag of a ShaderMake file, where "unset" is a word like any other
    bool is_overridden; // it still names the job, but its macro gets another value
} ShaderOption;

typedef ARRAY(ShaderOption) ShaderOptions;
typedef ARRAY(const ManifestEntry *) EntryList;

// NULL if there is none.
ShaderOption *shader_option_named(ShaderOptions options, const char *name);
// Adds the options, and the values, that `merged` lacks.
void merge_shader_options(Arena *arena, ShaderOptions *merged, ShaderOptions added);

static inline bool is_unset(const ShaderOption *option, const char *value) {
    return !option->is_imported && text_equal(value, UNSET_VALUE);
}

static inline bool belongs_to_stage(const ShaderOption *option, KilnStage stage) {
    return !option->stages || (option->stages >> stage & 1);
}

// One file may hold the code of all stages, which then cannot do without a macro that has a value in every job.
static inline bool is_needed_by_other_stages(const ShaderOption *option) {
    return option->stages && option->values.count > 1 && strings_find(option->values, UNSET_VALUE) < 0;
}

bool setting_defines(Setting setting, const char *macro);
// Adds the `define` that gives the option this value. For "unset", it takes out those that the settings have.
void define_option(Arena *arena, Settings *settings, const ShaderOption *option, const char *value);

// A permutation is a number with one digit for each option; the last option's changes fastest.
const char *permutation_value(ShaderOptions options, uint32_t permutation, uint32_t option);

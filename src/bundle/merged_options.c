#include "bundle/merged_options.h"

#include <stdlib.h>

struct MergedOption {
    ShaderOption option;
    Map digits; // from a value to its uint32_t
    uint32_t index;
    uint32_t last_job; // that has it, counted from 1
};

static uint32_t digit_of(MergedOption *merged, const char *value) {
    Arena *arena = merged->digits.arena;
    MapEntry *entry = map_entry(&merged->digits, bytes_of(value));
    if (!entry->value) {
        entry->value = NEW(arena, uint32_t);
        *(uint32_t *)entry->value = merged->option.values.count;
        ARRAY_PUSH(arena, merged->option.values, value);
    }
    return *(uint32_t *)entry->value;
}

static MergedOption *merged_option(OptionMerger *merger, const char *name) {
    Arena *arena = merger->by_name.arena;
    MapEntry *entry = map_entry(&merger->by_name, bytes_of(name));
    if (!entry->value) {
        MergedOption *merged = entry->value = NEW(arena, MergedOption);
        *merged = (MergedOption){.option.name = name, .digits.arena = arena, .index = merger->options.count};
        ARRAY_PUSH(arena, merger->options, merged);
        if (merger->job_count > 1)
            digit_of(merged, "");
    }
    return entry->value;
}

static void add_digit(OptionMerger *merger, OptionDigits *digits, MergedOption *merged, const char *value) {
    if (merged->last_job == merger->job_count)
        return;
    merged->last_job = merger->job_count;
    OptionDigit digit = {merged->index, digit_of(merged, value)};
    if (digit.value)
        ARRAY_PUSH(merger->by_name.arena, *digits, digit);
}

static int compare_digits(const void *a, const void *b) {
    return (int)((const OptionDigit *)a)->option - (int)((const OptionDigit *)b)->option;
}

OptionDigits option_merger_add(OptionMerger *merger, const Job *job) {
    ShaderOptions options = job->group->options;
    OptionDigits digits = {0};
    merger->job_count++;
    for (uint32_t i = 0; i < options.count; i++)
        add_digit(merger, &digits, merged_option(merger, options.items[i].name),
                  permutation_value(options, job->permutation, i));
    if (merger->job_count == 1)
        merger->first_job_options = merger->options.count;
    for (uint32_t i = 0; i < merger->first_job_options; i++)
        add_digit(merger, &digits, merger->options.items[i], "");
    if (digits.count)
        qsort(digits.items, digits.count, sizeof *digits.items, compare_digits);
    return digits;
}

ShaderOptions option_merger_finish(const OptionMerger *merger) {
    ShaderOptions options = {0};
    FOR_EACH(MergedOption *, merged, merger->options)
        ARRAY_PUSH(merger->by_name.arena, options, (*merged)->option);
    return options;
}

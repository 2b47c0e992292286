#include "cost/report/option_effects.h"

static void compare_costs(ValueEffect *effect, const JobFacts *job, const JobFacts *twin) {
    const Cost *cost = job->cost, *usual = twin->cost;
    for (Figure figure = 0; cost && usual && figure < FIGURE_COUNT; figure++) {
        if (cost->figures[figure] == UNREPORTED || usual->figures[figure] == UNREPORTED)
            continue;
        effect->changes[figure].is_reported = true;
        effect->changes[figure].pair_count += job->module != twin->module;
        effect->changes[figure].sum += cost->figures[figure] - usual->figures[figure];
    }
}

// The default comes first.
static uint32_t rank_of(const TabledOption *option, uint32_t value) {
    return value == option->usual ? 0 : value + 1;
}

// A module counts for the first value that gives it. `owners` has that value's ValueEffect.
static void count_module(Map *owners, const TabledOption *option, ValueEffect *values, uint32_t value,
                         uint32_t module) {
    MapEntry *entry = map_entry(owners, BYTES_OF(module));
    ValueEffect *owner = entry->value;
    if (owner && rank_of(option, (uint32_t)(owner - values)) <= rank_of(option, value))
        return;
    if (owner)
        owner->module_count--;
    values[value].module_count++;
    entry->value = &values[value];
}

static StageEffect find_effect(Arena *arena, const OptionTable *table, const TabledOption *option, KilnStage stage) {
    Arena scratch = {0};
    Map owners = {.arena = &scratch}, first_twins = {.arena = &scratch};
    ValueEffect *values = NEW_ARRAY(arena, ValueEffect, option->values.count);
    bool has_twins = false, differs = false, lacks_default = false;
    FOR_EACH(const JobValue, job, option->jobs) {
        if (table->jobs[job->job].stage != stage)
            continue;
        const JobFacts *facts = &table->facts[job->job];
        Hash key = key_of_twins(table, option, *job);
        MapEntry *first = map_entry(&first_twins, bytes_of_hash(&key));
        has_twins |= first->value != NULL;
        first->value = first->value ? first->value : (void *)facts;
        differs |= ((const JobFacts *)first->value)->result != facts->result;
        ValueEffect *effect = &values[job->value];
        effect->job_count++;
        count_module(&owners, option, values, job->value, facts->module);
        uint32_t usual = job->value == option->usual ? job->job : find_twin(table, option, *job, option->usual);
        lacks_default |= usual == NO_TWIN;
        if (usual == NO_TWIN || usual == job->job)
            continue;
        effect->twin_count++;
        effect->differing_count += table->facts[usual].result != facts->result;
        compare_costs(effect, facts, &table->facts[usual]);
    }
    arena_free(&scratch);
    OptionVerdict if_equal = !has_twins ? OPTION_NOT_COMPARED : lacks_default ? OPTION_UNPROVEN : OPTION_IDLE;
    return (StageEffect){stage, differs ? OPTION_CHANGES : if_equal, values};
}

StageEffects find_effects(Arena *arena, const OptionTable *table, const TabledOption *option) {
    uint32_t stages = 0;
    FOR_EACH(const JobValue, job, option->jobs)
        stages |= 1u << table->jobs[job->job].stage;
    StageEffects effects = {0};
    for (KilnStage stage = 0; stage < KILN_STAGE_COUNT; stage++)
        if (stages >> stage & 1)
            ARRAY_PUSH(arena, effects, find_effect(arena, table, option, stage));
    return effects;
}

typedef struct SourceEffect {
    bool needs_option, is_listed;
} SourceEffect;

static SourceEffect *effect_in_source(Map *sources, const Job *job) {
    MapEntry *entry = map_entry_in_place(sources, bytes_of(job->source));
    return entry->value = entry->value ? entry->value : NEW(sources->arena, SourceEffect);
}

IdleSources find_idle_sources(Arena *arena, const OptionTable *table, const TabledOption *option) {
    Map sources = {.arena = arena};
    FOR_EACH(const JobValue, job, option->jobs) {
        SourceEffect *source = effect_in_source(&sources, &table->jobs[job->job]);
        source->needs_option = source->needs_option || !has_equal_twin(table, option, *job, option->usual);
    }
    IdleSources idle = {.source_count = sources.count};
    FOR_EACH(const JobValue, job, option->jobs) {
        SourceEffect *source = effect_in_source(&sources, &table->jobs[job->job]);
        if (source->needs_option || job->value == option->usual)
            continue;
        ARRAY_PUSH(arena, idle.jobs, table->first + job->job);
        if (!source->is_listed)
            ARRAY_PUSH(arena, idle.names, table->jobs[job->job].source);
        source->is_listed = true;
    }
    return idle;
}

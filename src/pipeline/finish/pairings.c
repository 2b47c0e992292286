// A manifest does not say which stages form a pipeline. They do if nothing else could be meant: when a shader, or else
// one source, has at most one entry point for each stage before the fragment stage.
#include "pipeline/finish/pairings.h"

#include "base/path.h"
#include "base/record.h"
#include "project/combinations.h"

// The jobs of one entry point, which are side by side: one for each permutation.
typedef struct Series {
    const Job *job;
    uint32_t first, count;
} Series;

typedef ARRAY(Series) SeriesList;

typedef struct PairingFinder {
    Arena *arena;
    Pairings pairings;
} PairingFinder;

// Jobs of a series that go with the same jobs of another.
typedef struct JobClass {
    const Job *job; // any of them
    const char *shared_values;
    Words jobs;
    struct JobClass *next; // with the same shared values
} JobClass;

typedef ARRAY(JobClass *) JobClasses;

// Parts the jobs by their values of the options that `other` has too, or that an `exclude` ties to those of `other`.
static JobClasses find_classes(Arena *arena, Series series, ShaderOptions other, const RuleSearch *search) {
    const JobGroup *group = series.job->group;
    JobClasses classes = {0};
    Map by_values = {.arena = arena};
    Buffer shared = {.arena = arena}, key = {.arena = arena};
    for (const Job *job = series.job; job < series.job + series.count; job++, shared.size = key.size = 0) {
        for (uint32_t i = 0; i < group->options.count; i++) {
            const char *name = group->options.items[i].name,
                       *value = permutation_value(group->options, job->permutation, i);
            bool is_shared = shader_option_named(other, name);
            if (is_shared)
                buffer_format(&shared, "%s\n", value);
            if (is_shared || links_stages(search, name))
                put_text(&key, value);
        }
        MapEntry *entry = map_entry(&by_values, (Bytes){buffer_text(&key), key.size});
        if (!entry->value) {
            JobClass class = {job, .shared_values = text_copy(arena, buffer_text(&shared))};
            ARRAY_PUSH(arena, classes, entry->value = arena_copy(arena, &class, sizeof class));
        }
        ARRAY_PUSH(arena, ((JobClass *)entry->value)->jobs, series.first + (uint32_t)(job - series.job));
    }
    return classes;
}

// Two jobs can be in one pipeline if they agree in the options that both have, and no rule excludes the combination.
static void pair_classes(PairingFinder *finder, PairingKind kind, Series first, Series second) {
    const JobGroup *a = first.job->group, *b = second.job->group;
    RuleSearch *search = search_between_stages(finder->arena, a->rules, a->options, b->options);
    JobClasses firsts = find_classes(finder->arena, first, b->options, search),
               seconds = find_classes(finder->arena, second, a->options, search);
    Map by_shared_values = {.arena = finder->arena};
    for (uint32_t i = seconds.count; i-- > 0;) {
        MapEntry *entry = map_entry(&by_shared_values, bytes_of(seconds.items[i]->shared_values));
        seconds.items[i]->next = entry->value;
        entry->value = seconds.items[i];
    }
    FOR_EACH(JobClass *, one, firsts) {
        for (JobClass *other = map_get(&by_shared_values, bytes_of((*one)->shared_values)); other;
             other = other->next) {
            if (rules_allow_together(search, (*one)->job->permutation, other->job->permutation))
                ARRAY_PUSH(finder->arena, finder->pairings,
                           (Pairing){kind, .firsts = (*one)->jobs, .seconds = other->jobs});
        }
    }
}

static bool have_other_options(PairingKind kind, const Job *first, const Job *second) {
    return kind != PAIRING_TARGETS && first->group->options.items != second->group->options.items;
}

static void pair(PairingFinder *finder, PairingKind kind, Series first, Series second) {
    if (have_other_options(kind, first.job, second.job))
        pair_classes(finder, kind, first, second);
    else if (first.count == second.count)
        ARRAY_PUSH(finder->arena, finder->pairings, (Pairing){kind, first.first, second.first, .count = first.count});
}

static void pair_with_earlier(PairingFinder *finder, const Series *chain, uint32_t length, Series next) {
    for (uint32_t i = 0; i < length; i++)
        pair(finder, i + 1 == length ? PAIRING_NEIGHBOURS : PAIRING_STAGES, chain[i], next);
}

// Returns false if the stages could be put together in more than one way.
static bool pair_stages(PairingFinder *finder, SeriesList list) {
    static const KilnStage order[] = {KILN_STAGE_VERTEX,   KILN_STAGE_HULL, KILN_STAGE_DOMAIN,
                                      KILN_STAGE_GEOMETRY, KILN_STAGE_TASK, KILN_STAGE_MESH};
    Series by_stage[KILN_STAGE_COUNT] = {0}, chain[COUNT_OF(order)];
    FOR_EACH(const Series, series, list) {
        if (by_stage[series->job->stage].count && series->job->stage != KILN_STAGE_FRAGMENT)
            return false;
        by_stage[series->job->stage] = *series;
    }
    if (!by_stage[KILN_STAGE_VERTEX].count == !by_stage[KILN_STAGE_MESH].count)
        return false;
    uint32_t length = 0;
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (by_stage[order[i]].count) {
            pair_with_earlier(finder, chain, length, by_stage[order[i]]);
            chain[length++] = by_stage[order[i]];
        }
    }
    FOR_EACH(const Series, series, list)
        if (series->job->stage == KILN_STAGE_FRAGMENT)
            pair_with_earlier(finder, chain, length, *series);
    return true;
}

// By source or, on request, by the path up to the name's first dot, which sky.vert and sky.frag share.
static Bytes pipeline_key(const Job *job) {
    const char *name = path_name(job->source);
    bool by_stem = job->group->shipping.check_stages == CHECK_STAGES_ON;
    return (Bytes){job->source, (size_t)(name - job->source) + strcspn(name, by_stem ? "." : "")};
}

static void pair_within_target(PairingFinder *finder, SeriesList list) {
    if (list.count < 2 || pair_stages(finder, list))
        return;
    Map by_key = {.arena = finder->arena};
    ARRAY(SeriesList *) groups = {0};
    FOR_EACH(const Series, series, list) {
        MapEntry *entry = map_entry(&by_key, pipeline_key(series->job));
        if (!entry->value)
            ARRAY_PUSH(finder->arena, groups, entry->value = NEW(finder->arena, SeriesList));
        ARRAY_PUSH(finder->arena, *(SeriesList *)entry->value, *series);
    }
    FOR_EACH(SeriesList *, group, groups)
        pair_stages(finder, **group);
}

static bool is_checked_stage(const Job *job) {
    return job->stage && job->stage <= KILN_STAGE_MESH && job->stage != KILN_STAGE_COMPUTE &&
           !job->group->is_imported && job->group->shipping.check_stages != CHECK_STAGES_OFF;
}

static void pair_pipelines(PairingFinder *finder, SeriesList all) {
    SeriesList list = {0};
    FOR_EACH(const Series, series, all) {
        const JobGroup *group = series->job->group, *before = list.count ? list.items[0].job->group : group;
        if (group->shader != before->shader || group->target != before->target) {
            pair_within_target(finder, list);
            list.count = 0;
        }
        if (is_checked_stage(series->job))
            ARRAY_PUSH(finder->arena, list, *series);
    }
    pair_within_target(finder, list);
}

// An output's usual path is its target's name, the same rest for every target, and its target's extension.
static Bytes target_key(Arena *arena, const Job *job) {
    const Target *target = job->group->target;
    const char *rest = strstr(job->usual_output, text_format(arena, "%s/%s/", target->name, job->group->shader));
    return (Bytes){rest + strlen(target->name), strlen(rest) - strlen(target->name) - strlen(target->extension)};
}

static void pair_targets(PairingFinder *finder, SeriesList all) {
    Map direct3d = {.arena = finder->arena};
    FOR_EACH(Series, series, all)
        if (series->job->group->target->family == TARGET_DXIL)
            map_entry(&direct3d, target_key(finder->arena, series->job))->value = series;
    FOR_EACH(const Series, series, all) {
        bool is_vulkan = direct3d.count && series->job->group->target->family == TARGET_VULKAN;
        const Series *match = is_vulkan ? map_get(&direct3d, target_key(finder->arena, series->job)) : NULL;
        if (match)
            pair(finder, PAIRING_TARGETS, *series, *match);
    }
}

Pairings find_pairings(Arena *arena, const Plan *plan) {
    SeriesList all = {0};
    for (uint32_t i = 0; i < plan->jobs.count; i++) {
        const Job *job = &plan->jobs.items[i];
        if (i && job[-1].group == job->group && job[-1].stage == job->stage && job[-1].permutation < job->permutation)
            ARRAY_LAST(all).count++;
        else
            ARRAY_PUSH(arena, all, (Series){job, i, 1});
    }
    PairingFinder finder = {.arena = arena};
    pair_pipelines(&finder, all);
    pair_targets(&finder, all);
    return finder.pairings;
}

void check_paired_jobs(InterfaceChecker *checker, PairingKind kind, const ReflectedJob *first,
                       const ReflectedJob *second) {
    uint32_t error_count = checker->diagnostics->error_count;
    if (kind == PAIRING_NEIGHBOURS)
        (first->output.data ? check_signatures : check_varyings)(checker, first, second);
    (kind == PAIRING_TARGETS ? compare_layouts : check_bindings)(checker, first, second);
    if (checker->diagnostics->error_count != error_count && have_other_options(kind, first->job, second->job))
        diagnose(checker->diagnostics, KILN_SEVERITY_NOTE, (KilnLocation){0},
                 "if %s is never used with %s, keep them apart with an 'exclude'",
                 job_label(checker->arena, first->job), job_label(checker->arena, second->job));
}

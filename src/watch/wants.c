#include "watch/wants.h"

#include "base/stages.h"
#include "pipeline/finish/results.h"

static const char *member(const json_t *object, const char *key, const char *otherwise) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : otherwise;
}

static Bytes key_of(Arena *arena, const char *shader, const char *target, const char *source) {
    return bytes_of(text_format(arena, "%s/%s/%s", shader, target, source));
}

static void fill_index(JobIndex *index, Arena *scratch) {
    const Plan *plan = &index->dirty->pipeline.workspace.plan;
    Arena *arena = index->by_source.arena = &index->dirty->arena;
    for (uint32_t first = 0; first < plan->jobs.count; first = plan_run_end(plan, first)) {
        const Job *job = &plan->jobs.items[first];
        MapEntry *entry = map_entry(&index->by_source,
                                    key_of(scratch, job->group->shader, job->group->target->name, job->shipped_source));
        Words *runs = entry->value = entry->value ? entry->value : NEW(arena, Words);
        ARRAY_PUSH(arena, *runs, first);
    }
}

static bool fits(const Job *job, const json_t *want) {
    ShaderOptions options = job->group->options;
    const json_t *stage = json_object_get(want, "stage");
    json_int_t number = json_is_string(stage) ? stage_from_name(json_string_value(stage)) : json_integer_value(stage);
    if (!text_equal(job->entry, member(want, "entry", job->entry)) || (job->stage && stage && number != job->stage))
        return false;
    for (uint32_t i = 0; i < options.count; i++) {
        const char *value =
            member(json_object_get(want, "options"), options.items[i].name, options.items[i].values.items[0]);
        if (!text_equal(value, permutation_value(options, job->permutation, i)))
            return false;
    }
    return true;
}

uint32_t find_wanted_job(JobIndex *index, Arena *scratch, const json_t *want) {
    const Plan *plan = &index->dirty->pipeline.workspace.plan;
    if (!index->by_source.arena)
        fill_index(index, scratch);
    const Words *runs = map_get(&index->by_source, key_of(scratch, member(want, "shader", ""),
                                                          member(want, "target", ""), member(want, "source", "")));
    const Job *best = NULL; // lines of a ShaderMake file may fit with fewer options, as well as with all
    for (uint32_t run = 0; runs && run < runs->count; run++) {
        const Job *end = plan->jobs.items + plan_run_end(plan, runs->items[run]);
        for (const Job *job = plan->jobs.items + runs->items[run]; job < end; job++)
            if (fits(job, want) && (!best || job->group->options.count > best->group->options.count))
                best = job;
    }
    return best ? (uint32_t)(best - plan->jobs.items) : NO_JOB;
}

Bytes pack_job(DirtySet *dirty, Arena *scratch, uint32_t job) {
    Workspace view = dirty->pipeline.workspace;
    view.arena = scratch;
    view.diagnostics = &(Diagnostics){.arena = scratch};
    PackItems items = {0};
    Bytes bundle = {0};
    Results results = results_create(&view);
    bool is_packed = results_pack_items(&results, (Words){&job, 1, 1}, &items) &&
                     !bundle_write(scratch, items, 1, (Bytes){0}, &bundle);
    return is_packed ? bundle : (Bytes){0};
}

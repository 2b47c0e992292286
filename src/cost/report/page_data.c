#include "cost/report/page_data.h"

#include "base/files.h"
#include "base/json.h"
#include "base/path.h"
#include "base/query.h"
#include "base/stages.h"
#include "compile/external/programs.h"
#include "cost/report/offers.h"
#include "cost/report/option_effects.h"
#include "pipeline/schedule/setups.h"

#include <inttypes.h>

typedef struct DataWriter {
    JsonWriter json;
    Arena *arena;
    const ProjectFacts *facts;
    JobList jobs;
    bool *is_needless; // for each job: the page tells how to drop it
} DataWriter;

static const char *const verdict_names[] = {[OPTION_CHANGES] = "changes",
                                            [OPTION_IDLE] = "idle",
                                            [OPTION_UNPROVEN] = "unproven",
                                            [OPTION_NOT_COMPARED] = "uncompared"};

static const char *stage_name(KilnStage stage) {
    return stage ? stage_names(stage)->name : "module";
}

static void write_texts(JsonWriter *json, const char *key, Strings texts) {
    json_open_array(json, key);
    FOR_EACH(const char *, text, texts)
        json_write_text(json, NULL, *text);
    json_close_array(json);
}

static void write_numbers(JsonWriter *json, const char *key, Words numbers) {
    json_open_array(json, key);
    FOR_EACH(const uint32_t, number, numbers)
        json_write_number(json, NULL, *number);
    json_close_array(json);
}

static void write_bundles(JsonWriter *json, const ProjectFacts *facts) {
    json_write_text(json, "bundleMistake", facts->bundle_mistake);
    json_open_array(json, "bundles");
    FOR_EACH(const BundleFacts, bundle, facts->bundles) {
        json_open_object(json, NULL);
        json_write_text(json, "path", bundle->path);
        json_write_number(json, "jobs", bundle->job_count);
        json_write_number(json, "size", bundle->size);
        json_write_number(json, "modules", bundle->module_size);
        json_write_number(json, "reflection", bundle->reflection_size);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_changes(JsonWriter *json, Arena *arena, const ValueEffect *effect) {
    json_open_object(json, "changes");
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        FigureChange change = effect->changes[figure];
        if (change.is_reported)
            json_write_raw(json, figure_name(figure),
                           text_format(arena, "[%" PRId64 ",%u]", change.sum, change.pair_count));
    }
    json_close_object(json);
}

static void write_stage_effect(JsonWriter *json, Arena *arena, const TabledOption *option, const StageEffect *stage) {
    json_open_object(json, NULL);
    json_write_text(json, "stage", stage_name(stage->stage));
    json_write_text(json, "verdict", verdict_names[stage->verdict]);
    json_open_array(json, "values");
    for (uint32_t value = 0; value < option->values.count; value++) {
        const ValueEffect *effect = &stage->values[value];
        if (!effect->job_count)
            continue;
        json_open_object(json, NULL);
        json_write_text(json, "value", option->values.items[value]);
        json_write_number(json, "jobs", effect->job_count);
        json_write_number(json, "modules", effect->module_count);
        json_write_number(json, "twins", effect->twin_count);
        json_write_number(json, "differing", effect->differing_count);
        write_changes(json, arena, effect);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}

static void write_saving(DataWriter *writer, Words jobs) {
    json_write_number(&writer->json, "jobs", jobs.count);
    json_write_number(&writer->json, "nanoseconds", time_spared(writer->facts, jobs));
    FOR_EACH(const uint32_t, job, jobs)
        writer->is_needless[*job] = true;
}

static void write_offers(DataWriter *writer, LineOffers offers) {
    JsonWriter *json = &writer->json;
    json_write_text(json, "obstacle", offers.obstacle);
    json_open_array(json, "offers");
    FOR_EACH(const LineOffer, offer, offers.list) {
        json_open_object(json, NULL);
        json_write_text(json, "line", offer->line);
        json_write_number(json, "replacedLine", offer->replaced_line);
        json_write_flag(json, "sharesLine", offer->shares_line);
        json_write_text(json, "reason", offer->reason);
        json_write_text(json, "lookUps", offer->look_ups);
        write_saving(writer, offer->jobs);
        json_close_object(json);
    }
    json_close_array(json);
}

// They are left out if they are all the sources, or if the option's lines drop their jobs anyway.
static void write_idle_sources(DataWriter *writer, IdleSources idle, const bool *is_offered, uint32_t first) {
    bool adds_jobs = false;
    FOR_EACH(const uint32_t, job, idle.jobs)
        adds_jobs |= !is_offered[*job - first];
    if (!adds_jobs || idle.names.count == idle.source_count)
        return;
    JsonWriter *json = &writer->json;
    json_open_object(json, "idleSources");
    write_texts(json, "names", idle.names);
    json_write_number(json, "of", idle.source_count);
    write_saving(writer, idle.jobs);
    json_close_object(json);
}

static void write_option(DataWriter *writer, const OptionTable *table, const TabledOption *option) {
    JsonWriter *json = &writer->json;
    Arena arena = {0};
    json_open_object(json, NULL);
    json_write_text(json, "shader", table->jobs->group->shader);
    json_write_text(json, "name", option->declared->name);
    json_write_flag(json, "isImported", option->declared->is_imported);
    json_write_text(json, "default", option->values.items[option->usual]);
    json_open_array(json, "stages");
    StageEffects effects = find_effects(&arena, table, option);
    FOR_EACH(const StageEffect, effect, effects)
        write_stage_effect(json, &arena, option, effect);
    json_close_array(json);
    LineOffers offers = find_offers(&arena, &writer->facts->workspace->project, table, option);
    write_offers(writer, offers);
    write_idle_sources(writer, find_idle_sources(&arena, table, option), offers.is_offered, table->first);
    json_close_object(json);
    arena_free(&arena);
}

static void write_options(DataWriter *writer) {
    Arena arena = {0};
    json_open_array(&writer->json, "options");
    for (uint32_t first = 0; first < writer->jobs.count; arena_reset(&arena)) {
        OptionTable table = table_options(&arena, writer->facts, first);
        FOR_EACH(TabledOption *, option, table.options)
            write_option(writer, &table, *option);
        first += table.count;
    }
    json_close_array(&writer->json);
    arena_free(&arena);
}

// Jobs have the options of their group, which is written once.
static void write_group(JsonWriter *json, const JobGroup *group) {
    json_open_object(json, NULL);
    json_write_text(json, "shader", group->shader);
    json_write_text(json, "target", group->target->name);
    json_open_array(json, "options");
    FOR_EACH(const ShaderOption, option, group->options) {
        json_open_object(json, NULL);
        json_write_text(json, "name", option->name);
        write_texts(json, "values", option->values);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}

// Numbers each distinct key from 0. Returns whether this one is new.
static bool number_key(Map *numbers, Bytes key, Words *column) {
    MapEntry *entry = map_entry(numbers, key);
    bool is_new = !entry->value;
    entry->value = is_new ? (void *)(uintptr_t)numbers->count : entry->value;
    ARRAY_PUSH(numbers->arena, *column, (uint32_t)(uintptr_t)entry->value - 1);
    return is_new;
}

// Each of the next three writes a list of what jobs have in common, and returns each job's index in it.
static Words write_programs(DataWriter *writer) {
    JsonWriter *json = &writer->json;
    Map groups = {.arena = writer->arena}, programs = {.arena = writer->arena};
    Words group_of_job = {0}, column = {0};
    json_open_array(json, "groups");
    FOR_EACH(const Job, job, writer->jobs)
        if (number_key(&groups, BYTES_OF((uintptr_t){(uintptr_t)job->group}), &group_of_job))
            write_group(json, job->group);
    json_close_array(json);
    json_open_array(json, "programs");
    FOR_EACH(const Job, job, writer->jobs) {
        uintptr_t key[] = {group_of_job.items[column.count], (uintptr_t)job->source, (uintptr_t)job->entry, job->stage};
        if (!number_key(&programs, BYTES_OF(key), &column))
            continue;
        json_open_object(json, NULL);
        json_write_number(json, "group", key[0]);
        json_write_text(json, "source", job->source);
        json_write_text(json, "entry", job->entry);
        json_write_text(json, "stage", stage_name(job->stage));
        json_close_object(json);
    }
    json_close_array(json);
    return column;
}

// An outside compiler's own files are inputs too, but no headers.
static const bool *find_compilers_files(Arena *arena, Workspace *workspace) {
    bool *flags = NEW_ARRAY(arena, bool, workspace->state.files.count);
    FOR_EACH(const Job, job, workspace->plan.jobs) {
        if ((job != workspace->plan.jobs.items && job->group == job[-1].group) || !has_other_programs(job))
            continue;
        CompileOptions options;
        compile_options_from(arena, job->source, job_settings(arena, job), &options);
        Strings paths = external_program_paths(arena, &options);
        FOR_EACH(const char *, path, paths) {
            const TrackedFile *file = state_find_file(&workspace->state, *path);
            if (file)
                flags[file - workspace->state.files.items] = true;
        }
    }
    return flags;
}

static bool is_content_of_other_file(const TrackedFile *file, const Job *job) {
    return !hash_equal(file->seen.hash, (Hash){0}) && query_kind(file->path) == QUERY_CONTENT &&
           !text_equal(file->path, job->source);
}

// For each tracked file, whether some job includes it. An edit of it also rebuilds the jobs whose source it is.
static const bool *find_headers(DataWriter *writer) {
    Workspace *workspace = writer->facts->workspace;
    const bool *is_of_compiler = find_compilers_files(writer->arena, workspace);
    bool *flags = NEW_ARRAY(writer->arena, bool, workspace->state.files.count);
    for (uint32_t job = 0; job < writer->jobs.count; job++)
        FOR_EACH(const uint32_t, input, workspace_record(workspace, job)->inputs)
            flags[*input] = flags[*input] ||
                            (!is_of_compiler[*input] &&
                             is_content_of_other_file(&workspace->state.files.items[*input], &writer->jobs.items[job]));
    return flags;
}

static Words write_includes(DataWriter *writer) {
    Workspace *workspace = writer->facts->workspace;
    const bool *is_header = find_headers(writer);
    Map sets = {.arena = writer->arena}, numbers = {.arena = writer->arena};
    Words column = {0}, set = {0};
    Strings headers = {0};
    json_open_array(&writer->json, "includes");
    for (uint32_t job = 0; job < writer->jobs.count; job++, set.count = 0) {
        FOR_EACH(const uint32_t, input, workspace_record(workspace, job)->inputs)
            if (is_header[*input] && number_key(&numbers, BYTES_OF(*input), &set))
                ARRAY_PUSH(writer->arena, headers, workspace->state.files.items[*input].path);
        if (number_key(&sets,
                       set.count ? (Bytes){(const char *)set.items, set.count * sizeof *set.items} : bytes_of(""),
                       &column))
            write_numbers(&writer->json, NULL, set);
    }
    json_close_array(&writer->json);
    write_texts(&writer->json, "headers", headers);
    return column;
}

static void write_cost(JsonWriter *json, const Cost *cost) {
    json_open_object(json, NULL);
    for (Figure figure = 0; cost && figure < FIGURE_COUNT; figure++)
        if (cost->figures[figure] != UNREPORTED)
            json_write_number(json, figure_name(figure), (uint64_t)cost->figures[figure]);
    if (cost && cost->status != COST_MEASURED)
        json_write_text(json, "reason", cost->reason);
    if (cost && cost_includes_stand_in(cost))
        json_write_flag(json, "hasStandIn", true);
    json_close_object(json);
}

static Words write_costs(DataWriter *writer) {
    Map costs = {.arena = writer->arena};
    Words column = {0};
    json_open_array(&writer->json, "costs");
    for (uint32_t job = 0; job < writer->jobs.count; job++) {
        const Cost *cost = writer->facts->jobs[job].cost;
        if (number_key(&costs, BYTES_OF((uintptr_t){(uintptr_t)cost}), &column))
            write_cost(&writer->json, cost);
    }
    json_close_array(&writer->json);
    return column;
}

static void write_jobs(DataWriter *writer) {
    JsonWriter *json = &writer->json;
    Words programs = write_programs(writer), includes = write_includes(writer), costs = write_costs(writer);
    json_open_array(json, "jobs");
    for (uint32_t job = 0; job < writer->jobs.count; job++) {
        const JobFacts *facts = &writer->facts->jobs[job];
        uint64_t row[] = {programs.items[job],     writer->jobs.items[job].permutation,
                          includes.items[job],     costs.items[job],
                          facts->module,           facts->size,
                          facts->nanoseconds,      facts->stored_size,
                          writer->is_needless[job]};
        json_open_array(json, NULL);
        for (size_t i = 0; i < COUNT_OF(row); i++)
            json_write_number(json, NULL, row[i]);
        json_close_array(json);
    }
    json_close_array(json);
}

Bytes page_data(Arena *arena, const ProjectFacts *facts, const Costs *costs, const char *gpu_mistake) {
    const Workspace *workspace = facts->workspace;
    DataWriter writer = {
        {.text.arena = arena}, arena, facts, workspace->plan.jobs, NEW_ARRAY(arena, bool, workspace->plan.jobs.count)};
    JsonWriter *json = &writer.json;
    json_open_object(json, NULL);
    json_write_text(json, "project", path_name(path_tidy(arena, absolute_path(arena, "."))));
    json_write_text(json, "profile", workspace->project.profile);
    json_write_text(json, "version", KILN_VERSION);
    json_write_text(json, "gpuMistake", gpu_mistake);
    json_write_text(json, "device", gpu_mistake ? NULL : costs->device);
    json_write_text(json, "driver", gpu_mistake ? NULL : costs->driver);
    write_bundles(json, facts);
    write_options(&writer);
    write_jobs(&writer);
    json_close_object(json);
    return buffer_bytes(&json->text);
}

#include "cost/listing.h"

#include "base/stages.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_JOBS_NAMED = 5 };

typedef struct RankedJob {
    int64_t badness[7];
    uint32_t job;
} RankedJob;

static int compare_ranks(const void *left, const void *right) {
    const RankedJob *a = left, *b = right;
    for (size_t i = 0; i < COUNT_OF(a->badness); i++)
        if (a->badness[i] != b->badness[i])
            return a->badness[i] > b->badness[i] ? -1 : 1;
    return compare_words(&a->job, &b->job);
}

static int64_t badness(const Cost *cost, Figure figure) {
    if (figure == FIGURE_COUNT || cost->figures[figure] == UNREPORTED)
        return cost->status == COST_MEASURED ? INT64_MIN + 1 : INT64_MIN;
    return figure == FIGURE_OCCUPANCY ? -cost->figures[figure] : cost->figures[figure];
}

void sort_worst_first(Arena *arena, const Costs *costs, Words jobs, Figure first) {
    const Figure order[] = {
        first,           FIGURE_SPILLS, FIGURE_SCRATCH, FIGURE_OCCUPANCY, FIGURE_REGISTERS, FIGURE_INSTRUCTIONS,
        FIGURE_CODE_SIZE};
    RankedJob *ranks = NEW_ARRAY(arena, RankedJob, jobs.count);
    for (uint32_t i = 0; i < jobs.count; i++) {
        ranks[i].job = jobs.items[i];
        for (size_t key = 0; key < COUNT_OF(order); key++)
            ranks[i].badness[key] = badness(costs->jobs[jobs.items[i]], order[key]);
    }
    qsort(ranks, jobs.count, sizeof *ranks, compare_ranks);
    for (uint32_t i = 0; i < jobs.count; i++)
        jobs.items[i] = ranks[i].job;
}

const char *costed_job_label(Arena *arena, const Job *job) {
    return text_format(arena, "%s: %s", job->group->shader, job_label(arena, job));
}

static const char *const headings[FIGURE_COUNT] = {"registers", "scalar",    "spills",       " scratch",
                                                   "shared",    "occupancy", "instructions", "code size"};

static void write_row(Buffer *text, Arena *scratch, const Job *job, const Cost *cost) {
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        int64_t value = cost->figures[figure];
        buffer_format(text, "%*s  ", (int)strlen(headings[figure]),
                      value == UNREPORTED ? "-" : text_format(scratch, "%" PRId64, value));
    }
    buffer_format(text, "%s%s\n", costed_job_label(scratch, job), cost_includes_stand_in(cost) ? " *" : "");
}

typedef struct UnmeasuredJobs {
    const char *reason;
    Words jobs;
} UnmeasuredJobs;

// A failure is an error of its own.
static void write_omissions(Buffer *text, Arena *scratch, const Plan *plan, const Costs *costs, Words jobs) {
    Map by_reason = {.arena = scratch};
    ARRAY(UnmeasuredJobs *) omissions = {0};
    FOR_EACH(const uint32_t, job, jobs) {
        const Cost *cost = costs->jobs[*job];
        if (cost->status != COST_NOT_MEASURABLE)
            continue;
        MapEntry *entry = map_entry(&by_reason, bytes_of(cost->reason));
        if (!entry->value) {
            entry->value = arena_copy(scratch, &(UnmeasuredJobs){.reason = cost->reason}, sizeof(UnmeasuredJobs));
            ARRAY_PUSH(scratch, omissions, entry->value);
        }
        ARRAY_PUSH(scratch, ((UnmeasuredJobs *)entry->value)->jobs, *job);
    }
    FOR_EACH(UnmeasuredJobs *, omission, omissions) {
        Words left_out = (*omission)->jobs;
        buffer_format(text, "not measured: %s\n", (*omission)->reason);
        for (uint32_t i = 0; i < MIN(left_out.count, (uint32_t)MOST_JOBS_NAMED); i++)
            buffer_format(text, "  %s\n", costed_job_label(scratch, &plan->jobs.items[left_out.items[i]]));
        if (left_out.count > MOST_JOBS_NAMED)
            buffer_format(text, "  and %u more\n", left_out.count - MOST_JOBS_NAMED);
    }
}

void write_cost_table(Buffer *text, const Plan *plan, const Costs *costs, Words jobs) {
    Arena scratch = {0};
    uint32_t measured_count = 0;
    bool has_merged = false;
    buffer_format(text, "%s, %s\n", costs->device, costs->driver);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        buffer_format(text, "%s  ", headings[figure]);
    buffer_append_text(text, "job\n");
    FOR_EACH(const uint32_t, job, jobs) {
        const Cost *cost = costs->jobs[*job];
        if (cost->status != COST_MEASURED)
            continue;
        write_row(text, &scratch, &plan->jobs.items[*job], cost);
        has_merged |= cost_includes_stand_in(cost);
        measured_count++;
        arena_reset(&scratch);
    }
    if (has_merged)
        buffer_append_text(text, "* with a stand-in for the stage before, since this GPU runs the two as one\n");
    write_omissions(text, &scratch, plan, costs, jobs);
    buffer_format(text, "kiln: measured %u of %u job%s: %u distinct module%s, %u from the cache", measured_count,
                  jobs.count, jobs.count == 1 ? "" : "s", costs->module_count, costs->module_count == 1 ? "" : "s",
                  costs->module_count - costs->compiled_count);
    if (costs->compiled_count)
        buffer_format(text, "; the driver took %.2f s", (double)costs->driver_nanoseconds / 1e9);
    buffer_append_char(text, '\n');
    arena_free(&scratch);
}

static void json_write_figures(JsonWriter *json, const int64_t *figures) {
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        if (figures[figure] == UNREPORTED)
            json_write_text(json, figure_name(figure), NULL);
        else
            json_write_number(json, figure_name(figure), (uint64_t)figures[figure]);
    }
}

void json_write_earlier_figures(JsonWriter *json, const char *key, const int64_t *figures) {
    if (!figures) {
        json_write_text(json, key, NULL);
        return;
    }
    json_open_object(json, key);
    json_write_figures(json, figures);
    json_close_object(json);
}

static void write_executable(JsonWriter *json, const Executable *executable) {
    json_open_object(json, NULL);
    json_write_text(json, "name", executable->name);
    json_open_array(json, "stages");
    for (KilnStage stage = KILN_STAGE_VERTEX; stage < KILN_STAGE_COUNT; stage++)
        if (executable->stages >> stage & 1)
            json_write_text(json, NULL, stage_names(stage)->name);
    json_close_array(json);
    json_write_number(json, "subgroup_size", executable->subgroup_size);
    json_open_object(json, "statistics");
    FOR_EACH(const Statistic, statistic, executable->statistics)
        json_write_raw(json, statistic->name, statistic->value);
    json_close_object(json);
    json_close_object(json);
}

void json_write_cost(JsonWriter *json, const char *device, const char *driver, const Cost *cost) {
    static const char *const statuses[] = {"measured", "not measurable", "failed"};
    json_write_text(json, "device", device);
    json_write_text(json, "driver", driver);
    json_write_text(json, "status", statuses[cost->status]);
    json_write_text(json, "reason", cost->reason);
    json_write_figures(json, cost->figures);
    json_open_array(json, "executables");
    FOR_EACH(const Executable, executable, cost->executables)
        write_executable(json, executable);
    json_close_array(json);
}

const char *describe_change(Arena *arena, const int64_t *before, const int64_t *after) {
    Strings parts = {0};
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        bool is_known = before && before[figure] != UNREPORTED;
        if (after[figure] != UNREPORTED && (!is_known || before[figure] != after[figure]))
            ARRAY_PUSH(arena, parts,
                       text_format(arena, "%s %s%" PRId64, figure_name(figure),
                                   is_known ? text_format(arena, "%" PRId64 " -> ", before[figure]) : "",
                                   after[figure]));
    }
    return strings_join(arena, parts, ", ");
}

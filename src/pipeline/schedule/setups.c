#include "pipeline/schedule/setups.h"

#include "base/files.h"
#include "compile/external/command.h"
#include "pipeline/schedule/queue.h"
#include "preprocess/source_cache.h"

#include <stdlib.h>

enum { MOST_WARM_UP_JOBS = 4, SETUP_OF_LLVM = 1, SETUP_OF_GLSL };

static bool is_kilns_own(const Job *job) {
    return !settings_find(job->group->settings, "compiler");
}

bool has_other_programs(const Job *job) {
    return !is_kilns_own(job) || job->group->target->input;
}

bool needs_glslang(const Job *job) {
    return (job->group->language == KILN_LANGUAGE_GLSL || job->group->target->family == TARGET_ESSL) &&
           !has_other_programs(job);
}

bool plan_runs_dxc(Arena *arena, const Plan *plan) {
    for (uint32_t i = 0; i < plan->jobs.count; i++) {
        const JobGroup *group = plan->jobs.items[i].group;
        if (i && group == plan->jobs.items[i - 1].group)
            continue;
        CompileOptions options = {.compiler = settings_find(group->settings, "compiler")};
        if (options.compiler && compiler_family(arena, &options) == FAMILY_DXC)
            return true;
    }
    return false;
}

uint64_t setup_of_language(const Job *job) {
    return job->group->language == KILN_LANGUAGE_GLSL && is_kilns_own(job) ? SETUP_OF_GLSL : NO_SETUP;
}

uint64_t setup_of(const Job *job) {
    if (setup_of_language(job) == NO_SETUP)
        return NO_SETUP;
    Arena arena = {0};
    Bytes text = bytes_of("");
    file_read(&arena, job->source, SOURCE_SIZE_LIMIT, &text);
    const char *version = strstr(text.data, "#version");
    Bytes number = {0};
    if (version) {
        number.data = version + strcspn(version, "0123456789");
        number.size = strspn(number.data, "0123456789");
    }
    uint64_t setup = hash_for_table(number) ^ job->group->target->spirv_version;
    arena_free(&arena);
    return setup;
}

typedef struct Demand {
    uint64_t setup;
    uint32_t source_count, job;
    int64_t saved_at; // the job's source, which is the newest and so the likeliest to be saved next
} Demand;

typedef ARRAY(Demand) Demands;

static void add_demand(Arena *arena, Demands *demands, uint64_t setup, uint32_t job, const char *source) {
    uint32_t index = 0;
    while (index < demands->count && demands->items[index].setup != setup)
        index++;
    if (index == demands->count)
        ARRAY_PUSH(arena, *demands, (Demand){setup, .job = job});
    Demand *demand = &demands->items[index];
    uv_stat_t status;
    demand->source_count++;
    if (file_status(source, &status) == 0 && status.st_mtim.tv_sec > demand->saved_at) {
        demand->saved_at = status.st_mtim.tv_sec;
        demand->job = job;
    }
}

static int compare_commonest_first(const void *a, const void *b) {
    return compare_words(&((const Demand *)b)->source_count, &((const Demand *)a)->source_count);
}

Words warm_up_jobs(Arena *arena, const Plan *plan) {
    Demands demands = {0};
    for (uint32_t first = 0, read_count = 0; first < plan->jobs.count && read_count < MOST_SOURCES_TO_SORT;
         first = plan_run_end(plan, first)) {
        const Job *job = &plan->jobs.items[first];
        uint64_t setup = setup_of(job);
        if (job->group->language == KILN_LANGUAGE_LLVM && is_kilns_own(job))
            setup = SETUP_OF_LLVM;
        if (setup != NO_SETUP && !has_other_programs(job)) {
            add_demand(arena, &demands, setup, first, job->source);
            read_count++;
        }
    }
    if (demands.count)
        qsort(demands.items, demands.count, sizeof *demands.items, compare_commonest_first);
    Words jobs = {0};
    for (uint32_t i = 0; i < MIN(demands.count, (uint32_t)MOST_WARM_UP_JOBS); i++)
        ARRAY_PUSH(arena, jobs, demands.items[i].job);
    return jobs;
}

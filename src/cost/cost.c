#include "cost/cost.h"

#include "base/loop.h"
#include "cost/families.h"
#include "pipeline/schedule/pool.h"
#include "platform/platform.h"

#include <stdio.h>

typedef ARRAY(CostQuestion) CostQuestions;

typedef struct Inquiry {
    Arena *arena;
    CostQuestions questions;
    CostAnswer *answers;
    uint32_t answered_count;
    bool shows_progress;
    Pool *pool;
} Inquiry;

static void ask(void *context, Buffer *message, uint32_t index) {
    put_cost_question(message, &((Inquiry *)context)->questions.items[index]);
}

static void take_answer(void *context, uint32_t index, RecordReader *message, const char *failure) {
    Inquiry *inquiry = context;
    inquiry->answers[index] = take_cost_answer(inquiry->arena, message, failure);
    bool is_last = ++inquiry->answered_count == inquiry->questions.count;
    if (inquiry->shows_progress)
        fprintf(stderr, is_last ? "\r\033[K" : "\r\033[K[%u/%u] measuring", inquiry->answered_count,
                inquiry->questions.count);
    if (is_last)
        pool_stop(inquiry->pool);
}

// There must be a question. Drivers print remarks of no use, so only a disassembly shows what they say.
static const CostAnswer *ask_workers(Arena *arena, CostQuestions questions, BuildResources resources) {
    bool is_about_modules = questions.items[0].path;
    Inquiry inquiry = {arena, questions, NEW_ARRAY(arena, CostAnswer, questions.count),
                       .shows_progress = is_about_modules && platform_is_terminal(2)};
    const char *gpu = questions.items[0].gpu;
    bool is_real = !gpu || !is_amd_family(arena, gpu); // 16 of NVIDIA's devices take seconds to create
    PoolService service = {COST_WORKER_COMMAND, "the driver", !questions.items[0].wants_disassembly, ask,
                           take_answer,         is_real};
    uint32_t *order = NEW_ARRAY(arena, uint32_t, questions.count);
    for (uint32_t i = 0; i < questions.count; i++) {
        order[i] = i;
        inquiry.answers[i] = take_cost_answer(arena, NULL, "cannot start the workers");
    }
    uv_loop_t loop;
    char program[4096];
    if (uv_exepath(program, &(size_t){sizeof program}) != 0 || uv_loop_init(&loop) != 0)
        return inquiry.answers;
    resources.worker_count = MIN(resources.worker_count, questions.count);
    resources.spare_cores = NULL;
    platform_survive_broken_pipes();
    inquiry.pool = pool_create(arena, &loop, program, resources, (PoolClient){&inquiry, .service = &service});
    pool_add(inquiry.pool, NO_SETUP, (JobSpan){order, questions.count});
    pool_dispatch(inquiry.pool);
    uv_run(&loop, UV_RUN_DEFAULT);
    loop_end(&loop);
    pool_destroy(inquiry.pool);
    return inquiry.answers;
}

static CostAnswer ask_one(Arena *arena, CostQuestion question, BuildResources resources) {
    return *ask_workers(arena, (CostQuestions){&question, 1, 0}, resources);
}

GpuList cost_list_gpus(Arena *arena, BuildResources resources) {
    CostAnswer own = ask_one(arena, (CostQuestion){0}, resources);
    GpuList list = {own.other_gpus, .error = own.device ? NULL : own.cost.reason};
    Strings families = amd_families(arena);
    CostQuestions questions = {0};
    FOR_EACH(const char *, family, families)
        ARRAY_PUSH(arena, questions, (CostQuestion){.gpu = *family});
    const CostAnswer *answers = ask_workers(arena, questions, resources);
    for (uint32_t i = 0; i < families.count; i++) {
        if (answers[i].device) {
            ARRAY_PUSH(arena, list.families, families.items[i]);
            list.family_driver = answers[i].driver;
        }
    }
    return list;
}

// RADV ends the process when it does not know a family.
const char *cost_find_gpu(Arena *arena, CostOptions options, CostAnswer *about) {
    *about = ask_one(arena, (CostQuestion){.gpu = options.gpu}, options.resources);
    if (about->device || about->error)
        return about->error;
    GpuList list =
        options.gpu && is_amd_family(arena, options.gpu) ? cost_list_gpus(arena, options.resources) : (GpuList){0};
    if (list.families.count)
        return text_format(arena, "%s does not compile for '%s'; it has %s", list.family_driver, options.gpu,
                           strings_join(arena, list.families, ", "));
    return text_format(arena, "cannot open a GPU: %s", about->cost.reason);
}

const char *why_not_measurable(Arena *arena, const Job *job) {
    const Target *target = job->group->target;
    return target->family == TARGET_VULKAN
               ? NULL
               : text_format(arena, "its target is %s, and a driver takes only those for Vulkan", target->name);
}

CostQuestion cost_question(const Job *job, Hash module, CostOptions options) {
    return (CostQuestion){options.gpu,        options.resources.cache.folder, job->output, module, job->entry,
                          .stage = job->stage};
}

static CostQuestion question_about(const Workspace *workspace, uint32_t job, CostOptions options) {
    return cost_question(&workspace->plan.jobs.items[job], workspace_record(workspace, job)->written_output, options);
}

typedef struct CostSurvey {
    Arena *arena;
    Hash identity;
    Map costs;               // by cache key, or by the target that cannot be measured
    CostQuestions questions; // about the modules that the cache lacks
    ARRAY(Cost *) awaited;   // for each question
} CostSurvey;

static const Cost *cost_of_other_target(CostSurvey *survey, const Job *job) {
    MapEntry *entry = map_entry(&survey->costs, bytes_of(job->group->target->name));
    if (!entry->value) {
        Cost *cost = entry->value = NEW(survey->arena, Cost);
        *cost = cost_without_figures(COST_NOT_MEASURABLE, why_not_measurable(survey->arena, job));
    }
    return entry->value;
}

static const Cost *look_up(CostSurvey *survey, CostQuestion question, Costs *costs) {
    Hash key = cost_cache_key(survey->arena, survey->identity, &question);
    MapEntry *entry = map_entry(&survey->costs, bytes_of_hash(&key));
    if (entry->value)
        return entry->value;
    Cost *cost = entry->value = NEW(survey->arena, Cost);
    CacheSlot slot = cache_open(survey->arena, question.cache_folder, key);
    if (!cost_from_slot(&slot, cost)) {
        ARRAY_PUSH(survey->arena, survey->questions, question);
        ARRAY_PUSH(survey->arena, survey->awaited, cost);
    }
    cache_close(&slot);
    costs->module_count++;
    return cost;
}

static void measure_the_rest(CostSurvey *survey, BuildResources resources, Costs *costs) {
    const CostAnswer *answers = ask_workers(survey->arena, survey->questions, resources);
    uint64_t cached_size = 0;
    for (uint32_t i = 0; i < survey->questions.count; i++) {
        bool is_same_driver = !answers[i].device || hash_equal(answers[i].identity, survey->identity);
        *survey->awaited.items[i] =
            is_same_driver ? answers[i].cost : cost_without_figures(COST_FAILED, "the driver was replaced meanwhile");
        costs->driver_nanoseconds += answers[i].driver_nanoseconds;
        cached_size += answers[i].cached_size;
    }
    cache_account(survey->arena, &resources.cache, cached_size);
}

const char *cost_measure(const Workspace *workspace, Words jobs, CostOptions options, Costs *costs) {
    Arena *arena = workspace->arena;
    CostAnswer about;
    const char *error = cost_find_gpu(arena, options, &about);
    if (error)
        return error;
    *costs = (Costs){about.device, about.driver, .jobs = NEW_ARRAY(arena, const Cost *, workspace->plan.jobs.count)};
    CostSurvey survey = {arena, about.identity, .costs.arena = arena};
    FOR_EACH(const uint32_t, index, jobs) {
        const Job *job = &workspace->plan.jobs.items[*index];
        costs->jobs[*index] = job->group->target->family == TARGET_VULKAN
                                  ? look_up(&survey, question_about(workspace, *index, options), costs)
                                  : cost_of_other_target(&survey, job);
    }
    costs->compiled_count = survey.questions.count;
    if (survey.questions.count)
        measure_the_rest(&survey, options.resources, costs);
    return NULL;
}

const char *cost_disassemble(const Workspace *workspace, uint32_t job, CostOptions options, const char **text) {
    Arena *arena = workspace->arena;
    CostAnswer answer;
    const char *error = why_not_measurable(arena, &workspace->plan.jobs.items[job]);
    if (error || (error = cost_find_gpu(arena, options, &answer)))
        return error;
    CostQuestion question = question_about(workspace, job, options);
    question.wants_disassembly = true;
    answer = ask_one(arena, question, options.resources);
    if (!answer.disassembly)
        return answer.cost.reason ? answer.cost.reason : text_format(arena, "%s gives no disassembly", answer.driver);
    *text = text_format(arena, "; %s, %s\n%s", answer.device, answer.driver, answer.disassembly);
    return NULL;
}

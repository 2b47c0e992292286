#include "pipeline/schedule/engine.h"

#include "pipeline/schedule/setups.h"
#include "pipeline/worker/worker.h"
#include "platform/platform.h"

#define WARM_UP_TAG 0x80000000u // on the number of a job whose outcome is thrown away

static const Job *job_at(const Engine *engine, uint32_t index) {
    return &engine->workspace->plan.jobs.items[index & ~WARM_UP_TAG];
}

static Task describe_job(void *context, Arena *arena, uint32_t job) {
    const Engine *engine = context;
    Task task = task_of(arena, job_at(engine, job));
    task.is_warm_up = job & WARM_UP_TAG;
    if (engine->client.start && !task.is_warm_up)
        task.generation = engine->client.start(engine->client.context, job);
    if (engine->filling_count)
        task.generation = 1; // so that the worker writes no output
    task.may_fetch = engine->may_fetch;
    task.returns_entry = engine->uploader;
    task.defers = engine->is_deferring;
    task.farm_result = engine->farm ? engine->farm_results[job] : NULL;
    return task;
}

static void note_server_error(Engine *engine, ServerError error) {
    if (!error.text)
        return;
    if (!engine->has_warned_of_server)
        diagnose(engine->workspace->diagnostics, KILN_SEVERITY_WARNING, (KilnLocation){0},
                 "the shared cache at %s %s; going on without %s", shared_cache_name(&engine->options.resources.shared),
                 error.text, error.is_lasting ? "it" : "that");
    engine->has_warned_of_server = true;
    engine->has_lost_server |= error.is_lasting;
    engine->may_fetch &= !error.is_lasting;
    if (error.is_lasting && engine->uploader)
        uploader_give_up(engine->uploader);
}

static void record_outcome(Engine *engine, Arena *arena, uint32_t job, Outcome outcome) {
    Workspace *workspace = engine->workspace;
    const EngineClient *client = &engine->client;
    if (client->start) {
        if (!client->accept(client->context, arena, job, &outcome))
            return;
        outcome_publish(&outcome, job_files(job_at(engine, job)), outcome.unpublished);
    }
    workspace->has_unrecorded_outputs |= !outcome.inputs.count; // its worker died
    JobResult result = {.always_runs = outcome.always_runs,
                        .inputs = outcome.inputs,
                        .output = outcome.output,
                        .reflection = outcome.reflection,
                        .pdb = outcome.pdb,
                        .time = outcome_time(&outcome)};
    if (outcome.succeeded && !outcome.inputs_changed_meanwhile)
        result.settings = workspace->statuses[job].settings;
    state_note_result(&workspace->state, workspace->statuses[job].record, &result);
    report_outcome(engine->options.report, arena, job, &outcome);
    if (outcome.entry.size)
        uploader_add(engine->uploader, outcome.key, outcome.entry, outcome.work == WORK_CACHED);
    client->finish(client->context, arena, job, &outcome);
}

static void take_outcome(void *context, Arena *arena, uint32_t job, const Outcome *outcome) {
    Engine *engine = context;
    if (job & WARM_UP_TAG)
        return;
    if (engine->options.trace)
        trace_job(engine->options.trace, job_label(arena, job_at(engine, job)), outcome);
    note_server_error(engine, outcome->error);
    engine->cached_size += outcome->cached_size;
    if (engine->filling_count) {
        if (!--engine->filling_count)
            engine_stop(engine);
        return;
    }
    if (outcome->work == WORK_DEFERRED) {
        farm_add(engine->farm, job, outcome);
        engine->deferred_count++;
    } else {
        record_outcome(engine, arena, job, *outcome);
    }
    // The farm starts once every job has been to a worker, since only then is it known which are equal.
    const BuildReport *report = engine->options.report;
    if (engine->is_deferring && report->finished_count + engine->deferred_count == report->due_count) {
        engine->is_deferring = engine->may_fetch = false;
        farm_start(engine->farm);
    }
}

static void take_back_from_farm(void *context, Words jobs, const char *result) {
    Engine *engine = context;
    FOR_EACH(uint32_t, job, jobs)
        engine->farm_results[*job] = result;
    engine_queue(engine, jobs);
}

// What one job of each outside compiler has read.
static Dependencies files_of_compilers(Arena *arena, const Workspace *workspace) {
    Dependencies files = {0};
    Map compilers = {.arena = arena};
    const JobGroup *group = NULL;
    for (uint32_t i = 0; i < workspace->plan.jobs.count; i++) {
        const Job *job = &workspace->plan.jobs.items[i];
        if (job->group == group || !workspace_record(workspace, i)->built_at)
            continue;
        group = job->group;
        const char *compiler = group->target->input ? group->target->name : settings_find(group->settings, "compiler");
        if (!compiler || map_get(&compilers, bytes_of(compiler)))
            continue;
        map_entry(&compilers, bytes_of(compiler))->value = &compilers;
        FOR_EACH(const uint32_t, input, workspace_record(workspace, i)->inputs) {
            const TrackedFile *file = &workspace->state.files.items[*input];
            ARRAY_PUSH(arena, files, (Dependency){text_copy(arena, file->path), file->seen});
        }
    }
    return files;
}

Engine *engine_create(Arena *arena, uv_loop_t *loop, Workspace *workspace, EngineOptions options, EngineClient client) {
    Engine *engine = NEW(arena, Engine);
    *engine = (Engine){.workspace = workspace, .options = options, .client = client};
    platform_survive_broken_pipes();
    options.resources.runs_dxc = plan_runs_dxc(arena, &workspace->plan);
    options.resources.known_files = files_of_compilers(arena, workspace);
    engine->pool = pool_create(arena, loop, text_copy(arena, workspace->program), options.resources,
                               (PoolClient){engine, describe_job, take_outcome, NULL});
    const SharedCache *shared = &engine->options.resources.shared;
    engine->may_fetch = shared->url;
    if (options.is_one_off && shared->url && shared->writes)
        engine->uploader = uploader_create(arena, shared);
    if (options.is_one_off && workspace->project.launcher.count) {
        engine->farm = farm_create(workspace, loop, options.trace, (FarmClient){engine, take_back_from_farm});
        engine->farm_results = NEW_ARRAY(arena, const char *, workspace->plan.jobs.count);
        engine->is_deferring = true;
    }
    return engine;
}

// Where the jobs that have the source of `jobs.items[first]` end.
static uint32_t end_of_source(const Engine *engine, Words jobs, uint32_t first) {
    const char *source = job_at(engine, jobs.items[first])->source;
    uint32_t end = first + 1;
    while (end < jobs.count && text_equal(job_at(engine, jobs.items[end])->source, source))
        end++;
    return end;
}

void engine_queue(Engine *engine, Words jobs) {
    uint32_t source_count = 0;
    for (uint32_t first = 0; first < jobs.count; first = end_of_source(engine, jobs, first))
        source_count++;
    // Sorting by #version reads each source. That gains nothing if the workers are warm, or if a farm compiles.
    bool sorts = engine->options.is_one_off && !engine->farm && source_count <= MOST_SOURCES_TO_SORT;
    for (uint32_t first = 0, end; first < jobs.count; first = end) {
        const Job *job = job_at(engine, jobs.items[first]);
        end = end_of_source(engine, jobs, first);
        if (has_other_programs(job))
            shuffle_jobs(jobs.items + first, end - first);
        pool_add(engine->pool, sorts ? setup_of(job) : setup_of_language(job),
                 (JobSpan){jobs.items + first, end - first});
    }
    pool_dispatch(engine->pool);
}

void engine_fill_cache_and_stop(Engine *engine, Words jobs) {
    engine->filling_count = engine->options.resources.cache.folder && !engine->farm ? jobs.count : 0;
    if (engine->filling_count)
        engine_queue(engine, jobs);
    else
        engine_stop(engine);
}

void engine_warm_up(Engine *engine, Arena *scratch) {
    Words jobs = warm_up_jobs(scratch, &engine->workspace->plan);
    FOR_EACH(uint32_t, job, jobs)
        *job |= WARM_UP_TAG;
    pool_give_each(engine->pool, jobs);
    pool_dispatch(engine->pool);
}

static bool is_unwanted(void *context, uint32_t job) {
    const Engine *engine = context;
    return engine->client.is_unwanted(engine->client.context, job & ~WARM_UP_TAG);
}

void engine_cancel_unwanted(Engine *engine) {
    pool_cancel(engine->pool, is_unwanted);
}

void engine_trim_cache(Engine *engine, Arena *scratch) {
    cache_account(scratch, &engine->options.resources.cache, engine->cached_size);
    engine->cached_size = 0;
}

void engine_stop(Engine *engine) {
    pool_stop(engine->pool);
    if (engine->farm)
        farm_stop(engine->farm);
}

static void finish_uploads(Engine *engine, bool is_interrupted) {
    uint64_t started_at = uv_hrtime();
    if (is_interrupted)
        uploader_give_up(engine->uploader);
    Uploads uploads = uploader_finish(engine->uploader);
    engine->uploader = NULL;
    engine->options.report->uploaded_count = uploads.count;
    note_server_error(engine, uploads.error);
    trace_phase(engine->options.trace, "finish the uploads", started_at);
}

void engine_destroy(Engine *engine, bool is_interrupted) {
    pool_destroy(engine->pool);
    if (engine->farm)
        farm_finish(engine->farm);
    if (engine->uploader)
        finish_uploads(engine, is_interrupted);
    Arena scratch = {0};
    engine_trim_cache(engine, &scratch);
    arena_free(&scratch);
}

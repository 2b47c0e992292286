#include "pipeline/build.h"

#include "base/files.h"
#include "base/loop.h"
#include "base/platform.h"
#include "pipeline/farm.h"
#include "pipeline/pool.h"
#include "pipeline/report.h"
#include "pipeline/setups.h"
#include "pipeline/uploader.h"

#include <stdio.h>

typedef struct Batch {
    uint32_t due_count, finished_count;
    bool has_failure;
} Batch;

typedef struct Build {
    Workspace *workspace;
    const BuildRequest *request;
    Arena *arena;
    Report report;
    Words due;
    Batch batches[BATCH_COUNT];
    uint32_t chosen_count, source_count;
    uint64_t cached_size;
    uv_loop_t loop;
    Pool *pool;
    EndingSignals signals;
    int signal_number;

    bool may_fetch, has_warned_of_server;
    Uploader *uploader; // may be NULL

    Farm *farm; // may be NULL
    uint32_t deferred_count;
    bool is_deferring;
    const char **farm_results; // for each job of the plan
} Build;

static const Job *job_at(const Build *build, uint32_t index) {
    return &build->workspace->plan.jobs.items[index];
}

static void find_due_jobs(Build *build) {
    const BuildRequest *request = build->request;
    Words jobs = shard_jobs(build->arena, &build->workspace->plan, request->shaders, request->shard);
    const char *source = NULL, *due_source = NULL;
    uint32_t batch = 0;
    FOR_EACH(uint32_t, job, jobs) {
        if (source != job_at(build, *job)->source)
            batch = batch_of(source = job_at(build, *job)->source);
        if (request->batch != EVERY_BATCH && request->batch != batch)
            continue;
        build->chosen_count++;
        Verdict verdict = workspace_judge(build->workspace, *job);
        if (!is_due(verdict))
            continue;
        ARRAY_PUSH(build->arena, build->due, *job);
        build->batches[batch].due_count++;
        build->report.due_count++;
        build->source_count += source != due_source;
        due_source = source;
        if (request->explain)
            report_reason(&build->report, *job, verdict);
    }
    fflush(stdout);
}

static void queue_jobs(Build *build, Words jobs) {
    bool sorts = !build->farm && build->source_count <= MOST_SOURCES_TO_SORT; // with a farm, glslang seldom runs here
    for (uint32_t first = 0, end = 0; first < jobs.count; first = end) {
        for (uint32_t run_end = plan_run_end(&build->workspace->plan, jobs.items[first]);
             end < jobs.count && jobs.items[end] < run_end;)
            end++;
        uint64_t setup = sorts ? setup_of(job_at(build, jobs.items[first])) : LANE_WITHOUT_SETUP;
        pool_add(build->pool, setup, (Run){jobs.items + first, end - first});
    }
    pool_dispatch(build->pool);
}

static void stop_working(Build *build) {
    pool_stop(build->pool);
    if (build->farm)
        farm_stop(build->farm);
}

static void settle_batch(Build *build, uint32_t index) {
    Batch *batch = &build->batches[index];
    if (batch->finished_count < batch->due_count)
        return;
    if (!batch->has_failure)
        workspace_mark_batch_done(build->workspace, index);
}

static void take_back_from_farm(void *context, Words jobs, const char *result) {
    Build *build = context;
    FOR_EACH(uint32_t, job, jobs)
        build->farm_results[*job] = result;
    queue_jobs(build, jobs);
}

static Task describe_job(void *context, Arena *arena, uint32_t index) {
    const Build *build = context;
    Task task = task_of(arena, job_at(build, index));
    task.may_fetch = build->may_fetch;
    task.offers = build->uploader;
    task.defers = build->is_deferring;
    task.farm_result = build->farm ? build->farm_results[index] : NULL;
    return task;
}

static void note_server_trouble(Build *build, ServerTrouble trouble) {
    if (!trouble.text)
        return;
    if (!build->has_warned_of_server)
        warn_of_server(build->workspace->diagnostics, &build->request->resources.shared, trouble);
    if (trouble.is_lasting && build->request->batch != EVERY_BATCH)
        workspace_make_stamp(build->workspace, SERVER_TROUBLE_STAMP);
    build->has_warned_of_server = true;
    build->may_fetch &= !trouble.is_lasting;
    if (trouble.is_lasting && build->uploader)
        uploader_give_up(build->uploader);
}

static void finish_job(Build *build, Arena *arena, uint32_t job, const Outcome *outcome) {
    Workspace *workspace = build->workspace;
    state_note_outcome(&workspace->state, workspace->statuses[job].record, workspace->statuses[job].settings, outcome);
    report_outcome(&build->report, arena, job, outcome);
    build->cached_size += outcome->cached_size;
    workspace->has_strays |= !outcome->inputs.count; // its worker died
    if (outcome->offer.size)
        uploader_add(build->uploader, outcome->key, outcome->offer, outcome->work == WORK_CACHED);
    uint32_t batch = batch_of(job_at(build, job)->source);
    build->batches[batch].finished_count++;
    build->batches[batch].has_failure |= !outcome->succeeded;
    settle_batch(build, batch);
    if (build->report.finished_count == build->report.due_count)
        stop_working(build);
}

// The farm starts once every job has been to a worker, since only then is it known which are equal.
static void take_outcome(void *context, Arena *arena, uint32_t job, const Outcome *outcome) {
    Build *build = context;
    if (build->request->trace)
        trace_job(build->request->trace, job_label(arena, job_at(build, job)), outcome);
    note_server_trouble(build, outcome->trouble);
    if (outcome->work == WORK_DEFERRED) {
        farm_add(build->farm, job, outcome);
        build->deferred_count++;
    } else {
        finish_job(build, arena, job, outcome);
    }
    if (build->is_deferring && build->report.finished_count + build->deferred_count == build->report.due_count) {
        build->is_deferring = build->may_fetch = false;
        farm_start(build->farm);
    }
}

static void on_signal(uv_signal_t *handle, int signal_number) {
    Build *build = handle->data;
    build->signal_number = signal_number;
    stop_working(build);
}

static void start_sharing(Build *build) {
    const BuildRequest *request = build->request;
    Workspace *workspace = build->workspace;
    const SharedCache *shared = &request->resources.shared;
    build->may_fetch =
        shared->url && (request->batch == EVERY_BATCH || !file_exists(in_output(workspace, SERVER_TROUBLE_STAMP)));
    if (build->may_fetch && shared->writes)
        build->uploader = uploader_create(build->arena, shared);
    if (!workspace->project.launcher.count)
        return;
    build->farm = farm_create(workspace, &build->loop, request->trace, (FarmClient){build, take_back_from_farm});
    build->farm_results = NEW_ARRAY(build->arena, const char *, workspace->plan.jobs.count);
    build->is_deferring = true;
}

static void start(Build *build) {
    const BuildRequest *request = build->request;
    platform_survive_broken_pipes();
    ending_signals_start(&build->signals, &build->loop, on_signal, build);
    Resources resources = request->resources;
    resources.worker_count = MIN(resources.worker_count, build->report.due_count);
    build->pool = pool_create(build->arena, &build->loop, build->workspace->setup.program, resources,
                              request->spare_cores, (PoolClient){build, describe_job, take_outcome});
    start_sharing(build);
    queue_jobs(build, build->due);
}

static void run_loop(Build *build) {
    uint64_t started_at = uv_hrtime();
    start(build);
    uv_run(&build->loop, UV_RUN_DEFAULT);
    loop_end(&build->loop);
    pool_destroy(build->pool);
    if (build->farm)
        farm_finish(build->farm);
    trace_phase(build->request->trace, "run the jobs", started_at);
}

static void finish_uploads(Build *build) {
    uint64_t started_at = uv_hrtime();
    if (build->signal_number)
        uploader_give_up(build->uploader);
    Uploads uploads = uploader_finish(build->uploader);
    build->uploader = NULL;
    build->report.uploaded_count = uploads.count;
    note_server_trouble(build, uploads.trouble);
    trace_phase(build->request->trace, "finish the uploads", started_at);
}

BuildResult build_run(Workspace *workspace, const BuildRequest *request) {
    Arena *arena = workspace->arena;
    Build *build = NEW(arena, Build);
    *build = (Build){.workspace = workspace, .request = request, .arena = arena};
    Report *report = &build->report;
    *report = (Report){arena, &workspace->plan, request->shown_folder, .shows_progress = uv_guess_handle(2) == UV_TTY};
    find_due_jobs(build);
    if (!report->due_count)
        return (BuildResult){.succeeded = true, .had_nothing_to_do = true};
    int error = uv_loop_init(&build->loop);
    if (error)
        diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){0}, "%s", uv_strerror(error));
    else
        run_loop(build);
    workspace->has_strays |= report->finished_count < report->due_count;
    if (request->spare_cores)
        spare_cores_close(request->spare_cores);
    if (build->uploader)
        finish_uploads(build);
    cache_account(arena, &request->resources.cache, build->cached_size);
    report_diagnostics(report);
    if (request->statistics)
        report_statistics(report);
    if (request->batch == EVERY_BATCH)
        report_summary(report, build->chosen_count, uv_hrtime() - request->started_at);
    bool succeeded = !report->failed_count && !build->signal_number && !workspace->diagnostics->error_count;
    return (BuildResult){.succeeded = succeeded, .signal_number = build->signal_number};
}

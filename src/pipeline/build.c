#include "pipeline/build.h"

#include "base/loop.h"
#include "pipeline/schedule/setups.h"
#include "project/setting_checks.h"

#include <stdio.h>

typedef struct Build {
    BuildReport report;
    Engine *engine;
    Words later_jobs;
    bool has_run_glslang;
    int signal_number;
} Build;

static Words find_due_jobs(const Workspace *workspace, Words jobs, const BuildOptions *options) {
    Words due = {0};
    FOR_EACH(uint32_t, job, jobs) {
        Verdict verdict = workspace_judge(workspace, *job);
        if (is_due(verdict))
            ARRAY_PUSH(workspace->arena, due, *job);
        if (is_due(verdict) && options->explain)
            print_reason(&workspace->plan.jobs.items[*job], verdict, options->prints_json);
    }
    fflush(stdout);
    return due;
}

static void on_job_finished(void *context, Arena *arena, uint32_t job, const Outcome *outcome) {
    (void)arena;
    Build *build = context;
    build->has_run_glslang |= build->later_jobs.count && outcome->work == WORK_COMPILED &&
                              needs_glslang(&build->engine->workspace->plan.jobs.items[job]);
    if (build->report.finished_count == build->report.due_count)
        engine_fill_cache_and_stop(
            build->engine, build->has_run_glslang && !build->report.failed_count ? build->later_jobs : (Words){0});
}

static void on_signal(uv_signal_t *handle, int signal_number) {
    Build *build = handle->data;
    build->signal_number = signal_number;
    engine_stop(build->engine);
}

static void run_engine(Build *build, uv_loop_t *loop, Workspace *workspace, Words due, const BuildOptions *options) {
    uint64_t started_at = uv_hrtime();
    EndingSignals signals;
    ending_signals_start(&signals, loop, on_signal, build);
    EngineOptions engine_options = {options->resources, &build->report, options->trace, .is_one_off = true};
    engine_options.resources.worker_count = MIN(options->resources.worker_count, due.count);
    build->engine = engine_create(workspace->arena, loop, workspace, engine_options,
                                  (EngineClient){.context = build, .finish = on_job_finished});
    engine_queue(build->engine, due);
    uv_run(loop, UV_RUN_DEFAULT);
    loop_end(loop);
    trace_phase(options->trace, "run the jobs", started_at);
    engine_destroy(build->engine, build->signal_number);
}

BuildResult build_jobs(Workspace *workspace, Words jobs, const BuildOptions *options) {
    Words due = find_due_jobs(workspace, jobs, options);
    if (!due.count)
        return (BuildResult){.succeeded = true, .had_nothing_to_do = true};
    uint32_t asked_count = due.count;
    due =
        jobs_with_their_files(workspace->arena, &workspace->project, workspace->plan.jobs, due, workspace->diagnostics);
    if (!due.count)
        return (BuildResult){.counts = {0, asked_count, 0}};
    uv_loop_t loop;
    if (!workspace_check(workspace, uv_loop_init(&loop), "start", "kiln"))
        return (BuildResult){0};
    Build build = {.report = report_create(workspace->arena, &workspace->plan, options->shown_folder, due.count),
                   .later_jobs = options->later_jobs};
    BuildReport *report = &build.report;
    report->prints_json = options->prints_json;
    run_engine(&build, &loop, workspace, due, options);
    workspace->has_unrecorded_outputs |= report->finished_count < report->due_count;
    report_diagnostics(report);
    if (options->statistics)
        report_statistics(report);
    if (options->summary)
        report_summary(report, jobs.count, uv_hrtime() - options->started_at);
    return (BuildResult){
        .succeeded = !report->failed_count && !build.signal_number && !workspace->diagnostics->error_count,
        .has_lost_server = build.engine->has_lost_server,
        .signal_number = build.signal_number,
        .counts = {report->finished_count - report->failed_count, report->failed_count + asked_count - due.count,
                   report->due_count - report->finished_count}};
}

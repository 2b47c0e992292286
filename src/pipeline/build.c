#include "pipeline/build.h"

#include "base/files.h"
#include "base/platform.h"
#include "pipeline/pool.h"
#include "preprocess/source_cache.h"

#include <signal.h>
#include <stdio.h>

// With more sources than this, every worker gets to every #version anyway, and reading them ahead gains nothing.
enum { MOST_SOURCES_TO_SORT = 4000, MAILBOX_DESCRIPTOR = 3 };

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP};

typedef struct Batch {
    Words jobs; // that are due
    uint32_t finished_count;
    bool has_failure, is_queued;
    uv_file way_back; // to the edge that waits for it, or -1
} Batch;

typedef struct Build {
    Workspace *workspace;
    const BuildRequest *request;
    Arena *arena;
    Report report;
    Batch batches[BATCH_COUNT];
    uint32_t chosen_count, source_count;
    uint64_t cached_size;
    uv_loop_t loop;
    Pool *pool;
    uv_signal_t signals[COUNT_OF(ending_signals)];
    int signal_number;
    Mailbox mailbox;
    uv_poll_t mailbox_watcher;
    uv_process_t ninja;
    uv_pipe_t ninja_output;
    Buffer ninja_text;
    char read_space[1024];
    bool has_ninja_failed;
} Build;

static const Job *job_at(const Build *build, uint32_t index) {
    return &build->workspace->plan.jobs.items[index];
}

static void find_due_jobs(Build *build) {
    const BuildRequest *request = build->request;
    const Plan *plan = &build->workspace->plan;
    for (uint32_t first = 0, end; first < plan->jobs.count; first = end) {
        end = plan_run_end(plan, first);
        uint32_t batch = batch_of(job_at(build, first)->source), due_count = build->report.due_count;
        if ((request->batch != EVERY_BATCH && request->batch != batch) ||
            !job_is_among(job_at(build, first), request->shaders))
            continue;
        build->chosen_count += end - first;
        for (uint32_t job = first; job < end; job++) {
            Verdict verdict = workspace_judge(build->workspace, job);
            if (verdict.staleness == FRESH)
                continue;
            ARRAY_PUSH(build->arena, build->batches[batch].jobs, job);
            build->report.due_count++;
            if (request->explain)
                report_reason(&build->report, job, verdict);
        }
        build->source_count += build->report.due_count != due_count;
    }
    fflush(stdout);
}

// glslang's tables depend on the #version and on the target.
static uint64_t setup_of(const Build *build, const Job *job) {
    if (job->group->language != KILN_LANGUAGE_GLSL || build->source_count > MOST_SOURCES_TO_SORT ||
        settings_find(job->group->settings, "compiler"))
        return LANE_WITHOUT_SETUP;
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

static void answer_edge(Batch *batch, bool succeeded) {
    if (batch->way_back >= 0)
        mailbox_answer(batch->way_back, !succeeded);
    batch->way_back = -1;
}

static void close_handle(void *handle) {
    if (uv_handle_get_loop(handle) && !uv_is_closing(handle))
        uv_close(handle, NULL);
}

static void stop(Build *build) {
    pool_stop(build->pool);
    close_handle(&build->mailbox_watcher);
    char request[LONGEST_REQUEST + 1];
    for (uv_file way_back;
         build->mailbox.receiving >= 0 && (way_back = mailbox_take(build->mailbox.receiving, request)) >= 0;)
        mailbox_answer(way_back, 1);
    if (build->mailbox.receiving >= 0)
        file_close(build->mailbox.receiving);
    build->mailbox.receiving = -1;
    for (Batch *batch = build->batches; batch < build->batches + BATCH_COUNT; batch++)
        answer_edge(batch, false);
}

static void settle_batch(Build *build, uint32_t index) {
    Batch *batch = &build->batches[index];
    if (batch->finished_count < batch->jobs.count)
        return;
    if (!batch->has_failure)
        workspace_mark_batch_done(build->workspace, index);
    answer_edge(batch, !batch->has_failure);
}

static void queue_batch(Build *build, uint32_t index) {
    Batch *batch = &build->batches[index];
    const uint32_t *jobs = batch->jobs.items;
    for (uint32_t first = 0, end = 0; !batch->is_queued && first < batch->jobs.count; first = end) {
        const Job *job = job_at(build, jobs[first]);
        for (uint32_t run_end = plan_run_end(&build->workspace->plan, jobs[first]);
             end < batch->jobs.count && jobs[end] < run_end;)
            end++;
        pool_add(build->pool, setup_of(build, job), (Run){jobs + first, end - first});
    }
    batch->is_queued = true;
    settle_batch(build, index);
    pool_dispatch(build->pool);
}

static Task describe_job(void *context, Arena *arena, uint32_t index) {
    const Job *job = job_at(context, index);
    return (Task){job->source, job->output, .settings = job_settings(arena, job)};
}

static void finish_job(void *context, Arena *arena, uint32_t job, const Outcome *outcome) {
    Build *build = context;
    Workspace *workspace = build->workspace;
    state_note_outcome(&workspace->state, workspace->statuses[job].record, workspace->statuses[job].settings, outcome);
    report_outcome(&build->report, arena, job, outcome);
    build->cached_size += outcome->cached_size;
    uint32_t batch = batch_of(job_at(build, job)->source);
    build->batches[batch].finished_count++;
    build->batches[batch].has_failure |= !outcome->succeeded;
    settle_batch(build, batch);
    if (build->report.finished_count == build->report.due_count)
        pool_stop(build->pool);
}

static void on_request(uv_poll_t *watcher, int status, int events) {
    (void)status, (void)events;
    Build *build = watcher->data;
    char request[LONGEST_REQUEST + 1];
    for (uv_file way_back; (way_back = mailbox_take(build->mailbox.receiving, request)) >= 0;) {
        uint32_t batch;
        if (!text_to_number(request, &batch) || batch >= BATCH_COUNT || build->batches[batch].way_back >= 0) {
            mailbox_answer(way_back, 1);
            continue;
        }
        build->batches[batch].way_back = way_back;
        queue_batch(build, batch);
    }
}

static void on_ninja_exit(uv_process_t *ninja, int64_t status, int signal_number) {
    Build *build = ninja->data;
    build->has_ninja_failed = status || signal_number;
    if (signal_number)
        buffer_format(&build->ninja_text, "it was ended by signal %d\n", signal_number);
    close_handle(ninja);
    stop(build);
}

static void give_read_space(uv_handle_t *pipe, size_t wanted, uv_buf_t *space) {
    (void)wanted;
    Build *build = pipe->data;
    *space = uv_buf_init(build->read_space, sizeof build->read_space);
}

static void on_ninja_output(uv_stream_t *pipe, ssize_t size, const uv_buf_t *space) {
    if (size < 0)
        close_handle(pipe);
    else
        buffer_append(&((Build *)pipe->data)->ninja_text, space->base, (size_t)size);
}

static Strings ninja_arguments(const Build *build) {
    Arena *arena = build->arena;
    Strings words = text_split(arena, text_format(arena, "ninja --quiet -k0 -j%d", BATCH_COUNT), " ");
    for (uint32_t batch = 0; batch < BATCH_COUNT; batch++)
        if (build->batches[batch].jobs.count)
            ARRAY_PUSH(arena, words, batch_stamp(arena, batch));
    ARRAY_PUSH(arena, words, NULL);
    return words;
}

static int spawn_ninja(Build *build, uv_file output) {
    uv_stdio_container_t descriptors[MAILBOX_DESCRIPTOR + 1] = {
        [1] = {UV_INHERIT_FD, .data.fd = output},
        [2] = {UV_INHERIT_FD, .data.fd = output},
        [MAILBOX_DESCRIPTOR] = {UV_INHERIT_FD, .data.fd = build->mailbox.sending}};
    uv_os_setenv(MAILBOX_VARIABLE, text_format(build->arena, "%d", MAILBOX_DESCRIPTOR));
    uv_process_options_t options = {.exit_cb = on_ninja_exit,
                                    .file = "ninja",
                                    .args = (char **)ninja_arguments(build).items,
                                    .cwd = build->workspace->project.output,
                                    .stdio = descriptors,
                                    .stdio_count = COUNT_OF(descriptors)};
    int error = uv_spawn(&build->loop, &build->ninja, &options);
    uv_os_unsetenv(MAILBOX_VARIABLE);
    return error;
}

static int start_ninja(Build *build) {
    uv_file output[2];
    int error = mailbox_create(&build->mailbox);
    if (error || (error = uv_pipe(output, 0, 0)) != 0)
        return error;
    build->ninja.data = build->ninja_output.data = build->mailbox_watcher.data = build;
    error = spawn_ninja(build, output[1]);
    file_close(output[1]);
    uv_pipe_init(&build->loop, &build->ninja_output, 0);
    uv_pipe_open(&build->ninja_output, output[0]);
    uv_read_start((uv_stream_t *)&build->ninja_output, give_read_space, on_ninja_output);
    uv_poll_init(&build->loop, &build->mailbox_watcher, build->mailbox.receiving);
    uv_poll_start(&build->mailbox_watcher, UV_READABLE, on_request);
    return error;
}

static void on_signal(uv_signal_t *handle, int signal_number) {
    Build *build = handle->data;
    build->signal_number = signal_number;
    stop(build); // Ninja's edges then fail, and it ends by itself
}

static void watch_signals(Build *build) {
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        uv_signal_init(&build->loop, &build->signals[i]);
        build->signals[i].data = build;
        uv_signal_start(&build->signals[i], on_signal, ending_signals[i]);
        uv_unref((uv_handle_t *)&build->signals[i]);
    }
}

static void close_each_handle(uv_handle_t *handle, void *context) {
    (void)context;
    close_handle(handle);
}

static void run_loop(Build *build) {
    const BuildRequest *request = build->request;
    Diagnostics *diagnostics = build->workspace->diagnostics;
    platform_survive_broken_pipes();
    watch_signals(build);
    int error = request->batch == EVERY_BATCH ? start_ninja(build) : 0;
    build->pool = pool_create(build->arena, &build->loop, build->workspace->setup.program, request->cache.folder,
                              error ? 0 : MIN(request->worker_count, build->report.due_count),
                              (PoolClient){build, describe_job, finish_job});
    if (error) {
        diagnose(diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){0},
                 "cannot run 'ninja': %s; Kiln needs Ninja 1.11 or later on PATH", uv_strerror(error));
        close_handle(&build->ninja);
        stop(build);
    } else if (request->batch != EVERY_BATCH) {
        queue_batch(build, request->batch);
    }
    uv_run(&build->loop, UV_RUN_DEFAULT);
    uv_walk(&build->loop, close_each_handle, NULL);
    uv_run(&build->loop, UV_RUN_DEFAULT);
    uv_loop_close(&build->loop);
    pool_destroy(build->pool);
    if (build->mailbox.sending >= 0)
        file_close(build->mailbox.sending);
    bool is_cut_short = build->report.finished_count < build->report.due_count;
    if (!error && !build->signal_number && (is_cut_short || (build->has_ninja_failed && !build->report.failed_count)))
        diagnose(diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){0}, "Ninja did not run the build to its end: %s",
                 text_trim(build->arena, buffer_bytes(&build->ninja_text)));
}

BuildResult build_run(Workspace *workspace, const BuildRequest *request) {
    Arena *arena = workspace->arena;
    Build *build = NEW(arena, Build);
    *build = (Build){
        .workspace = workspace, .request = request, .arena = arena, .mailbox = {-1, -1}, .ninja_text.arena = arena};
    Report *report = &build->report;
    *report = (Report){arena, &workspace->plan, request->shown_folder, .shows_progress = uv_guess_handle(2) == UV_TTY};
    for (uint32_t batch = 0; batch < BATCH_COUNT; batch++)
        build->batches[batch].way_back = -1;
    find_due_jobs(build);
    if (!report->due_count)
        return (BuildResult){.succeeded = true, .had_nothing_to_do = true};
    int error = uv_loop_init(&build->loop);
    if (error)
        diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){0}, "%s", uv_strerror(error));
    else
        run_loop(build);
    cache_account(arena, &request->cache, build->cached_size);
    report_diagnostics(report);
    if (request->statistics)
        report_statistics(report);
    if (request->batch == EVERY_BATCH)
        report_summary(report, build->chosen_count, uv_hrtime() - request->started_at);
    bool succeeded = !report->failed_count && !build->signal_number && !workspace->diagnostics->error_count;
    return (BuildResult){.succeeded = succeeded, .signal_number = build->signal_number};
}

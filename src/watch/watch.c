// Callbacks only record what happened. Before the loop sleeps, `advance` acts on it.
#include "watch/watch.h"

#include "base/files.h"
#include "base/loop.h"
#include "pipeline/options/option_checks.h"
#include "pipeline/schedule/events.h"
#include "platform/platform.h"
#include "watch/checkout.h"
#include "watch/costs.h"
#include "watch/order.h"
#include "watch/server.h"

#include <stdio.h>

// In milliseconds. Headers, bundles and the state cost more than a rebuild, so they wait for a pause between saves.
enum { RETRY_INTERVAL = 50, PAUSE_BEFORE_SAVING = 200, LONGEST_TURN_WITH_LOCK = 5000, CHECKOUT_INTERVAL = 250 };

typedef struct Watch {
    const WatchRequest *request;
    Arena *arena, scratch, report_arena;
    uv_loop_t loop;
    uv_prepare_t before_sleep;
    uv_timer_t alarm, checkout_timer;
    EndingSignals signals;
    Engine *engine; // NULL until there is a plan
    ARRAY(Engine *) stopped_engines;
    Server *server;
    CostWatcher *costs; // NULL unless they are asked for
    DirtySet *dirty;    // the newest
    DirtySet *planned;  // the newest that has a plan
    BuildReport report; // of the rebuild under way, if it has a plan
    uint64_t rebuild_started_at, locked_at, worked_at;
    bool is_warm, is_ready, is_stopped;
    const char *error;
} Watch;

static void announce(Watch *watch, Bytes event) {
    server_announce(watch->server, event);
    if (watch->request->prints_json)
        fwrite(event.data, 1, event.size, stdout);
}

static void announce_cost(void *context, Bytes event) {
    announce(context, event);
}

// Prints and announces what is wrong with the project as a whole, and forgets it.
static void announce_diagnostics(Watch *watch, Diagnostics *diagnostics) {
    if (!diagnostics->list.count)
        return;
    announce(watch,
             event_diagnosed(&watch->scratch, diagnostics->error_count ? "failed" : "warned", NULL, diagnostics));
    if (!watch->request->prints_json) {
        puts("kiln: checking the project");
        fflush(stdout);
        diagnostics_print(&(Diagnostics){&watch->scratch, .list = diagnostics->list}, watch->request->shown_folder);
        printf("kiln: checked the project: %u error%s\n", diagnostics->error_count,
               diagnostics->error_count == 1 ? "" : "s");
    }
    *diagnostics = (Diagnostics){.arena = diagnostics->arena};
}

static void begin_rebuild(Watch *watch) {
    DirtySet *dirty = watch->dirty;
    bool is_for_people = !watch->request->prints_json;
    watch->report = report_create(&watch->report_arena, &dirty->pipeline.workspace.plan, watch->request->shown_folder,
                                  dirty->due.count);
    watch->report.shows_progress &= is_for_people && !watch->is_ready;
    watch->rebuild_started_at = uv_hrtime();
    if (is_for_people && dirty->changed)
        printf("kiln: building after a change to %s\n", dirty->changed);
    else if (is_for_people)
        puts("kiln: building");
    dirty->changed = NULL;
}

static void end_rebuild(Watch *watch) {
    BuildReport *report = &watch->report;
    if (report->plan && !watch->request->prints_json) {
        uint32_t built_count = report->finished_count - report->failed_count;
        fflush(stdout);
        report_diagnostics(report);
        printf("kiln: built %u job%s in %.1f ms", built_count, built_count == 1 ? "" : "s",
               (double)(uv_hrtime() - watch->rebuild_started_at) / 1e6);
        if (watch->dirty->failed_count)
            printf("; %u failing", watch->dirty->failed_count);
        putchar('\n');
    }
    *report = (BuildReport){0};
    arena_reset(&watch->report_arena);
}

static bool is_running(const Watch *watch) {
    return watch->engine && pool_is_running(watch->engine->pool);
}

static uint32_t start_job(void *context, uint32_t index) {
    DirtySet *dirty = ((Watch *)context)->dirty;
    if (dirty->jobs[index].phase == JOB_DUE)
        dirty->jobs[index].phase = JOB_RUNNING;
    return dirty->generation;
}

static bool accept_outcome(void *context, Arena *arena, uint32_t index, Outcome *outcome) {
    Watch *watch = context;
    watch->worked_at = uv_now(&watch->loop);
    announce_diagnostics(watch, &watch->dirty->diagnostics); // the engine may have warned of the shared cache
    return dirty_set_accept(watch->dirty, arena, index, outcome);
}

static void announce_outcome(void *context, Arena *arena, uint32_t index, const Outcome *outcome) {
    Watch *watch = context;
    const Job *job = &watch->dirty->pipeline.workspace.plan.jobs.items[index];
    WatchedJob *known = &watch->dirty->jobs[index];
    watch->dirty->failed_count += !outcome->succeeded - known->has_failed;
    known->has_failed = !outcome->succeeded;
    if (!outcome->succeeded) {
        announce(watch, event_diagnosed(arena, "failed", job, &outcome->diagnostics));
        return;
    }
    bool module_changed = !hash_equal(known->module, outcome->output.hash);
    bool interface_changed = !hash_equal(known->reflection, outcome->reflection.hash);
    known->module = outcome->output.hash;
    known->reflection = outcome->reflection.hash;
    server_offer(watch->server, index);
    announce(watch, event_rebuilt(arena, job, module_changed, interface_changed, &outcome->diagnostics));
    if (watch->costs)
        cost_watcher_note_module(watch->costs, index, outcome->output.hash, watch->is_ready);
}

static bool is_unwanted(void *context, uint32_t job) {
    const DirtySet *dirty = ((Watch *)context)->dirty;
    return dirty->is_outdated || dirty->jobs[job].phase == JOB_SUPERSEDED;
}

// What the workspace allocates for one step would otherwise last as long as the plan.
static bool with_scratch(Watch *watch, bool (*step)(Pipeline *)) {
    Workspace *workspace = &watch->dirty->pipeline.workspace;
    Diagnostics diagnostics = {.arena = &watch->scratch};
    PlanInputs plan_inputs = workspace->state.plan_inputs;
    workspace->arena = &watch->scratch;
    workspace->diagnostics = &diagnostics;
    bool succeeded = step(&watch->dirty->pipeline);
    workspace->arena = &watch->dirty->arena;
    workspace->diagnostics = &watch->dirty->diagnostics;
    workspace->state.plan_inputs = plan_inputs;
    announce_diagnostics(watch, &diagnostics);
    return succeeded;
}

static bool finish_and_unlock(Pipeline *pipeline) {
    Workspace *workspace = &pipeline->workspace;
    pipeline->finishing.is_done = !pipeline->finishing.is_needed;
    check_options(workspace, WARN_OF_EDITED_SOURCES);
    finishing_run(&pipeline->finishing, workspace);
    if (pipeline->finishing.has_lost_output) // the next plan brings it back, and finishes again
        *workspace->diagnostics = (Diagnostics){.arena = workspace->diagnostics->arena};
    return pipeline_close(pipeline);
}

static bool resume(Pipeline *pipeline) {
    return workspace_resume(&pipeline->workspace);
}

static void leave_plan(Watch *watch) {
    end_rebuild(watch);
    if (watch->dirty && watch->dirty->pipeline.workspace.lock.is_held) {
        watch->dirty->pipeline.finishing.is_done = false;
        with_scratch(watch, pipeline_close);
    }
    if (watch->dirty)
        watch->dirty->pipeline.workspace.is_planned = false; // so that it is never saved again
}

// Jobs that another build has brought up to date run again, from the cache, so that clients hear of them.
static void carry_over(Watch *watch, const DirtySet *old, DirtySet *dirty) {
    const Plan *old_plan = &old->pipeline.workspace.plan, *plan = &dirty->pipeline.workspace.plan;
    Map left = {.arena = &watch->scratch};
    for (uint32_t job = 0; job < old_plan->jobs.count; job++)
        map_entry_in_place(&left, bytes_of(old_plan->jobs.items[job].output))->value = &old->jobs[job];
    for (uint32_t index = 0; index < plan->jobs.count; index++) {
        MapEntry *entry = map_entry_in_place(&left, bytes_of(plan->jobs.items[index].output));
        WatchedJob before = entry->value ? *(const WatchedJob *)entry->value : (WatchedJob){0},
                   *job = &dirty->jobs[index];
        entry->value = NULL;
        if (!hash_equal(before.module, job->module) || !hash_equal(before.reflection, job->reflection))
            dirty_set_add(dirty, index);
        job->module = before.module;
        job->reflection = before.reflection;
    }
    FOR_EACH(const Job, job, old_plan->jobs) {
        if (!map_get(&left, bytes_of(job->output)))
            continue;
        announce(watch, event_removed(&watch->scratch, job));
        if (!watch->request->prints_json)
            printf("kiln: removed %s\n", job->output);
    }
}

static void adopt_plan(Watch *watch, DirtySet *dirty) {
    const WatchRequest *request = watch->request;
    Workspace *workspace = &dirty->pipeline.workspace;
    const char *usual_socket = in_output(workspace, USUAL_SOCKET);
    watch->error = server_listen(watch->server, request->socket_path ? request->socket_path : usual_socket);
    if (watch->planned)
        carry_over(watch, watch->planned, dirty);
    server_set_plan(watch->server, dirty);
    if (watch->costs)
        cost_watcher_set_plan(watch->costs, workspace);
    if (watch->planned)
        dirty_set_destroy(watch->planned);
    watch->planned = dirty;
    watch->locked_at = watch->worked_at = uv_now(&watch->loop);
    EngineClient client = {watch, start_job, accept_outcome, announce_outcome, is_unwanted};
    if (!watch->engine)
        watch->engine = engine_create(watch->arena, &watch->loop, workspace,
                                      (EngineOptions){request->resources, .report = &watch->report}, client);
    watch->engine->workspace = workspace;
    watch->engine->may_fetch &= !watch->is_ready;
}

// The workers and the socket are in the old folder.
static void enter_new_checkout(Watch *watch) {
    if (watch->engine) {
        engine_stop(watch->engine);
        ARRAY_PUSH(watch->arena, watch->stopped_engines, watch->engine);
    }
    if (watch->costs)
        cost_watcher_stop(watch->costs);
    watch->engine = NULL;
    watch->is_warm = false;
    server_remove_socket(watch->server);
    folder_enter(watch->request->checkout); // if this fails, the timer tries again
}

// The next plan removes the old output folder, which the socket would keep from being empty.
static void leave_old_output_folder(Watch *watch) {
    Project project;
    if (watch->planned && !watch->request->socket_path &&
        project_load(&watch->scratch, watch->request->overrides, &project, &(Diagnostics){.arena = &watch->scratch}) &&
        !text_equal(project.output, watch->planned->pipeline.workspace.project.output))
        server_remove_socket(watch->server);
}

// Returns false if another build has the output folder.
static bool replace_plan(Watch *watch) {
    leave_plan(watch);
    if (checkout_is_swapped(watch->request->checkout))
        enter_new_checkout(watch);
    leave_old_output_folder(watch);
    DirtySet *dirty = dirty_set_create(&watch->loop, watch->request->overrides, watch->request->polls, watch->dirty);
    uv_update_time(&watch->loop);
    if (workspace_is_busy(&dirty->pipeline.workspace)) {
        dirty_set_destroy(dirty);
        return false;
    }
    if (watch->dirty && watch->dirty != watch->planned)
        dirty_set_destroy(watch->dirty);
    watch->dirty = dirty;
    announce_diagnostics(watch, &dirty->diagnostics);
    if (dirty->pipeline.workspace.is_planned)
        adopt_plan(watch, dirty);
    else
        workspace_unlock(&dirty->pipeline.workspace);
    return true;
}

static void declare_ready(Watch *watch) {
    watch->is_ready = true;
    if (watch->engine) // what was just saved is on no server, and a reload has no time to ask
        watch->engine->may_fetch = false;
    announce(watch, event_plain(&watch->scratch, "ready"));
    server_set_ready(watch->server);
    if (!watch->request->prints_json)
        puts("kiln: watching for changes; Ctrl-C ends it");
    if (watch->costs)
        cost_watcher_advance(watch->costs);
}

// The functions from here on return when they want to be called again, by the loop's clock.
static uint64_t rest(Watch *watch) {
    DirtySet *dirty = watch->dirty;
    end_rebuild(watch);
    if (watch->costs && watch->is_ready)
        cost_watcher_advance(watch->costs);
    if (dirty->pipeline.workspace.lock.is_held) {
        uint64_t time = MIN(watch->worked_at + PAUSE_BEFORE_SAVING, watch->locked_at + LONGEST_TURN_WITH_LOCK);
        if (watch->is_ready && time > uv_now(&watch->loop))
            return time;
        with_scratch(watch, finish_and_unlock);
        engine_trim_cache(watch->engine, &watch->scratch);
        if (dirty->pipeline.finishing.has_lost_output) {
            dirty_set_invalidate_plan(dirty);
            return uv_now(&watch->loop);
        }
        if (watch->is_ready)
            announce(watch, event_plain(&watch->scratch, "idle"));
    }
    if (!watch->is_warm && dirty == watch->planned) {
        watch->is_warm = true;
        engine_warm_up(watch->engine, &watch->scratch);
    }
    if (!watch->is_ready && !is_running(watch) && !dirty->is_outdated && !dirty->deferred.count)
        declare_ready(watch);
    return UINT64_MAX;
}

static uint64_t work(Watch *watch) {
    DirtySet *dirty = watch->dirty;
    uint64_t now = uv_now(&watch->loop);
    if (dirty->due.count && !dirty->pipeline.workspace.lock.is_held) {
        if (!with_scratch(watch, resume)) {
            if (workspace_is_busy(&dirty->pipeline.workspace))
                return now + RETRY_INTERVAL;
            dirty_set_invalidate_plan(dirty);
            return now;
        }
        watch->locked_at = now;
    }
    if (dirty->due.count && !watch->report.plan)
        begin_rebuild(watch);
    while (dirty->due.count && (dirty->needs_sorting || !pool_waiting_count(watch->engine->pool)))
        queue_first_tier(dirty, watch->engine);
    return is_running(watch) || dirty->due.count ? now + RETRY_INTERVAL : rest(watch);
}

static uint64_t advance(Watch *watch) {
    uint64_t now = uv_now(&watch->loop), next = watch->dirty ? dirty_set_advance(watch->dirty) : UINT64_MAX;
    if (is_running(watch))
        engine_cancel_unwanted(watch->engine);
    if (watch->dirty && !watch->dirty->is_outdated) {
        uint64_t time = work(watch);
        return MIN(next, time);
    }
    if (watch->engine)
        pool_drop_waiting(watch->engine->pool);
    bool may_replace = !is_running(watch) && (!watch->dirty || dirty_set_needs_replacing(watch->dirty));
    return may_replace && replace_plan(watch) ? now : MIN(next, now + RETRY_INTERVAL);
}

static void stop(Watch *watch) {
    if (watch->is_stopped)
        return;
    watch->is_stopped = true;
    if (watch->engine)
        engine_stop(watch->engine);
    if (watch->costs)
        cost_watcher_stop(watch->costs);
    leave_plan(watch);
    server_stop(watch->server);
    uv_close((uv_handle_t *)&watch->before_sleep, NULL);
    uv_close((uv_handle_t *)&watch->alarm, NULL);
    uv_close((uv_handle_t *)&watch->checkout_timer, NULL);
    uv_stop(&watch->loop);
}

static void on_alarm(uv_timer_t *alarm) {
    (void)alarm; // it only wakes the loop
}

static void on_checkout_time(uv_timer_t *timer) {
    Watch *watch = timer->data;
    if (watch->dirty && checkout_is_swapped(watch->request->checkout))
        dirty_set_invalidate_plan(watch->dirty);
}

static void on_before_sleep(uv_prepare_t *handle) {
    Watch *watch = handle->data;
    uv_update_time(&watch->loop);
    uint64_t next = advance(watch), now = uv_now(&watch->loop);
    arena_reset(&watch->scratch);
    if (next == UINT64_MAX)
        uv_timer_stop(&watch->alarm);
    else
        uv_timer_start(&watch->alarm, on_alarm, next > now ? next - now : 0, 0);
    if (!watch->error && watch->dirty && file_watcher_error(watch->dirty->watcher))
        watch->error = text_copy(watch->arena, file_watcher_error(watch->dirty->watcher));
    if (fflush(stdout) != 0 && !watch->error)
        watch->error = "cannot write to the standard output";
    if (watch->error)
        stop(watch);
}

static void on_signal(uv_signal_t *handle, int signal_number) {
    (void)signal_number;
    stop(handle->data);
}

static void start_tcp(Watch *watch) {
    const char *bound = NULL;
    watch->error = server_listen_tcp(watch->server, watch->request->tcp_address, watch->request->token, &bound);
    if (watch->error)
        stop(watch);
    else
        fprintf(stderr, "kiln: listening at %s\n", bound);
}

static void start(Watch *watch) {
    const WatchRequest *request = watch->request;
    platform_survive_broken_pipes();
    watch->server = server_create(watch->arena, &watch->loop);
    if (request->tells_costs)
        watch->costs = cost_watcher_create(watch->arena, &watch->loop, (CostOptions){request->gpu, request->resources},
                                           (CostListener){watch, announce_cost, !request->prints_json});
    uv_timer_init(&watch->loop, &watch->alarm);
    uv_timer_init(&watch->loop, &watch->checkout_timer);
    watch->checkout_timer.data = watch;
    uv_timer_start(&watch->checkout_timer, on_checkout_time, CHECKOUT_INTERVAL, CHECKOUT_INTERVAL);
    uv_prepare_init(&watch->loop, &watch->before_sleep);
    watch->before_sleep.data = watch;
    uv_prepare_start(&watch->before_sleep, on_before_sleep);
    ending_signals_start(&watch->signals, &watch->loop, on_signal, watch);
    if (request->tcp_address)
        start_tcp(watch);
}

// Workers that are dying still ask about their jobs, so the plan outlasts the loop.
static void end(Watch *watch) {
    if (watch->dirty && watch->dirty != watch->planned)
        dirty_set_destroy(watch->dirty);
    if (watch->planned)
        file_watcher_destroy(watch->planned->watcher);
    do
        uv_run(&watch->loop, UV_RUN_DEFAULT);
    while (uv_loop_alive(&watch->loop));
    if (watch->planned) {
        watch->planned->watcher = NULL;
        dirty_set_destroy(watch->planned);
    }
    loop_end(&watch->loop);
    if (watch->engine)
        engine_destroy(watch->engine, true);
    FOR_EACH(Engine *, engine, watch->stopped_engines)
        engine_destroy(*engine, true);
    if (watch->costs)
        cost_watcher_destroy(watch->costs);
    arena_free(&watch->scratch);
    arena_free(&watch->report_arena);
}

const char *watch_run(Arena *arena, const WatchRequest *request) {
    Watch *watch = NEW(arena, Watch);
    *watch = (Watch){.request = request, .arena = arena};
    int error = uv_loop_init(&watch->loop);
    if (error)
        return uv_strerror(error);
    start(watch);
    uv_run(&watch->loop, UV_RUN_DEFAULT);
    end(watch);
    return watch->error;
}

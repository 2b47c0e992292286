// Callbacks only take notes. Before the loop sleeps, `advance` does what the notes call for.
#include "watch/watch.h"

#include "base/files.h"
#include "base/loop.h"
#include "pipeline/finish.h"
#include "pipeline/report.h"
#include "pipeline/setups.h"
#include "pipeline/worker.h"
#include "watch/checkout.h"
#include "watch/events.h"
#include "watch/order.h"
#include "watch/server.h"

#include <stdio.h>

// In milliseconds. Headers, bundles and the state cost more than a rebuild, so they wait for a pause between saves.
enum { RETRY_INTERVAL = 50, PAUSE_BEFORE_SAVING = 200, LONGEST_TURN_WITH_LOCK = 5000, CHECKOUT_INTERVAL = 250 };

#define WARMING_TAG 0x80000000u // on the number of a job that only warms a worker

typedef struct Watch {
    const WatchRequest *request;
    Arena *arena, scratch, report_arena;
    uv_loop_t loop;
    uv_prepare_t before_sleep;
    uv_timer_t alarm, checkout_timer;
    EndingSignals signals;
    Pool *pool;
    ARRAY(Pool *) stopped_pools;
    Server *server;
    Board *board;   // the newest
    Board *planned; // the newest that has a plan
    JobOrder order;
    uint32_t running_count;
    Report report; // of the rebuild under way, if it has a plan
    uint64_t rebuild_started_at, locked_at, worked_at;
    uint64_t cached_size;
    bool is_warm, is_ready, is_stopped, has_left_server;
    const char *trouble;
} Watch;

static void announce(Watch *watch, Bytes event) {
    server_announce(watch->server, event);
    if (watch->request->prints_json)
        fwrite(event.data, 1, event.size, stdout);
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
    Board *board = watch->board;
    bool is_for_people = !watch->request->prints_json;
    watch->report = (Report){&watch->report_arena, &board->workspace.plan, watch->request->shown_folder,
                             .shows_progress = is_for_people && !watch->is_ready && uv_guess_handle(2) == UV_TTY};
    watch->report.due_count = board->due.count;
    watch->rebuild_started_at = uv_hrtime();
    if (is_for_people && board->changed)
        printf("kiln: building after a change to %s\n", board->changed);
    else if (is_for_people)
        puts("kiln: building");
    board->changed = NULL;
}

static void end_rebuild(Watch *watch) {
    Report *report = &watch->report;
    if (report->plan && !watch->request->prints_json) {
        uint32_t built_count = report->finished_count - report->failed_count;
        fflush(stdout);
        report_diagnostics(report);
        printf("kiln: built %u job%s in %.1f ms", built_count, built_count == 1 ? "" : "s",
               (double)(uv_hrtime() - watch->rebuild_started_at) / 1e6);
        if (watch->board->failed_count)
            printf("; %u failing", watch->board->failed_count);
        putchar('\n');
    }
    *report = (Report){0};
    arena_reset(&watch->report_arena);
}

static Task describe_job(void *context, Arena *arena, uint32_t index) {
    Watch *watch = context;
    Board *board = watch->board;
    bool only_warms = index & WARMING_TAG;
    if (!only_warms && board->jobs[index].phase == JOB_DUE) {
        board->jobs[index].phase = JOB_RUNNING;
        watch->running_count++;
    }
    Task task = task_of(arena, &board->workspace.plan.jobs.items[index & ~WARMING_TAG]);
    task.only_warms = only_warms;
    task.reading = board->reading;
    // What was just saved is on no server, and a reload has no time to ask.
    task.may_fetch = watch->request->resources.shared.url && !watch->is_ready && !watch->has_left_server;
    return task;
}

static void announce_outcome(Watch *watch, Arena *arena, uint32_t index, const Outcome *outcome) {
    const Job *job = &watch->board->workspace.plan.jobs.items[index];
    BoardJob *known = &watch->board->jobs[index];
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
}

static void leave_server(Watch *watch, Arena *arena, ServerTrouble trouble) {
    Diagnostics warning = {.arena = arena};
    warn_of_server(&warning, &watch->request->resources.shared, (ServerTrouble){trouble.text, true});
    announce_diagnostics(watch, &warning);
    watch->has_left_server = true;
}

static void finish_job(void *context, Arena *arena, uint32_t job, const Outcome *received) {
    Watch *watch = context;
    Board *board = watch->board;
    watch->running_count--;
    if (job & WARMING_TAG)
        return;
    watch->cached_size += received->cached_size;
    watch->worked_at = uv_now(&watch->loop);
    if (received->trouble.text && !watch->has_left_server)
        leave_server(watch, arena, received->trouble);
    if (!board_accepts(board, job, received))
        return;
    Outcome outcome = *received;
    outcome_publish(&outcome, board->workspace.plan.jobs.items[job].output, outcome.unpublished);
    board_note_outcome(board, arena, job, &outcome);
    announce_outcome(watch, arena, job, &outcome);
    report_outcome(&watch->report, arena, job, &outcome);
}

static bool is_unwanted(void *context, uint32_t job) {
    const Board *board = ((Watch *)context)->board;
    return board->is_outdated || (!(job & WARMING_TAG) && board->jobs[job].phase == JOB_SUPERSEDED);
}

// What the workspace allocates for one step would otherwise last as long as the board.
static bool with_scratch(Watch *watch, bool (*step)(Workspace *)) {
    Workspace *workspace = &watch->board->workspace;
    Diagnostics diagnostics = {.arena = &watch->scratch};
    PlanInputs plan_inputs = workspace->state.plan_inputs;
    workspace->arena = &watch->scratch;
    workspace->diagnostics = &diagnostics;
    bool succeeded = step(workspace);
    workspace->arena = &watch->board->arena;
    workspace->diagnostics = &watch->board->diagnostics;
    workspace->state.plan_inputs = plan_inputs;
    announce_diagnostics(watch, &diagnostics);
    return succeeded;
}

static bool finish_and_unlock(Workspace *workspace) {
    workspace->is_finished = !workspace_needs_finishing(workspace);
    workspace_finish(workspace);
    if (workspace->has_lost_output) // the next plan brings it back, and finishes again
        *workspace->diagnostics = (Diagnostics){.arena = workspace->diagnostics->arena};
    return workspace_close(workspace);
}

static void leave_board(Watch *watch) {
    end_rebuild(watch);
    if (watch->board && watch->board->workspace.is_locked) {
        watch->board->workspace.is_finished = false;
        with_scratch(watch, workspace_close);
    }
    if (watch->board)
        watch->board->workspace.is_planned = false; // so that it is never saved again
}

// Jobs that another build has brought up to date run again, from the cache, so that clients hear of them.
static void carry_over(Watch *watch, const Board *old, Board *board) {
    const Plan *old_plan = &old->workspace.plan, *plan = &board->workspace.plan;
    Map left = {.arena = &watch->scratch};
    for (uint32_t job = 0; job < old_plan->jobs.count; job++)
        map_entry_in_place(&left, bytes_of(old_plan->jobs.items[job].output))->value = &old->jobs[job];
    for (uint32_t index = 0; index < plan->jobs.count; index++) {
        MapEntry *entry = map_entry_in_place(&left, bytes_of(plan->jobs.items[index].output));
        BoardJob before = entry->value ? *(const BoardJob *)entry->value : (BoardJob){0}, *job = &board->jobs[index];
        entry->value = NULL;
        if (!hash_equal(before.module, job->module) || !hash_equal(before.reflection, job->reflection))
            board_make_due(board, index);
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

static void adopt_plan(Watch *watch, Board *board) {
    const WatchRequest *request = watch->request;
    const Workspace *workspace = &board->workspace;
    const char *usual_socket = in_output(workspace, USUAL_SOCKET);
    watch->trouble = server_listen(watch->server, request->socket_path ? request->socket_path : usual_socket);
    if (watch->planned)
        carry_over(watch, watch->planned, board);
    server_set_board(watch->server, board);
    if (watch->planned)
        board_destroy(watch->planned);
    watch->planned = board;
    watch->locked_at = watch->worked_at = uv_now(&watch->loop);
    if (!watch->pool)
        watch->pool = pool_create(watch->arena, &watch->loop, text_copy(watch->arena, workspace->setup.program),
                                  request->resources, NULL, (PoolClient){watch, describe_job, finish_job});
}

// The workers and the socket are in the old folder.
static void enter_new_checkout(Watch *watch) {
    if (watch->pool) {
        pool_stop(watch->pool);
        ARRAY_PUSH(watch->arena, watch->stopped_pools, watch->pool);
    }
    watch->pool = NULL;
    watch->is_warm = false;
    server_remove_socket(watch->server);
    uv_chdir(watch->request->checkout); // if this fails, the timer tries again
}

// The next plan removes the old output folder, which the socket would keep from being empty.
static void leave_old_output_folder(Watch *watch) {
    Project project;
    if (watch->planned && !watch->request->socket_path &&
        project_load(&watch->scratch, watch->request->overrides, &project, &(Diagnostics){.arena = &watch->scratch}) &&
        !text_equal(project.output, watch->planned->workspace.project.output))
        server_remove_socket(watch->server);
}

// Returns false if another build has the output folder.
static bool replace_board(Watch *watch) {
    leave_board(watch);
    if (checkout_is_swapped(watch->request->checkout))
        enter_new_checkout(watch);
    leave_old_output_folder(watch);
    Board *board = board_create(&watch->loop, watch->request->overrides, watch->request->polls, watch->board);
    uv_update_time(&watch->loop);
    if (board->workspace.is_busy) {
        board_destroy(board);
        return false;
    }
    if (watch->board && watch->board != watch->planned)
        board_destroy(watch->board);
    watch->board = board;
    announce_diagnostics(watch, &board->diagnostics);
    if (board->workspace.is_planned)
        adopt_plan(watch, board);
    else
        workspace_close(&board->workspace);
    return true;
}

// Otherwise the first save would wait for glslang's tables or for LLVM.
static void warm_workers(Watch *watch) {
    watch->is_warm = true;
    Words jobs = warming_jobs(&watch->scratch, &watch->board->workspace.plan);
    FOR_EACH(uint32_t, job, jobs)
        *job |= WARMING_TAG;
    watch->running_count += pool_give_each(watch->pool, jobs);
    pool_dispatch(watch->pool);
}

static void declare_ready(Watch *watch) {
    watch->is_ready = true;
    announce(watch, event_plain(&watch->scratch, "ready"));
    server_set_ready(watch->server);
    if (!watch->request->prints_json)
        puts("kiln: watching for changes; Ctrl-C ends it");
}

// The functions from here on return when they want to be called again, by the loop's clock.
static uint64_t rest(Watch *watch) {
    Board *board = watch->board;
    end_rebuild(watch);
    if (board->workspace.is_locked) {
        uint64_t time = MIN(watch->worked_at + PAUSE_BEFORE_SAVING, watch->locked_at + LONGEST_TURN_WITH_LOCK);
        if (watch->is_ready && time > uv_now(&watch->loop))
            return time;
        with_scratch(watch, finish_and_unlock);
        cache_account(&watch->scratch, &watch->request->resources.cache, watch->cached_size);
        watch->cached_size = 0;
        if (board->workspace.has_lost_output) {
            board_outdate(board);
            return uv_now(&watch->loop);
        }
        if (watch->is_ready)
            announce(watch, event_plain(&watch->scratch, "idle"));
    }
    if (!watch->is_warm && board == watch->planned)
        warm_workers(watch);
    if (!watch->is_ready && !watch->running_count && !board->is_outdated && !board->deferred.count)
        declare_ready(watch);
    return UINT64_MAX;
}

static uint64_t work(Watch *watch) {
    Board *board = watch->board;
    uint64_t now = uv_now(&watch->loop);
    if (board->due.count && !board->workspace.is_locked) {
        if (!with_scratch(watch, workspace_resume)) {
            if (board->workspace.is_busy)
                return now + RETRY_INTERVAL;
            board_outdate(board);
            return now;
        }
        watch->locked_at = now;
    }
    if (board->due.count && !watch->report.plan)
        begin_rebuild(watch);
    while (board->due.count && (board->has_news || !pool_waiting_count(watch->pool)))
        queue_first_tier(&watch->order, board, watch->pool);
    return watch->running_count || board->due.count ? now + RETRY_INTERVAL : rest(watch);
}

static uint64_t advance(Watch *watch) {
    uint64_t now = uv_now(&watch->loop), next = watch->board ? board_advance(watch->board) : UINT64_MAX;
    if (watch->running_count)
        pool_cancel(watch->pool, is_unwanted);
    if (watch->board && !watch->board->is_outdated) {
        uint64_t time = work(watch);
        return MIN(next, time);
    }
    if (watch->pool)
        pool_drop_waiting(watch->pool);
    bool may_replace = !watch->running_count && (!watch->board || board_needs_replacing(watch->board));
    return may_replace && replace_board(watch) ? now : MIN(next, now + RETRY_INTERVAL);
}

static void stop(Watch *watch) {
    if (watch->is_stopped)
        return;
    watch->is_stopped = true;
    if (watch->pool)
        pool_stop(watch->pool);
    leave_board(watch);
    cache_account(&watch->scratch, &watch->request->resources.cache, watch->cached_size);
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
    if (watch->board && checkout_is_swapped(watch->request->checkout))
        board_outdate(watch->board);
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
    if (!watch->trouble && watch->board && sentry_trouble(watch->board->sentry))
        watch->trouble = text_copy(watch->arena, sentry_trouble(watch->board->sentry));
    if (fflush(stdout) != 0 && !watch->trouble)
        watch->trouble = "cannot write to the standard output";
    if (watch->trouble)
        stop(watch);
}

static void on_signal(uv_signal_t *handle, int signal_number) {
    (void)signal_number;
    stop(handle->data);
}

static void start_tcp(Watch *watch) {
    const char *bound = NULL;
    watch->trouble = server_listen_tcp(watch->server, watch->request->tcp_address, watch->request->token, &bound);
    if (watch->trouble)
        stop(watch);
    else
        fprintf(stderr, "kiln: listening at %s\n", bound);
}

static void start(Watch *watch) {
    platform_survive_broken_pipes();
    watch->server = server_create(watch->arena, &watch->loop);
    uv_timer_init(&watch->loop, &watch->alarm);
    uv_timer_init(&watch->loop, &watch->checkout_timer);
    watch->checkout_timer.data = watch;
    uv_timer_start(&watch->checkout_timer, on_checkout_time, CHECKOUT_INTERVAL, CHECKOUT_INTERVAL);
    uv_prepare_init(&watch->loop, &watch->before_sleep);
    watch->before_sleep.data = watch;
    uv_prepare_start(&watch->before_sleep, on_before_sleep);
    ending_signals_start(&watch->signals, &watch->loop, on_signal, watch);
    if (watch->request->tcp_address)
        start_tcp(watch);
}

// Workers that are dying still ask about their jobs, so the plan outlasts the loop.
static void end(Watch *watch) {
    if (watch->board && watch->board != watch->planned)
        board_destroy(watch->board);
    if (watch->planned)
        sentry_destroy(watch->planned->sentry);
    do
        uv_run(&watch->loop, UV_RUN_DEFAULT);
    while (uv_loop_alive(&watch->loop));
    if (watch->planned) {
        watch->planned->sentry = NULL;
        board_destroy(watch->planned);
    }
    loop_end(&watch->loop);
    if (watch->pool)
        pool_destroy(watch->pool);
    FOR_EACH(Pool *, pool, watch->stopped_pools)
        pool_destroy(*pool);
    arena_free(&watch->scratch);
    arena_free(&watch->report_arena);
}

const char *watch_run(Arena *arena, const WatchRequest *request) {
    Watch *watch = NEW(arena, Watch);
    *watch = (Watch){.request = request, .arena = arena, .order.arena = arena};
    int error = uv_loop_init(&watch->loop);
    if (error)
        return uv_strerror(error);
    start(watch);
    uv_run(&watch->loop, UV_RUN_DEFAULT);
    end(watch);
    return watch->trouble;
}

#include "pipeline/schedule/pool.h"

#include "base/files.h"
#include "base/loop.h"
#include "pipeline/worker/worker.h"
#include "platform/platform.h"
#include "project/plan.h"

#include <signal.h>

// A worker is sent a few tasks ahead, so that it never waits for the next.
enum { MOST_IN_FLIGHT = 8, MOST_WARMED = 4, READ_SIZE = 64 << 10, WARM_UP_MILLISECONDS = 300 };
// In milliseconds.
enum { USUAL_TICK = 250, TICK_WITH_SPARE_CORES = 10 };

typedef struct Worker Worker;

// A worker gets a new process after a crash. One has ended when it has exited and its channel has been read to the end.
typedef struct Process {
    Worker *worker;
    uv_process_t handle;
    uv_pipe_t channel;
    Buffer received;
    bool has_exited, is_drained, is_cancelled;
    const char *exit_reason;
} Process;

struct Worker {
    Pool *pool;
    Process *process; // NULL if it has none
    TakenJob in_flight[MOST_IN_FLIGHT];
    uint32_t in_flight_count, sent_count;
    uint64_t began_at; // when its first job in flight started, by the loop's clock
    uint64_t
        time_taken; // on that job, counted in ticks, since the clock also runs while the user has the build suspended
    bool has_core, is_yielding_core;
};

struct Pool {
    Arena *arena;
    Arena scratch; // for one callback of the loop
    uv_loop_t *loop;
    const char *program;
    BuildResources resources;
    SpareCores *spare_cores;
    uv_timer_t ticker;
    PoolClient client;
    Queue queue;
    Worker *workers;
    bool is_stopped;
    char read_space[READ_SIZE];
};

static uint32_t index_of(const Worker *worker) {
    return (uint32_t)(worker - worker->pool->workers);
}

static TakenJob remove_first(Worker *worker) {
    TakenJob taken = worker->in_flight[0];
    memmove(worker->in_flight, worker->in_flight + 1, --worker->in_flight_count * sizeof taken);
    worker->sent_count -= worker->sent_count > 0;
    worker->began_at = uv_now(worker->pool->loop);
    worker->time_taken = 0;
    return taken;
}

static void finish_first(Worker *worker, Outcome *outcome) {
    Pool *pool = worker->pool;
    TakenJob taken = remove_first(worker);
    outcome->worker = index_of(worker);
    if (outcome->work == WORK_COMPILED) // a cache hit needs no set-up, and says nothing of compile times
        queue_note_time(taken, outcome->nanoseconds);
    pool->client.finish(pool->client.context, &pool->scratch, taken.job, outcome);
}

static Task describe(Pool *pool, TakenJob taken) {
    return pool->client.describe(pool->client.context, &pool->scratch, taken.job);
}

static void remove_temporaries(Pool *pool, TakenJob taken) {
    Task task = describe(pool, taken);
    JobFiles files = task.files;
    if (task.generation) // the worker writes none
        return;
    remove_temporary(files.module);
    remove_temporary(reflection_of(&pool->scratch, files));
    if (files.pdb)
        remove_temporary(files.pdb);
}

static void fail_first(Worker *worker, const char *message) {
    Pool *pool = worker->pool;
    if (pool->client.service) {
        pool->client.service->answer(pool->client.context, remove_first(worker).job, NULL, message);
        return;
    }
    Outcome outcome = {.diagnostics.arena = &pool->scratch, .started_at = uv_hrtime()};
    KilnLocation location = {.file = describe(pool, worker->in_flight[0]).source};
    diagnose(&outcome.diagnostics, KILN_SEVERITY_ERROR, location, "%s", message);
    finish_first(worker, &outcome);
}

// The job that was running fails, and the worker's next process gets the others.
static void reap_if_ended(Process *process) {
    Worker *worker = process->worker;
    if (!process->has_exited || !process->is_drained)
        return;
    worker->process = NULL;
    if (worker->in_flight_count && !worker->pool->client.service)
        remove_temporaries(worker->pool, worker->in_flight[0]);
    if (worker->in_flight_count && !worker->pool->is_stopped)
        fail_first(worker, process->exit_reason);
    worker->sent_count = 0;
    pool_dispatch(worker->pool);
}

static void on_process_exit(uv_process_t *handle, int64_t status, int signal_number) {
    Process *process = handle->data;
    Arena *arena = process->worker->pool->arena;
    const PoolService *service = process->worker->pool->client.service;
    const char *subject = service ? service->subject : "the compiler";
    process->has_exited = true;
    platform_kill_group(handle->pid);
    if (!process->exit_reason && signal_number)
        process->exit_reason = text_format(arena, "%s was ended by signal %d (%s)", subject, signal_number,
                                           platform_signal_name(signal_number));
    else if (!process->exit_reason)
        process->exit_reason = text_format(arena, "%s exited with status %d", subject, (int)status);
    uv_close((uv_handle_t *)handle, NULL);
    reap_if_ended(process);
}

static void close_channel(Process *process) {
    if (!process->is_drained)
        uv_close((uv_handle_t *)&process->channel, NULL);
    process->is_drained = true;
}

static void give_read_space(uv_handle_t *channel, size_t wanted, uv_buf_t *space) {
    (void)wanted;
    *space = uv_buf_init(((Process *)channel->data)->worker->pool->read_space, READ_SIZE);
}

static bool receive_first(Worker *worker, Bytes *unread) {
    Pool *pool = worker->pool;
    const PoolService *service = pool->client.service;
    RecordReader answer;
    Outcome outcome;
    if (service ? !message_take(unread, &answer) : !outcome_receive(&pool->scratch, unread, &outcome))
        return false;
    if (service)
        service->answer(pool->client.context, remove_first(worker).job, &answer, NULL);
    else
        finish_first(worker, &outcome);
    return true;
}

static void on_read(uv_stream_t *channel, ssize_t size, const uv_buf_t *space) {
    Process *process = channel->data;
    Worker *worker = process->worker;
    Pool *pool = worker->pool;
    if (size < 0) {
        close_channel(process);
        reap_if_ended(process);
        return;
    }
    if (process->is_cancelled) // the job that fails must be the one that it was killed for
        return;
    buffer_append(&process->received, space->base, (size_t)size);
    Bytes unread = buffer_bytes(&process->received);
    while (worker->in_flight_count && receive_first(worker, &unread))
        continue;
    stream_keep(&process->received, unread);
    pool_dispatch(pool);
}

// A worker that cannot be reached has died, and is reaped when its channel ends.
static void send_messages(Process *process, Bytes messages) {
    stream_send((uv_stream_t *)&process->channel, messages, bytes_of(""), NULL);
}

static void send_setup(Process *process) {
    Pool *pool = process->worker->pool;
    Buffer message = {.arena = &pool->scratch};
    setup_send(&message,
               &(WorkerSetup){pool->resources.cache.folder, pool->resources.shared, pool->resources.known_files});
    send_messages(process, buffer_bytes(&message));
}

static int start_process(Worker *worker) {
    Pool *pool = worker->pool;
    const PoolService *service = pool->client.service;
    Process *process = NEW(pool->arena, Process);
    *process = (Process){.worker = worker, .received.arena = pool->arena};
    uv_pipe_init(pool->loop, &process->channel, 0);
    process->handle.data = process->channel.data = process;
    uv_stdio_container_t descriptors[WORKER_CHANNEL + 1] = {
        [2] = {service && service->is_quiet ? UV_IGNORE : UV_INHERIT_FD, .data.fd = 2},
        [WORKER_CHANNEL] = {UV_CREATE_PIPE | UV_READABLE_PIPE | UV_WRITABLE_PIPE,
                            .data.stream = (uv_stream_t *)&process->channel}};
    char *arguments[] = {"kiln", service ? (char *)service->command : "worker", NULL};
    uv_process_options_t options = {.exit_cb = on_process_exit,
                                    .file = pool->program,
                                    .args = arguments,
                                    .stdio = descriptors,
                                    .stdio_count = COUNT_OF(descriptors)};
    int error = uv_spawn(pool->loop, &process->handle, &options);
    if (error) {
        uv_close((uv_handle_t *)&process->handle, NULL);
        close_channel(process);
        return error;
    }
    worker->process = process;
    uv_read_start((uv_stream_t *)&process->channel, give_read_space, on_read);
    if (!service)
        send_setup(process);
    return 0;
}

static void append_task(Pool *pool, Buffer *messages, TakenJob taken) {
    if (pool->client.service) {
        size_t start = message_begin(messages);
        pool->client.service->ask(pool->client.context, messages, taken.job);
        message_end(messages, start);
    } else {
        Task task = describe(pool, taken);
        task_send(messages, &task);
    }
}

static void send_tasks(Worker *worker) {
    Pool *pool = worker->pool;
    Buffer messages = {.arena = &pool->scratch};
    if (!worker->sent_count)
        worker->began_at = uv_now(pool->loop);
    for (; worker->sent_count < worker->in_flight_count; worker->sent_count++)
        append_task(pool, &messages, worker->in_flight[worker->sent_count]);
    send_messages(worker->process, buffer_bytes(&messages));
}

// Toward the end a worker takes less, so that no job waits for one worker while another is idle.
static void take_jobs(Worker *worker) {
    Queue *queue = &worker->pool->queue;
    uint32_t most = MIN(queue->waiting_count / queue->worker_count / 4 + 1, (uint32_t)MOST_IN_FLIGHT);
    if (worker->in_flight_count > most / 2 || !worker->has_core || worker->is_yielding_core)
        return;
    while (worker->in_flight_count < most &&
           queue_take(queue, index_of(worker), &worker->in_flight[worker->in_flight_count]))
        worker->in_flight_count++;
}

static void serve_worker(Worker *worker) {
    Pool *pool = worker->pool;
    int error;
    if (worker->process && worker->process->is_drained)
        return; // it is served again once it is reaped
    take_jobs(worker);
    while (worker->in_flight_count && !worker->process && !pool->is_stopped && (error = start_process(worker)) != 0) {
        fail_first(worker, text_format(&pool->scratch, "cannot start a worker: %s", uv_strerror(error)));
        take_jobs(worker);
    }
    if (worker->process && !worker->process->is_drained && worker->sent_count < worker->in_flight_count)
        send_tasks(worker);
}

static void set_core(Worker *worker, bool has_core) {
    worker->has_core = has_core;
    worker->is_yielding_core = false;
    queue_set_absent(&worker->pool->queue, index_of(worker), !has_core);
}

// The first worker runs on the core that Kiln itself was given.
static void balance_cores(Pool *pool) {
    bool may_take = pool->queue.waiting_count;
    bool must_yield = spare_cores_are_wanted(pool->spare_cores);
    for (Worker *worker = pool->workers + 1; worker < pool->workers + pool->queue.worker_count; worker++) {
        if (worker->has_core && !worker->in_flight_count) {
            spare_cores_give_back(pool->spare_cores);
            set_core(worker, false);
        } else if (worker->has_core && must_yield) {
            worker->is_yielding_core = true;
            must_yield = false;
        } else if (!worker->has_core && may_take && (may_take = spare_cores_take(pool->spare_cores))) {
            set_core(worker, true);
        }
    }
}

static bool starts_gradually(const Pool *pool) {
    return pool->client.service && pool->client.service->starts_gradually;
}

// One more at each tick, and a quarter more once there are many.
static void admit_workers(Pool *pool) {
    uint32_t count = 0;
    while (count < pool->queue.worker_count && pool->workers[count].has_core)
        count++;
    for (uint32_t i = count; i < MIN(count + MAX(count / 4, 1u), pool->queue.worker_count); i++)
        set_core(&pool->workers[i], true);
}

static void cancel(Process *process) {
    process->is_cancelled = true;
    uv_process_kill(&process->handle, SIGKILL);
}

static bool is_busy(const Worker *worker) {
    return worker->process && !worker->process->has_exited && worker->in_flight_count;
}

static void on_tick(uv_timer_t *ticker) {
    Pool *pool = ticker->data;
    uint32_t limit = pool->resources.time_limit;
    for (Worker *worker = pool->workers; worker < pool->workers + pool->queue.worker_count; worker++) {
        if (!is_busy(worker) || (worker->time_taken += uv_timer_get_repeat(ticker)) <= limit * UINT64_C(1000))
            continue;
        worker->process->exit_reason = text_format(
            pool->arena, "compiling it took longer than the limit of %u second%s; " TIME_LIMIT_VARIABLE " raises it",
            limit, limit == 1 ? "" : "s");
        cancel(worker->process);
    }
    if (pool->spare_cores)
        balance_cores(pool);
    else if (starts_gradually(pool))
        admit_workers(pool);
    pool_dispatch(pool);
}

// An idle watcher must not wake.
static void tick_while_busy(Pool *pool) {
    bool is_busy = pool->queue.waiting_count;
    for (uint32_t i = 0; i < pool->queue.worker_count; i++)
        is_busy |= pool->workers[i].in_flight_count || (i && pool->spare_cores && pool->workers[i].has_core);
    uint64_t tick = pool->spare_cores ? TICK_WITH_SPARE_CORES : USUAL_TICK;
    if (!is_busy)
        uv_timer_stop(&pool->ticker);
    else if (!uv_is_active((uv_handle_t *)&pool->ticker))
        uv_timer_start(&pool->ticker, on_tick, pool->spare_cores ? 0 : tick, tick);
}

void pool_dispatch(Pool *pool) {
    for (uint32_t i = 0; i < pool->queue.worker_count && !pool->is_stopped; i++)
        serve_worker(&pool->workers[i]);
    if (!pool->is_stopped)
        tick_while_busy(pool);
    arena_reset(&pool->scratch);
}

Pool *pool_create(Arena *arena, uv_loop_t *loop, const char *program, BuildResources resources, PoolClient client) {
    uint32_t count = resources.worker_count;
    Pool *pool = NEW(arena, Pool);
    pool->arena = arena;
    pool->loop = loop;
    pool->program = program;
    pool->resources = resources;
    pool->spare_cores = resources.spare_cores;
    pool->client = client;
    pool->queue = queue_create(arena, count);
    pool->workers = NEW_ARRAY(arena, Worker, count);
    pool->ticker.data = pool;
    uv_timer_init(loop, &pool->ticker);
    platform_tune_childrens_heaps(resources.runs_dxc);
    for (Worker *worker = pool->workers; worker < pool->workers + count; worker++) {
        worker->pool = pool;
        set_core(worker, worker == pool->workers || !(pool->spare_cores || starts_gradually(pool)));
        if (worker->has_core)
            start_process(worker); // if it fails, it is tried again for the first job, which then tells why
    }
    return pool;
}

void pool_add(Pool *pool, uint64_t setup, JobSpan span) {
    queue_add(&pool->queue, setup, span);
}

// The first workers are always served first, so they get what a save of one source reaches.
void pool_give_each(Pool *pool, Words jobs) {
    uint32_t worker_count = MIN(pool->queue.worker_count, (uint32_t)MOST_WARMED),
             count = MIN(jobs.count, (uint32_t)MOST_IN_FLIGHT);
    for (Worker *worker = pool->workers; worker < pool->workers + worker_count; worker++)
        for (uint32_t i = 0; i < count; i++)
            worker->in_flight[worker->in_flight_count++] = (TakenJob){jobs.items[i], NULL};
}

uint32_t pool_waiting_count(const Pool *pool) {
    return pool->queue.waiting_count;
}

bool pool_is_running(const Pool *pool) {
    for (uint32_t i = 0; i < pool->queue.worker_count; i++)
        if (pool->workers[i].in_flight_count)
            return true;
    return false;
}

void pool_drop_waiting(Pool *pool) {
    queue_clear(&pool->queue);
}

void pool_cancel(Pool *pool, bool (*is_unwanted)(void *context, uint32_t job)) {
    for (Worker *worker = pool->workers; worker < pool->workers + pool->queue.worker_count; worker++)
        if (is_busy(worker) && uv_now(pool->loop) - worker->began_at > WARM_UP_MILLISECONDS &&
            is_unwanted(pool->client.context, worker->in_flight[0].job))
            cancel(worker->process);
}

void pool_stop(Pool *pool) {
    for (uint32_t i = 0; i < pool->queue.worker_count && !pool->is_stopped; i++) {
        Process *process = pool->workers[i].process;
        if (!process)
            continue;
        if (pool->workers[i].in_flight_count && !process->has_exited)
            uv_process_kill(&process->handle, SIGKILL);
        close_channel(process);
    }
    if (!pool->is_stopped)
        uv_close((uv_handle_t *)&pool->ticker, NULL);
    pool->is_stopped = true;
}

void pool_destroy(Pool *pool) {
    if (pool->spare_cores)
        spare_cores_close(pool->spare_cores);
    arena_free(&pool->scratch);
}

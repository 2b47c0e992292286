#include "lsp/worker.h"

#include "base/files.h"
#include "base/loop.h"
#include "base/messages.h"
#include "platform/platform.h"

#include <signal.h>

// Starting again costs the process its caches, so a stale task gets some time to end by itself.
enum { CHECK_CHANNEL = 3, STALE_MILLISECONDS = 500, LIMIT_SECONDS = 60, LOW_PRIORITY = 10 };

typedef struct CheckProcess {
    Arena arena;
    CheckWorker *worker; // NULL once it is dismissed
    uv_process_t handle;
    uv_pipe_t channel;
    uint32_t open_handle_count;
    uint32_t edit_count; // of the documents that it has
    Buffer received;
    char read_space[64 << 10];
} CheckProcess;

static void receive_documents(Documents *documents, RecordReader *task) {
    documents_clear(documents);
    for (uint32_t count = take_count(task); count; count--) {
        const char *real = take_text(task);
        document_open(documents, "", real, take_bytes(task));
    }
}

static Buffer do_task(Arena *arena, Session *session, RecordReader *task) {
    folder_enter(take_text(task));
    const char *source = take_text(task);
    Settings settings = {0};
    for (uint32_t count = take_count(task); count; count--) {
        const char *key = take_text(task);
        ARRAY_PUSH(arena, settings, compile_setting(key, take_text(task)));
    }
    source_cache_recheck(session->sources);
    Compilation *compilation = editor_compilation(arena, session, source, settings);
    JobReport report = {0};
    Strings paths = {0};
    if (compilation) {
        compilation->wants_reflection = take_number(task);
        report = compile_job(compilation);
        paths = paths_read(compilation);
    }
    Buffer answer = {.arena = arena};
    put_number(&answer, paths.count);
    FOR_EACH(const char *, path, paths)
        put_text(&answer, *path);
    put_job_report(&answer, &report);
    return answer;
}

void check_worker_serve(void) {
    platform_follow_parent();
    uv_os_setpriority(uv_os_getpid(), LOW_PRIORITY);
    Arena arena = {0};
    Documents documents = {0};
    Session session;
    session_start(&session, documents_reader(&documents));
    for (RecordReader task; !(task = message_receive(&arena, CHECK_CHANNEL)).failed; arena_reset(&arena)) {
        if (take_number(&task))
            receive_documents(&documents, &task);
        Buffer answer = do_task(&arena, &session, &task);
        if (!message_send(CHECK_CHANNEL, &answer))
            break;
    }
    session_end(&session);
    documents_clear(&documents);
    arena_free(&documents.arena);
    arena_free(&arena);
}

static bool is_fresh(const CheckTask *task) {
    return task->project && task->project->change_count == task->change_count;
}

static void fail_task(CheckWorker *worker, const char *what, const char *detail) {
    CheckTask task = worker->task;
    Arena arena = {0};
    Diagnostics messages = {.arena = &arena};
    if (is_fresh(&task)) {
        diagnose(&messages, KILN_SEVERITY_ERROR, (KilnLocation){0}, "%s%s", what, detail);
        keep_messages(task.project, task.job, PROGRESS_COMPILED, messages);
    }
    arena_free(&arena);
    worker->task.project = NULL;
}

static void on_closed(uv_handle_t *handle) {
    CheckProcess *process = handle->data;
    Arena arena = process->arena;
    if (!--process->open_handle_count)
        arena_free(&arena);
}

static void close_process(CheckProcess *process) {
    uv_close((uv_handle_t *)&process->handle, on_closed);
    uv_close((uv_handle_t *)&process->channel, on_closed);
}

static void on_process_end(uv_process_t *handle, int64_t status, int signal_number) {
    (void)status;
    CheckProcess *process = handle->data;
    CheckWorker *worker = process->worker;
    close_process(process);
    if (!worker)
        return;
    worker->process = NULL;
    fail_task(worker, "the compiler crashed on this shader: ",
              signal_number ? platform_signal_name(signal_number) : "it ended with no result");
    worker->on_idle(worker->context);
}

static void give_read_space(uv_handle_t *channel, size_t wanted, uv_buf_t *space) {
    (void)wanted;
    CheckProcess *process = channel->data;
    *space = uv_buf_init(process->read_space, sizeof process->read_space);
}

static void on_read(uv_stream_t *channel, ssize_t size, const uv_buf_t *space) {
    CheckProcess *process = channel->data;
    CheckWorker *worker = process->worker;
    if (size < 0 || !worker) {
        uv_read_stop(channel);
        return;
    }
    buffer_append(&process->received, space->base, (size_t)size);
    RecordReader answer;
    if (!message_take(&(Bytes){process->received.data, process->received.size}, &answer))
        return;
    CheckTask task = worker->task;
    if (is_fresh(&task)) {
        for (uint32_t count = take_count(&answer); count; count--)
            project_note_reading(task.project, task.job, take_text(&answer));
        project_set_result(task.project, task.job, PROGRESS_COMPILED, answer.rest);
    }
    process->received.size = 0;
    worker->task.project = NULL;
    worker->on_idle(worker->context);
}

static int start_process(CheckWorker *worker) {
    Arena arena = {0};
    CheckProcess *process = NEW(&arena, CheckProcess);
    process->arena = arena;
    process->received.arena = &process->arena;
    process->worker = worker;
    process->open_handle_count = 2;
    uv_pipe_init(worker->loop, &process->channel, 0);
    process->handle.data = process->channel.data = process;
    uv_stdio_container_t descriptors[CHECK_CHANNEL + 1] = {
        [2] = {UV_INHERIT_FD, .data.fd = 2},
        [CHECK_CHANNEL] = {UV_CREATE_PIPE | UV_READABLE_PIPE | UV_WRITABLE_PIPE,
                           .data.stream = (uv_stream_t *)&process->channel}};
    uv_process_options_t options = {.exit_cb = on_process_end,
                                    .file = worker->program,
                                    .args = (char *[]){"kiln", "lsp-worker", NULL},
                                    .flags = UV_PROCESS_WINDOWS_HIDE,
                                    .stdio = descriptors,
                                    .stdio_count = COUNT_OF(descriptors)};
    int error = uv_spawn(worker->loop, &process->handle, &options);
    if (error) {
        close_process(process);
        return error;
    }
    worker->process = process;
    uv_read_start((uv_stream_t *)&process->channel, give_read_space, on_read);
    return 0;
}

void check_worker_start(CheckWorker *worker, Editor *editor, uv_loop_t *loop, void (*on_idle)(void *), void *context) {
    *worker = (CheckWorker){editor, loop, on_idle, .context = context};
    uv_exepath(worker->program, &(size_t){sizeof worker->program});
}

static void put_documents(Buffer *message, CheckProcess *process, const Documents *documents) {
    put_number(message, process->edit_count != documents->edit_count);
    if (process->edit_count == documents->edit_count)
        return;
    process->edit_count = documents->edit_count;
    put_number(message, documents->list.count);
    FOR_EACH(Document *const, document, documents->list) {
        put_text(message, (*document)->real);
        put_bytes(message, buffer_bytes(&(*document)->text));
    }
}

void check_worker_send(CheckWorker *worker, Arena *scratch, OpenProject *project, uint32_t job, bool wants_reflection) {
    worker->task = (CheckTask){project, job, project->change_count, uv_now(worker->loop)};
    int error = worker->process ? 0 : start_process(worker);
    if (error) {
        fail_task(worker, "cannot start Kiln to compile this shader: ", uv_strerror(error));
        return;
    }
    Buffer message = {.arena = scratch};
    size_t start = message_begin(&message);
    put_documents(&message, worker->process, &worker->editor->documents);
    put_text(&message, project->folder);
    put_text(&message, project->plan.jobs.items[job].source);
    Settings settings = editor_settings(scratch, &project->plan.jobs.items[job]);
    put_number(&message, settings.count);
    FOR_EACH(const Setting, setting, settings) {
        put_text(&message, setting->option->key);
        put_text(&message, setting->value);
    }
    put_number(&message, wants_reflection);
    message_end(&message, start);
    stream_send((uv_stream_t *)&worker->process->channel, buffer_bytes(&message), bytes_of(""), NULL);
}

void check_worker_end(CheckWorker *worker) {
    if (!worker->process)
        return;
    worker->process->worker = NULL;
    uv_process_kill(&worker->process->handle, SIGKILL);
    worker->process = NULL;
}

void check_worker_mind_time(CheckWorker *worker) {
    uint64_t limit = is_fresh(&worker->task) ? LIMIT_SECONDS * 1000 : STALE_MILLISECONDS;
    if (!worker->task.project || uv_now(worker->loop) - worker->task.start_time < limit)
        return;
    check_worker_end(worker);
    fail_task(worker, "compiling this shader takes more than a minute", "");
    worker->on_idle(worker->context);
}

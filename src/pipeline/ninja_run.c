#include "pipeline/ninja_run.h"

#include "base/files.h"

enum { MAILBOX_DESCRIPTOR = 3 };

void ninja_run_answer(NinjaRun *run, uint32_t batch, bool succeeded) {
    if (run->is_listening && run->ways_back[batch] >= 0)
        mailbox_answer(run->ways_back[batch], !succeeded);
    run->ways_back[batch] = -1;
}

void ninja_run_stop(NinjaRun *run) {
    if (!run->is_listening)
        return;
    uv_close((uv_handle_t *)&run->mailbox_watcher, NULL);
    char request[LONGEST_REQUEST + 1];
    for (uv_file way_back; (way_back = mailbox_take(run->mailbox.receiving, request)) >= 0;)
        mailbox_answer(way_back, 1);
    file_close(run->mailbox.receiving);
    file_close(run->mailbox.sending);
    for (uint32_t batch = 0; batch < BATCH_COUNT; batch++)
        ninja_run_answer(run, batch, false);
    run->is_listening = false;
}

static void on_mail(uv_poll_t *watcher, int status, int events) {
    (void)status, (void)events;
    NinjaRun *run = watcher->data;
    char request[LONGEST_REQUEST + 1];
    for (uv_file way_back; (way_back = mailbox_take(run->mailbox.receiving, request)) >= 0;) {
        uint32_t batch;
        if (!text_to_number(request, &batch) || batch >= BATCH_COUNT || run->ways_back[batch] >= 0) {
            mailbox_answer(way_back, 1);
            continue;
        }
        run->ways_back[batch] = way_back;
        run->on_request(run->context, batch);
    }
}

static void on_process_exit(uv_process_t *process, int64_t status, int signal_number) {
    NinjaRun *run = process->data;
    run->has_failed = status || signal_number;
    if (signal_number)
        buffer_format(&run->printed, "it was ended by signal %d\n", signal_number);
    uv_close((uv_handle_t *)process, NULL);
    run->on_end(run->context);
}

static void give_read_space(uv_handle_t *pipe, size_t wanted, uv_buf_t *space) {
    (void)wanted;
    NinjaRun *run = pipe->data;
    *space = uv_buf_init(run->read_space, sizeof run->read_space);
}

static void on_output(uv_stream_t *pipe, ssize_t size, const uv_buf_t *space) {
    if (size < 0)
        uv_close((uv_handle_t *)pipe, NULL);
    else
        buffer_append(&((NinjaRun *)pipe->data)->printed, space->base, (size_t)size);
}

static Strings ninja_words(Arena *arena, unsigned batches) {
    Strings words = text_split(arena, text_format(arena, "ninja --quiet -k0 -j%d", BATCH_COUNT), " ");
    for (uint32_t batch = 0; batch < BATCH_COUNT; batch++)
        if (batches >> batch & 1)
            ARRAY_PUSH(arena, words, batch_stamp(arena, batch));
    ARRAY_PUSH(arena, words, NULL);
    return words;
}

static int spawn(NinjaRun *run, uv_loop_t *loop, const char *folder, unsigned batches, uv_file output) {
    uv_stdio_container_t descriptors[MAILBOX_DESCRIPTOR + 1] = {
        [1] = {UV_INHERIT_FD, .data.fd = output},
        [2] = {UV_INHERIT_FD, .data.fd = output},
        [MAILBOX_DESCRIPTOR] = {UV_INHERIT_FD, .data.fd = run->mailbox.sending}};
    uv_os_setenv(MAILBOX_VARIABLE, text_format(run->arena, "%d", MAILBOX_DESCRIPTOR));
    uv_process_options_t options = {.exit_cb = on_process_exit,
                                    .file = "ninja",
                                    .args = (char **)ninja_words(run->arena, batches).items,
                                    .cwd = folder,
                                    .stdio = descriptors,
                                    .stdio_count = COUNT_OF(descriptors)};
    int error = uv_spawn(loop, &run->process, &options);
    uv_os_unsetenv(MAILBOX_VARIABLE);
    if (error)
        uv_close((uv_handle_t *)&run->process, NULL);
    return error;
}

static int start_listening(NinjaRun *run, uv_loop_t *loop) {
    int error = mailbox_create(&run->mailbox);
    if (error)
        return error;
    for (uint32_t batch = 0; batch < BATCH_COUNT; batch++)
        run->ways_back[batch] = -1;
    run->is_listening = true;
    uv_poll_init(loop, &run->mailbox_watcher, run->mailbox.receiving);
    return uv_poll_start(&run->mailbox_watcher, UV_READABLE, on_mail);
}

int ninja_run_start(NinjaRun *run, uv_loop_t *loop, const char *folder, unsigned batches) {
    run->printed.arena = run->arena;
    run->process.data = run->output.data = run->mailbox_watcher.data = run;
    uv_file output[2];
    int error = start_listening(run, loop);
    if (error || (error = uv_pipe(output, 0, 0)) != 0)
        return error;
    error = spawn(run, loop, folder, batches, output[1]);
    file_close(output[1]);
    uv_pipe_init(loop, &run->output, 0);
    uv_pipe_open(&run->output, output[0]);
    uv_read_start((uv_stream_t *)&run->output, give_read_space, on_output);
    return error;
}

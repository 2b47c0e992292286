#include "base/loop.h"

#include "platform/out_of_memory.h"

#include <signal.h>
#include <stdlib.h>

void ending_signals_start(EndingSignals *signals, uv_loop_t *loop, uv_signal_cb on_signal, void *context) {
    static const int numbers[COUNT_OF(signals->handles)] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uv_signal_t *handle = &signals->handles[i];
        uv_signal_init(loop, handle);
        handle->data = context;
        uv_signal_start(handle, on_signal, numbers[i]);
        uv_unref((uv_handle_t *)handle);
    }
}

static void close_handle(uv_handle_t *handle, void *context) {
    (void)context;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

void loop_end(uv_loop_t *loop) {
    uv_walk(loop, close_handle, NULL);
    uv_run(loop, UV_RUN_DEFAULT);
    uv_loop_close(loop);
}

typedef struct Sending {
    uv_write_t request;
    void (*on_sent)(uv_stream_t *stream, int status);
    char bytes[];
} Sending;

static void on_written(uv_write_t *request, int status) {
    Sending *sending = (Sending *)request;
    if (sending->on_sent)
        sending->on_sent(request->handle, status);
    free(sending);
}

int stream_send(uv_stream_t *stream, Bytes head, Bytes body, void (*on_sent)(uv_stream_t *stream, int status)) {
    Sending *sending = malloc(sizeof *sending + head.size + body.size);
    if (!sending)
        platform_out_of_memory();
    sending->on_sent = on_sent;
    memcpy(sending->bytes, head.data, head.size);
    memcpy(sending->bytes + head.size, body.data, body.size);
    uv_buf_t bytes = uv_buf_init(sending->bytes, (unsigned)(head.size + body.size));
    int error = uv_write(&sending->request, stream, &bytes, 1, on_written);
    if (error)
        free(sending);
    return error;
}

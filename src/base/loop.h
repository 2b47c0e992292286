// What the programs that run a libuv loop share.
#pragma once

#include "base/text.h"

#include <uv.h>

// Ctrl-C, SIGTERM and a terminal that closes.
typedef struct EndingSignals {
    uv_signal_t handles[3];
} EndingSignals;

// Each handle's `data` is the context. They do not keep the loop alive.
void ending_signals_start(EndingSignals *signals, uv_loop_t *loop, uv_signal_cb on_signal, void *context);

// Closes the handles that are still open, lets the loop run out, and closes it.
void loop_end(uv_loop_t *loop);

// Writes a copy of both parts. `on_sent` may be NULL, and is not called if this returns an error.
int stream_send(uv_stream_t *stream, Bytes head, Bytes body, void (*on_sent)(uv_stream_t *stream, int status));

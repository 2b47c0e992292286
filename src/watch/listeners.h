// Where a watcher can be reached: a local socket that only its user may open, and TCP.
#pragma once

#include "base/text.h"

#include <uv.h>

typedef union Stream {
    uv_handle_t handle;
    uv_stream_t stream;
    uv_pipe_t pipe;
    uv_tcp_t tcp;
} Stream;

typedef struct Listeners {
    Arena *arena;
    uv_loop_t *loop;
    uv_connection_cb on_connection;
    void *context;

    Stream *local, *tcp;
    const char *path, *lock_path; // `lock_path` is NULL while the lock is not held
    uv_file lock;
} Listeners;

// Each listener's `data` is the context.
Listeners listeners_create(Arena *arena, uv_loop_t *loop, uv_connection_cb on_connection, void *context);
// Both return NULL, or a message. See server.h.
const char *listen_locally(Listeners *listeners, const char *path);
const char *listen_on_tcp(Listeners *listeners, const char *address, const char **bound);
void stop_listening_locally(Listeners *listeners);
void listeners_stop(Listeners *listeners);

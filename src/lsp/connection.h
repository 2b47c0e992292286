// JSON-RPC on the standard streams. A thread reads ahead, so that stale work can be seen for what it is.
#pragma once

#include "base/json.h"

#include <jansson.h>
#include <uv.h>

enum { RPC_HEADER_LIMIT = 4096, RPC_MESSAGE_LIMIT = 16 << 20 }; // the second is a document's too

// The notification that stands for a message past the limit. "opens" is true if that is known to be a didOpen.
#define RPC_TOO_LARGE "kiln/tooLarge"

typedef enum RpcError {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_NO_SUCH_METHOD = -32601,
    RPC_INVALID_PARAMETERS = -32602,
    RPC_NOT_INITIALIZED = -32002,
    RPC_CANCELLED = -32800,
    RPC_CONTENT_MODIFIED = -32801,
    RPC_FAILED = -32803,
} RpcError;

typedef struct RpcConnection {
    uv_thread_t reader;
    uv_mutex_t mutex;
    uv_async_t *arrival;
    json_t *waiting; // an array. Null stands for what was no JSON. The last message of all is "exit".
} RpcConnection;

// Returns 0 or an error.
int connection_start(RpcConnection *connection, uv_async_t *arrival);
// Only after "exit" has been taken.
void connection_end(RpcConnection *connection);
// NULL if none is waiting. The caller releases it.
json_t *connection_take(RpcConnection *connection);
// RPC_CANCELLED if a waiting message cancels the request. With `minds_edits`, RPC_CONTENT_MODIFIED if one changes a
// text or ends the session. Otherwise 0.
RpcError connection_staleness(RpcConnection *connection, const json_t *id, bool minds_edits);

// The body is JSON.
void send_result(Arena *arena, const json_t *id, const char *body);
void send_error(Arena *arena, const json_t *id, RpcError code, const char *message);
void send_notification(Arena *arena, const char *method, const char *body);
// It has no parameters, and its answer is ignored.
void send_request(Arena *arena, const char *method);

// A path is like "textDocument.uri". What is missing, or of another type, is NULL, "" or 0.
json_t *member_at(const json_t *value, const char *path);
const char *text_at(const json_t *value, const char *path);
uint32_t number_at(const json_t *value, const char *path);

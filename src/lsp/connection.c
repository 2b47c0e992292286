#include "lsp/connection.h"

#include "base/files.h"
#include "base/messages.h"

#include <stdio.h>
#include <stdlib.h>

enum { STANDARD_INPUT = 0, STANDARD_OUTPUT = 1, ESCAPE_SIZE = 6 };

json_t *member_at(const json_t *value, const char *path) {
    char key[64] = "";
    size_t length = strcspn(path, ".");
    memcpy(key, path, MIN(length, sizeof key - 1));
    json_t *member = json_object_get(value, key);
    return path[length] ? member_at(member, path + length + 1) : member;
}

const char *text_at(const json_t *value, const char *path) {
    const char *text = json_string_value(member_at(value, path));
    return text ? text : "";
}

uint32_t number_at(const json_t *value, const char *path) {
    json_int_t number = json_integer_value(member_at(value, path));
    return (uint32_t)MIN(MAX(number, 0), (json_int_t)UINT32_MAX);
}

// 1 for an escape of a pair's first half, 2 for one of its second, and otherwise 0.
static int surrogate_half(const char *text) {
    if (text[0] != '\\' || text[1] != 'u' || (text[2] | 0x20) != 'd' || !text[3] || !text[4] || !text[5])
        return 0;
    return strchr("89abAB", text[3]) ? 1 : strchr("cdefCDEF", text[3]) ? 2 : 0;
}

// An editor's buffer may hold half a pair or bytes that are not UTF-8, and Jansson would refuse the whole edit. What
// takes their place is as long, in UTF-16.
static void replace_invalid_characters(char *text, const char *end) {
    while (text < end) {
        int half = surrogate_half(text);
        size_t length = *text == '\\' && (text[1] == '\\') ? 2 : *text & 0x80 ? utf8_length(text) : 1;
        if (half == 1 && surrogate_half(text + ESCAPE_SIZE) == 2)
            length = 2 * (size_t)ESCAPE_SIZE;
        else if (half)
            memset(text + 2, 'f', 4);
        else if (!length)
            *text = '?';
        text += MAX(length, 1u);
    }
}

static json_t *exit_message(void) {
    return json_pack("{ss}", "method", "exit");
}

// Only the start of it is known, which may not name the method.
static json_t *too_large_message(const char *start) {
    return json_pack("{sss{sb}}", "method", RPC_TOO_LARGE, "params", "opens",
                     strstr(start, "\"textDocument/didOpen\"") != NULL);
}

// Takes a whole message off the front of `input`, or returns NULL. `skipped` counts the bytes that are still to come
// of one that is past the limit.
static json_t *take_framed(Arena *arena, Bytes *input, unsigned long long *skipped) {
    size_t dropped = MIN(*skipped, input->size);
    *input = (Bytes){input->data + dropped, input->size - dropped};
    *skipped -= dropped;
    const char *header = text_from_bytes(arena, (Bytes){input->data, MIN(input->size, (size_t)RPC_HEADER_LIMIT)});
    const char *header_end = strstr(header, "\r\n\r\n");
    if (!header_end && input->size >= RPC_HEADER_LIMIT) {
        fprintf(stderr, "kiln: error: a message's header does not end within the limit of %d bytes\n",
                RPC_HEADER_LIMIT);
        return exit_message(); // nothing tells where the next message starts
    }
    if (!header_end)
        return NULL;
    size_t header_size = (size_t)(header_end - header) + strlen("\r\n\r\n");
    const char *field =
        strstr(text_lower(arena, text_from_bytes(arena, (Bytes){header, header_size})), "content-length:");
    unsigned long long size = field ? strtoull(field + strlen("content-length:"), NULL, 10) : 0;
    size_t needed = size > RPC_MESSAGE_LIMIT ? RPC_HEADER_LIMIT : size;
    if (needed > input->size - header_size)
        return NULL;
    char *body = text_from_bytes(arena, (Bytes){input->data + header_size, needed});
    *input = (Bytes){input->data + header_size + needed, input->size - header_size - needed};
    if ((*skipped = size - needed))
        return too_large_message(body);
    replace_invalid_characters(body, body + size);
    json_t *message = json_loadb(body, size, JSON_ALLOW_NUL, NULL);
    return message ? message : json_null();
}

// Returns whether more may follow.
static bool deliver(RpcConnection *connection, json_t *message) {
    bool is_last = text_equal(text_at(message, "method"), "exit");
    uv_mutex_lock(&connection->mutex);
    json_array_append_new(connection->waiting, message);
    uv_async_send(connection->arrival);
    uv_mutex_unlock(&connection->mutex);
    return !is_last;
}

static void read_messages(void *context) {
    Arena arena = {0}, scratch = {0};
    Buffer input = {.arena = &arena};
    bool goes_on = true;
    unsigned long long skipped = 0;
    while (goes_on && descriptor_read_some(STANDARD_INPUT, &input) > 0) {
        Bytes rest = buffer_bytes(&input);
        for (json_t *message; goes_on && (message = take_framed(&scratch, &rest, &skipped)); arena_reset(&scratch))
            goes_on = deliver(context, message);
        arena_reset(&scratch);
        if (rest.size != input.size)
            stream_keep(&input, rest);
        input.data[input.size] = 0;
    }
    if (goes_on)
        deliver(context, exit_message());
    arena_free(&arena);
    arena_free(&scratch);
}

int connection_start(RpcConnection *connection, uv_async_t *arrival) {
    *connection = (RpcConnection){.arrival = arrival, .waiting = json_array()};
    int error = uv_mutex_init(&connection->mutex);
    return error ? error : uv_thread_create(&connection->reader, read_messages, connection);
}

void connection_end(RpcConnection *connection) {
    uv_thread_join(&connection->reader);
    uv_mutex_destroy(&connection->mutex);
    json_decref(connection->waiting);
}

json_t *connection_take(RpcConnection *connection) {
    uv_mutex_lock(&connection->mutex);
    json_t *message = json_incref(json_array_get(connection->waiting, 0));
    json_array_remove(connection->waiting, 0);
    uv_mutex_unlock(&connection->mutex);
    return message;
}

RpcError connection_staleness(RpcConnection *connection, const json_t *id, bool minds_edits) {
    RpcError staleness = 0;
    uv_mutex_lock(&connection->mutex);
    for (size_t i = 0; i < json_array_size(connection->waiting) && staleness != RPC_CANCELLED; i++) {
        const json_t *message = json_array_get(connection->waiting, i);
        const char *method = text_at(message, "method");
        if (text_equal(method, "$/cancelRequest") && json_equal(member_at(message, "params.id"), id))
            staleness = RPC_CANCELLED;
        else if (minds_edits && (text_equal(method, "textDocument/didChange") || text_equal(method, "exit")))
            staleness = RPC_CONTENT_MODIFIED;
    }
    uv_mutex_unlock(&connection->mutex);
    return staleness;
}

static void send_message(Arena *arena, const char *key, const char *value, const char *body_key, const char *body) {
    JsonWriter json = {.text.arena = arena};
    json_open_object(&json, NULL);
    json_write_text(&json, "jsonrpc", "2.0");
    json_write_raw(&json, key, value);
    json_write_raw(&json, body_key, body);
    json_close_object(&json);
    descriptor_write(STANDARD_OUTPUT,
                     bytes_of(text_format(arena, "Content-Length: %zu\r\n\r\n%s", json.text.size, json.text.data)));
}

static const char *id_text(Arena *arena, const json_t *id) {
    size_t size = id ? json_dumpb(id, NULL, 0, JSON_ENCODE_ANY) : 0;
    char *text = arena_allocate(arena, size + 1);
    return size && json_dumpb(id, text, size, JSON_ENCODE_ANY) ? text : "null";
}

void send_result(Arena *arena, const json_t *id, const char *body) {
    send_message(arena, "id", id_text(arena, id), "result", body);
}

void send_error(Arena *arena, const json_t *id, RpcError code, const char *message) {
    JsonWriter json = {.text.arena = arena};
    json_open_object(&json, NULL);
    json_write_raw(&json, "code", text_format(arena, "%d", code));
    json_write_text(&json, "message", message);
    json_close_object(&json);
    send_message(arena, "id", id_text(arena, id), "error", json.text.data);
}

void send_notification(Arena *arena, const char *method, const char *body) {
    send_message(arena, "method", text_format(arena, "\"%s\"", method), "params", body);
}

void send_request(Arena *arena, const char *method) {
    send_message(arena, "id", text_format(arena, "%llu", (unsigned long long)(uv_hrtime() / 1000 % INT32_MAX)),
                 "method", text_format(arena, "\"%s\"", method));
}

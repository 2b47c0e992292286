#include "watch/server.h"

#include "base/loop.h"
#include "pipeline/schedule/events.h"
#include "watch/listeners.h"
#include "watch/wants.h"

#include <stdlib.h>

enum {
    MOST_CLIENTS = 64,
    LONGEST_LINE = 64 << 10,
    MOST_WANTED_BYTES = 64 << 20,
    MODULES_PAUSE_AT = 1 << 20, // bytes that a client has not taken
    EVENTS_END_AT = 32 << 20,
};

typedef struct Want {
    json_t *names;
    uint32_t id, job;
    Hash module, reflection; // as last sent
    bool is_pending;
} Want;

typedef struct Client {
    Stream link;
    Server *server;
    Arena arena;
    Buffer received;
    ARRAY(Want) wants;
    Words pending; // wants
    size_t wanted_bytes;
    bool is_trusted, hears_events;
} Client;

struct Server {
    Arena scratch;
    Listeners listeners;
    const char *token;
    Client *clients[MOST_CLIENTS]; // oldest first
    uint32_t client_count;
    JobIndex index;
    bool is_ready;
    char read_space[4096];
};

static void mark_wanted_jobs(Server *server) {
    DirtySet *dirty = server->index.dirty;
    for (uint32_t job = 0; job < dirty->pipeline.workspace.plan.jobs.count; job++)
        dirty->jobs[job].is_wanted = false;
    for (uint32_t i = 0; i < server->client_count; i++)
        FOR_EACH(Want, want, server->clients[i]->wants)
            if (want->job != NO_JOB)
                dirty->jobs[want->job].is_wanted = true;
}

static void on_client_closed(uv_handle_t *handle) {
    Client *client = handle->data;
    FOR_EACH(Want, want, client->wants)
        json_decref(want->names);
    arena_free(&client->arena);
    free(client);
}

static void drop(Client *client) {
    Server *server = client->server;
    if (uv_is_closing(&client->link.handle))
        return;
    uint32_t count = 0;
    for (uint32_t i = 0; i < server->client_count; i++)
        if (server->clients[i] != client)
            server->clients[count++] = server->clients[i];
    server->client_count = count;
    if (client->wants.count && server->index.dirty)
        mark_wanted_jobs(server);
    uv_close(&client->link.handle, on_client_closed);
}

static void send_pending_module(Client *client);

static void on_sent(uv_stream_t *stream, int status) {
    if (status < 0)
        drop(stream->data);
    else
        send_pending_module(stream->data);
}

static void send_bytes(Client *client, Bytes head, Bytes body) {
    uv_stream_t *stream = &client->link.stream;
    if (uv_stream_get_write_queue_size(stream) > EVENTS_END_AT || stream_send(stream, head, body, on_sent) != 0)
        drop(client);
}

static void send_module(Client *client, Want *want) {
    Server *server = client->server;
    const WatchedJob *job = &server->index.dirty->jobs[want->job];
    if (hash_equal(job->module, want->module) && hash_equal(job->reflection, want->reflection))
        return;
    DirtySet *dirty = server->index.dirty;
    Staleness staleness = workspace_judge(&dirty->pipeline.workspace, want->job).staleness;
    if (staleness == STALE_SETTINGS || staleness == STALE_OUTPUT) // the file is another build's, and the job is due
        return;
    Bytes bundle = pack_job(dirty, &server->scratch, want->job);
    if (!bundle.data && staleness == FRESH && dirty_set_output_differs(dirty, want->job))
        dirty_set_invalidate_plan(dirty);
    if (bundle.data) {
        want->module = job->module;
        want->reflection = job->reflection;
        send_bytes(client, event_module(&server->scratch, want->id, bundle.size), bundle);
    }
    arena_reset(&server->scratch);
}

// One module for each turn of the loop, so that a game which asks for thousands delays no rebuild. A slow game is sent
// only the newest version of each.
static void send_pending_module(Client *client) {
    for (bool has_sent = false; !has_sent && client->pending.count && !uv_is_closing(&client->link.handle) &&
                                uv_stream_get_write_queue_size(&client->link.stream) < MODULES_PAUSE_AT;) {
        Want *want = &client->wants.items[client->pending.items[--client->pending.count]];
        Hash before = want->module;
        want->is_pending = false;
        if (want->job != NO_JOB)
            send_module(client, want);
        has_sent = !hash_equal(before, want->module);
    }
}

static void mark_pending(Client *client, Want *want) {
    if (!want->is_pending)
        ARRAY_PUSH(&client->arena, client->pending, (uint32_t)(want - client->wants.items));
    want->is_pending = true;
}

static void resolve(Client *client, Want *want) {
    Server *server = client->server;
    DirtySet *dirty = server->index.dirty;
    want->job = dirty ? find_wanted_job(&server->index, &server->scratch, want->names) : NO_JOB;
    arena_reset(&server->scratch);
    if (want->job == NO_JOB)
        return;
    dirty->jobs[want->job].is_wanted = dirty->needs_sorting = true;
    mark_pending(client, want);
}

// Hashes are compared, so that the time taken says nothing of how much of a guess was right.
static bool is_token(const Server *server, const char *given) {
    return given && hash_equal(hash_bytes(bytes_of(given)), hash_bytes(bytes_of(server->token))) &&
           text_equal(given, server->token);
}

static void greet(Client *client) {
    client->is_trusted = true;
    if (client->server->is_ready && client->hears_events)
        send_bytes(client, event_plain(&client->arena, "ready"), bytes_of(""));
}

// Returns false if the client is to be dropped.
static bool take_request(Client *client, const json_t *request, size_t size) {
    if (!json_is_object(request))
        return false;
    if (json_is_boolean(json_object_get(request, "events")))
        client->hears_events = json_is_true(json_object_get(request, "events"));
    if (!client->is_trusted) {
        if (!is_token(client->server, json_string_value(json_object_get(request, "token"))))
            return false;
        greet(client);
    }
    json_t *names = json_object_get(request, "want");
    if (!names)
        return true;
    ARRAY_PUSH(&client->arena, client->wants,
               (Want){json_incref(names), .id = (uint32_t)json_integer_value(json_object_get(request, "id"))});
    resolve(client, &ARRAY_LAST(client->wants));
    return (client->wanted_bytes += size) < MOST_WANTED_BYTES;
}

static void give_read_space(uv_handle_t *handle, size_t wanted, uv_buf_t *space) {
    (void)wanted;
    Server *server = ((Client *)handle->data)->server;
    *space = uv_buf_init(server->read_space, sizeof server->read_space);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *space) {
    Client *client = stream->data;
    bool is_kept = size >= 0;
    buffer_append(&client->received, space->base, is_kept ? (size_t)size : 0);
    Bytes rest = buffer_bytes(&client->received);
    for (const char *end; is_kept && (end = memchr(rest.data, '\n', rest.size));) {
        size_t length = (size_t)(end + 1 - rest.data);
        json_t *request = json_loadb(rest.data, length, 0, NULL);
        is_kept = take_request(client, request, length);
        json_decref(request);
        rest = (Bytes){end + 1, rest.size - length};
    }
    stream_keep(&client->received, rest);
    if (is_kept && rest.size < LONGEST_LINE)
        send_pending_module(client);
    else
        drop(client);
}

// Connections that never give the token must not keep a game out.
static void make_room(Server *server) {
    for (uint32_t i = 0; server->client_count == MOST_CLIENTS && i < server->client_count; i++)
        if (!server->clients[i]->is_trusted)
            drop(server->clients[i]);
}

static void on_connection(uv_stream_t *listener, int status) {
    Server *server = listener->data;
    Client *client = status == 0 ? calloc(1, sizeof *client) : NULL;
    if (!client)
        return;
    *client = (Client){.server = server, .received.arena = &client->arena, .hears_events = true};
    bool is_local = listener->type == UV_NAMED_PIPE;
    if (is_local) {
        uv_pipe_init(listener->loop, &client->link.pipe, 0);
    } else {
        uv_tcp_init(listener->loop, &client->link.tcp);
        uv_tcp_nodelay(&client->link.tcp, true);
    }
    client->link.handle.data = client;
    make_room(server);
    if (uv_accept(listener, &client->link.stream) != 0 || server->client_count == MOST_CLIENTS) {
        drop(client);
        return;
    }
    server->clients[server->client_count++] = client;
    uv_read_start(&client->link.stream, give_read_space, on_read);
    if (is_local)
        greet(client);
}

Server *server_create(Arena *arena, uv_loop_t *loop) {
    Server *server = NEW(arena, Server);
    *server = (Server){.listeners = listeners_create(arena, loop, on_connection, server)};
    return server;
}

const char *server_listen(Server *server, const char *path) {
    return listen_locally(&server->listeners, path);
}

void server_remove_socket(Server *server) {
    stop_listening_locally(&server->listeners);
}

const char *server_listen_tcp(Server *server, const char *address, const char *token, const char **bound) {
    server->token = token;
    return listen_on_tcp(&server->listeners, address, bound);
}

void server_stop(Server *server) {
    server->index.dirty = NULL;
    while (server->client_count)
        drop(server->clients[0]);
    listeners_stop(&server->listeners);
    arena_free(&server->scratch);
}

// These walk the clients backward, since sending may drop one.
void server_set_plan(Server *server, DirtySet *dirty) {
    server->index = job_index_create(dirty);
    for (uint32_t i = 0; i < server->client_count; i++)
        FOR_EACH(Want, want, server->clients[i]->wants)
            resolve(server->clients[i], want);
    for (uint32_t i = server->client_count; i-- > 0;)
        send_pending_module(server->clients[i]);
}

void server_announce(Server *server, Bytes event) {
    for (uint32_t i = server->client_count; i-- > 0;)
        if (server->clients[i]->is_trusted && server->clients[i]->hears_events)
            send_bytes(server->clients[i], event, bytes_of(""));
}

void server_set_ready(Server *server) {
    server->is_ready = true;
}

void server_offer(Server *server, uint32_t job) {
    for (uint32_t i = server->client_count; server->index.dirty->jobs[job].is_wanted && i-- > 0;) {
        Client *client = server->clients[i];
        FOR_EACH(Want, want, client->wants)
            if (want->job == job)
                mark_pending(client, want);
        send_pending_module(client);
    }
}

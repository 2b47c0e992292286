#include "watch/server.h"

#include "base/files.h"
#include "base/path.h"
#include "watch/events.h"
#include "watch/wants.h"

#include <stdlib.h>
#include <sys/stat.h>

enum {
    MOST_CLIENTS = 64,
    LONGEST_LINE = 64 << 10,
    MOST_WANTED_BYTES = 64 << 20,
    MODULES_PAUSE_AT = 1 << 20, // bytes that a client has not taken
    EVENTS_END_AT = 32 << 20,
    LONGEST_SOCKET_PATH = 103,
};

typedef union Stream {
    uv_handle_t handle;
    uv_stream_t stream;
    uv_pipe_t pipe;
    uv_tcp_t tcp;
} Stream;

typedef struct Want {
    json_t *names;
    uint32_t id, job;
    Hash module, reflection; // as last sent
    bool is_owed;
} Want;

typedef struct Client {
    Stream link;
    Server *server;
    Arena arena;
    Buffer received;
    ARRAY(Want) wants;
    Words owed; // wants
    size_t wanted_bytes;
    bool is_trusted, hears_events;
} Client;

struct Server {
    Arena *arena, scratch;
    uv_loop_t *loop;
    Stream *local, *tcp;
    const char *path, *lock_path, *token;
    uv_file lock;
    Client *clients[MOST_CLIENTS]; // oldest first
    uint32_t client_count;
    JobIndex index;
    bool is_ready;
    char read_space[4096];
};

typedef struct Sending {
    uv_write_t request;
    char bytes[];
} Sending;

static void mark_wanted_jobs(Server *server) {
    Board *board = server->index.board;
    for (uint32_t job = 0; job < board->workspace.plan.jobs.count; job++)
        board->jobs[job].is_wanted = false;
    for (uint32_t i = 0; i < server->client_count; i++)
        FOR_EACH(Want, want, server->clients[i]->wants)
            if (want->job != NO_JOB)
                board->jobs[want->job].is_wanted = true;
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
    if (client->wants.count && server->index.board)
        mark_wanted_jobs(server);
    uv_close(&client->link.handle, on_client_closed);
}

static void pay_debts(Client *client);

static void on_sent(uv_write_t *request, int status) {
    Client *client = request->handle->data;
    free(request);
    if (status < 0)
        drop(client);
    else
        pay_debts(client);
}

static void send_bytes(Client *client, Bytes head, Bytes body) {
    Sending *sending = malloc(sizeof *sending + head.size + body.size);
    if (!sending)
        abort();
    memcpy(sending->bytes, head.data, head.size);
    memcpy(sending->bytes + head.size, body.data, body.size);
    uv_buf_t bytes = uv_buf_init(sending->bytes, (unsigned)(head.size + body.size));
    if (uv_stream_get_write_queue_size(&client->link.stream) > EVENTS_END_AT ||
        uv_write(&sending->request, &client->link.stream, &bytes, 1, on_sent) != 0) {
        free(sending);
        drop(client);
    }
}

static void send_module(Client *client, Want *want) {
    Server *server = client->server;
    const BoardJob *job = &server->index.board->jobs[want->job];
    if (hash_equal(job->module, want->module) && hash_equal(job->reflection, want->reflection))
        return;
    Bytes bundle = pack_job(server->index.board, &server->scratch, want->job);
    if (bundle.data) {
        want->module = job->module;
        want->reflection = job->reflection;
        send_bytes(client, event_module(&server->scratch, want->id, bundle.size), bundle);
    }
    arena_reset(&server->scratch);
}

// One module for each turn of the loop, so that a game which asks for thousands delays no rebuild. A slow game is sent
// only the newest version of each.
static void pay_debts(Client *client) {
    for (bool has_sent = false; !has_sent && client->owed.count && !uv_is_closing(&client->link.handle) &&
                                uv_stream_get_write_queue_size(&client->link.stream) < MODULES_PAUSE_AT;) {
        Want *want = &client->wants.items[client->owed.items[--client->owed.count]];
        Hash before = want->module;
        want->is_owed = false;
        if (want->job != NO_JOB)
            send_module(client, want);
        has_sent = !hash_equal(before, want->module);
    }
}

static void owe(Client *client, Want *want) {
    if (!want->is_owed)
        ARRAY_PUSH(&client->arena, client->owed, (uint32_t)(want - client->wants.items));
    want->is_owed = true;
}

static void resolve(Client *client, Want *want) {
    Server *server = client->server;
    Board *board = server->index.board;
    want->job = board ? find_wanted_job(&server->index, &server->scratch, want->names) : NO_JOB;
    arena_reset(&server->scratch);
    if (want->job == NO_JOB)
        return;
    board->jobs[want->job].is_wanted = board->has_news = true;
    owe(client, want);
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
        pay_debts(client);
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
        uv_pipe_init(server->loop, &client->link.pipe, 0);
    } else {
        uv_tcp_init(server->loop, &client->link.tcp);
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
    *server = (Server){.arena = arena, .loop = loop, .lock = -1};
    return server;
}

static void stop_listening(Server *server) {
    if (server->local)
        uv_close(&server->local->handle, NULL); // which removes the socket
    if (server->lock >= 0) {
        file_remove(server->lock_path);
        file_close(server->lock);
    }
    server->local = NULL;
    server->lock = -1;
}

// Only the holder of the lock may take a socket for a dead watcher's.
static const char *claim_socket(Server *server) {
    uv_file lock = file_open(server->lock_path, UV_FS_O_RDWR | UV_FS_O_CREAT);
    if (lock < 0)
        return uv_strerror(lock);
    if (!platform_lock(lock, false)) {
        file_close(lock);
        return "another 'kiln watch' is using it";
    }
    server->lock = lock;
    uv_stat_t status;
    if (file_status(server->path, &status) == 0 && !S_ISSOCK(status.st_mode))
        return "something that is not a socket is there";
    file_remove(server->path);
    return NULL;
}

// Nobody can connect between binding and listening, so the mode is set in time.
static const char *open_socket(Server *server) {
    server->local = NEW(server->arena, Stream);
    uv_pipe_init(server->loop, &server->local->pipe, 0);
    server->local->handle.data = server;
    uv_fs_t request;
    int error = uv_pipe_bind(&server->local->pipe, server->path);
    error = error ? error : uv_fs_chmod(NULL, &request, server->path, S_IRUSR | S_IWUSR, NULL);
    error = error ? error : uv_listen(&server->local->stream, MOST_CLIENTS, on_connection);
    return error ? uv_strerror(error) : NULL;
}

const char *server_listen(Server *server, const char *path) {
    if (server->local && text_equal(path, server->path) && file_exists(path))
        return NULL;
    stop_listening(server);
    server->path = text_copy(server->arena, path);
    server->lock_path = text_format(server->arena, "%s" SOCKET_LOCK_SUFFIX, path);
    const char *obstacle =
        strlen(path) > LONGEST_SOCKET_PATH ? "the path is too long for a socket" : claim_socket(server);
    obstacle = obstacle ? obstacle : open_socket(server);
    return obstacle
               ? text_format(server->arena, "cannot listen at '%s': %s; --socket names another place", path, obstacle)
               : NULL;
}

static int parse_address(Arena *arena, const char *text, const char **host, struct sockaddr_storage *address) {
    const char *colon = strrchr(text, ':');
    *host = colon ? text_from_bytes(arena, (Bytes){text, (size_t)(colon - text)}) : "127.0.0.1";
    uint32_t port;
    if (!text_to_number(colon ? colon + 1 : text, &port) || port > UINT16_MAX)
        return UV_EINVAL;
    if (**host == '[' && text_ends_with(*host, "]"))
        return uv_ip6_addr(text_from_bytes(arena, (Bytes){*host + 1, strlen(*host) - 2}), (int)port,
                           (struct sockaddr_in6 *)address);
    return uv_ip4_addr(*host, (int)port, (struct sockaddr_in *)address);
}

const char *server_listen_tcp(Server *server, const char *address, const char *token, const char **bound) {
    struct sockaddr_storage place;
    const char *host;
    if (parse_address(server->arena, address, &host, &place) != 0)
        return text_format(server->arena, "'%s' is not PORT, IPV4:PORT or [IPV6]:PORT", address);
    server->token = token;
    server->tcp = NEW(server->arena, Stream);
    uv_tcp_init(server->loop, &server->tcp->tcp);
    server->tcp->handle.data = server;
    int size = sizeof place, error = uv_tcp_bind(&server->tcp->tcp, (struct sockaddr *)&place, 0);
    error = error ? error : uv_listen(&server->tcp->stream, MOST_CLIENTS, on_connection);
    error = error ? error : uv_tcp_getsockname(&server->tcp->tcp, (struct sockaddr *)&place, &size);
    if (error)
        return text_format(server->arena, "cannot listen at '%s': %s", address, uv_strerror(error));
    uint16_t port =
        *host == '[' ? ((struct sockaddr_in6 *)&place)->sin6_port : ((struct sockaddr_in *)&place)->sin_port;
    *bound = text_format(server->arena, "%s:%u", host, ntohs(port));
    return NULL;
}

void server_stop(Server *server) {
    server->index.board = NULL;
    while (server->client_count)
        drop(server->clients[0]);
    stop_listening(server);
    if (server->tcp)
        uv_close(&server->tcp->handle, NULL);
    arena_free(&server->scratch);
}

// These walk the clients backward, since sending may drop one.
void server_set_board(Server *server, Board *board) {
    server->index = (JobIndex){.board = board};
    for (uint32_t i = 0; i < server->client_count; i++)
        FOR_EACH(Want, want, server->clients[i]->wants)
            resolve(server->clients[i], want);
    for (uint32_t i = server->client_count; i-- > 0;)
        pay_debts(server->clients[i]);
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
    for (uint32_t i = server->client_count; server->index.board->jobs[job].is_wanted && i-- > 0;) {
        Client *client = server->clients[i];
        FOR_EACH(Want, want, client->wants)
            if (want->job == job)
                owe(client, want);
        pay_debts(client);
    }
}

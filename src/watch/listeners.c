#include "watch/listeners.h"

#include "base/files.h"
#include "base/strings.h"
#include "pipeline/state/own_files.h"
#include "platform/platform.h"

enum { BACKLOG = 64 };

Listeners listeners_create(Arena *arena, uv_loop_t *loop, uv_connection_cb on_connection, void *context) {
    return (Listeners){.arena = arena, .loop = loop, .on_connection = on_connection, .context = context};
}

void stop_listening_locally(Listeners *listeners) {
    if (listeners->local)
        uv_close(&listeners->local->handle, NULL);
    if (listeners->local && platform_is_socket(listeners->path))
        file_remove(listeners->path);
    if (listeners->lock_path) {
        file_remove(listeners->lock_path);
        file_close(listeners->lock);
    }
    listeners->local = NULL;
    listeners->lock_path = NULL;
}

// Whoever gets the lock knows that a socket which is there belongs to a dead watcher, and may remove it.
static const char *claim_socket(Listeners *listeners) {
    const char *lock_path = text_format(listeners->arena, "%s" SOCKET_LOCK_SUFFIX, listeners->path);
    uv_stat_t status;
    if (file_status(lock_path, &status) == 0 && status.st_size)
        return text_format(listeners->arena, "Kiln did not write '%s', which would be its lock", lock_path);
    uv_file lock = file_open(lock_path, UV_FS_O_RDWR | UV_FS_O_CREAT);
    if (lock < 0)
        return uv_strerror(lock);
    if (!platform_lock(lock, false)) {
        file_close(lock);
        return "another 'kiln watch' is using it";
    }
    listeners->lock = lock;
    listeners->lock_path = lock_path;
    if (file_status(listeners->path, &status) == 0 && !platform_is_socket(listeners->path))
        return "something that is not a socket is there";
    file_remove(listeners->path);
    return NULL;
}

static const char *open_socket(Listeners *listeners) {
    listeners->local = NEW(listeners->arena, Stream);
    uv_pipe_init(listeners->loop, &listeners->local->pipe, 0);
    listeners->local->handle.data = listeners->context;
    int error = platform_bind_privately(&listeners->local->pipe, listeners->path);
    error = error ? error : uv_listen(&listeners->local->stream, BACKLOG, listeners->on_connection);
    return error ? uv_strerror(error) : NULL;
}

const char *listen_locally(Listeners *listeners, const char *path) {
    if (listeners->local && text_equal(path, listeners->path) && file_exists(path))
        return NULL;
    stop_listening_locally(listeners);
    listeners->path = text_copy(listeners->arena, path);
    const char *obstacle =
        strlen(path) > LONGEST_SOCKET_PATH ? "the path is too long for a socket" : claim_socket(listeners);
    obstacle = obstacle ? obstacle : open_socket(listeners);
    return obstacle ? text_format(listeners->arena, "cannot listen at '%s': %s; --socket names another place", path,
                                  obstacle)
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

const char *listen_on_tcp(Listeners *listeners, const char *address, const char **bound) {
    struct sockaddr_storage place;
    const char *host;
    if (parse_address(listeners->arena, address, &host, &place) != 0)
        return text_format(listeners->arena, "'%s' is not PORT, IPV4:PORT or [IPV6]:PORT", address);
    listeners->tcp = NEW(listeners->arena, Stream);
    uv_tcp_init(listeners->loop, &listeners->tcp->tcp);
    listeners->tcp->handle.data = listeners->context;
    int size = sizeof place, error = uv_tcp_bind(&listeners->tcp->tcp, (struct sockaddr *)&place, 0);
    error = error ? error : uv_listen(&listeners->tcp->stream, BACKLOG, listeners->on_connection);
    error = error ? error : uv_tcp_getsockname(&listeners->tcp->tcp, (struct sockaddr *)&place, &size);
    if (error)
        return text_format(listeners->arena, "cannot listen at '%s': %s", address, uv_strerror(error));
    uint16_t port =
        *host == '[' ? ((struct sockaddr_in6 *)&place)->sin6_port : ((struct sockaddr_in *)&place)->sin_port;
    *bound = text_format(listeners->arena, "%s:%u", host, ntohs(port));
    return NULL;
}

void listeners_stop(Listeners *listeners) {
    stop_listening_locally(listeners);
    if (listeners->tcp)
        uv_close(&listeners->tcp->handle, NULL);
}

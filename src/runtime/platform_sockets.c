// The connection to a watcher, which never blocks.
#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)
#endif

#include "internal.h"

#ifndef _WIN32

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

typedef union SystemAddress {
    struct sockaddr any;
    struct sockaddr_un local;
    struct sockaddr_in four;
    struct sockaddr_in6 six;
} SystemAddress;

static bool keep_address(SocketAddress *address, const SystemAddress *found, size_t size) {
    if (size > sizeof address->bytes)
        return false;
    memcpy(address->bytes, found, size);
    address->size = size;
    return true;
}

bool kiln_local_address(SocketAddress *address, const char *path) {
    SystemAddress found;
    memset(&found, 0, sizeof found);
    if (strlen(path) >= sizeof found.local.sun_path)
        return false;
    found.local.sun_family = AF_UNIX;
    memcpy(found.local.sun_path, path, strlen(path) + 1);
    return keep_address(address, &found, sizeof found.local);
}

bool kiln_internet_address(SocketAddress *address, const char *digits, uint16_t port) {
    SystemAddress found;
    memset(&found, 0, sizeof found);
    if (inet_pton(AF_INET, digits, &found.four.sin_addr) == 1) {
        found.four.sin_family = AF_INET;
        found.four.sin_port = htons(port);
        return keep_address(address, &found, sizeof found.four);
    }
    found.six.sin6_family = AF_INET6;
    found.six.sin6_port = htons(port);
    return inet_pton(AF_INET6, digits, &found.six.sin6_addr) == 1 && keep_address(address, &found, sizeof found.six);
}

int kiln_socket_connect(const SocketAddress *address) {
    SystemAddress to;
    memcpy(&to, address->bytes, address->size);
    int link = socket(to.any.sa_family, SOCK_STREAM, 0);
    if (link >= 0 && fcntl(link, F_SETFL, O_NONBLOCK) == 0 && fcntl(link, F_SETFD, FD_CLOEXEC) == 0 &&
        (connect(link, &to.any, (socklen_t)address->size) == 0 || errno == EINPROGRESS))
        return link;
    kiln_socket_close(link);
    return -1;
}

static ptrdiff_t transferred(ssize_t size) {
    return size < 0 && (errno == EAGAIN || errno == EINTR) ? 0 : size > 0 ? size : -1;
}

ptrdiff_t kiln_socket_send(int link, const void *data, size_t size) {
    return transferred(send(link, data, size, MSG_NOSIGNAL));
}

ptrdiff_t kiln_socket_receive(int link, void *data, size_t size) {
    return transferred(recv(link, data, size, 0));
}

void kiln_socket_close(int link) {
    if (link >= 0)
        close(link);
}

uint64_t kiln_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

#endif

// The connection to a watcher, which never blocks.
#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)
#endif

#include "internal.h"

#ifdef _WIN32

#include <winsock2.h>
#include <ws2tcpip.h>
#ifdef _MSC_VER
#pragma comment(lib, "ws2_32")
#endif

#else

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

#endif

typedef union SystemAddress {
    struct sockaddr any;
    struct sockaddr_in four;
    struct sockaddr_in6 six;
} SystemAddress;

static bool keep_address(SocketAddress *address, const void *found, size_t size) {
    if (size > sizeof address->bytes)
        return false;
    memcpy(address->bytes, found, size);
    address->size = size;
    return true;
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

#ifdef _WIN32

// A link is a handle, of which only 32 bits count and the lowest two are free. Those mark a pipe.
enum { PIPE_MARK = 1, MOST_SENT_TO_PIPE = 4096 };

static HANDLE pipe_of(int link) {
    return (HANDLE)(intptr_t)(link - PIPE_MARK);
}

// The address is a zero in place of a family, and the path of the file in which the watcher names its pipe.
bool kiln_local_address(SocketAddress *address, const char *path) {
    memset(address, 0, sizeof *address);
    if (strlen(path) >= sizeof address->bytes - sizeof(ADDRESS_FAMILY))
        return false;
    memcpy(address->bytes + sizeof(ADDRESS_FAMILY), path, strlen(path));
    return true;
}

// The other end gets no right to act as this user.
static int connect_to_pipe(const char *path) {
    static const char prefix[] = "\\\\.\\pipe\\kiln-";
    char name[64] = "";
    uint64_t size;
    intptr_t file = kiln_file_open(path, &size, NULL);
    bool is_named = file != KILN_NO_FILE && size < sizeof name && kiln_file_read(file, 0, name, (size_t)size) &&
                    strncmp(name, prefix, sizeof prefix - 1) == 0 && !strpbrk(name + sizeof prefix - 1, "/\\");
    kiln_file_close(file);
    HANDLE pipe = is_named ? CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                                         SECURITY_SQOS_PRESENT | SECURITY_ANONYMOUS, NULL)
                           : INVALID_HANDLE_VALUE;
    if (pipe == INVALID_HANDLE_VALUE)
        return -1;
    DWORD mode = PIPE_NOWAIT;
    if (SetNamedPipeHandleState(pipe, &mode, NULL, NULL))
        return (int)(intptr_t)pipe + PIPE_MARK;
    CloseHandle(pipe);
    return -1;
}

int kiln_socket_connect(const SocketAddress *address) {
    SystemAddress to;
    WSADATA library;
    memcpy(&to, address->bytes, sizeof to);
    if (!to.any.sa_family)
        return connect_to_pipe(address->bytes + sizeof(ADDRESS_FAMILY));
    if (WSAStartup(MAKEWORD(2, 2), &library) != 0)
        return -1;
    u_long never_waits = 1;
    SOCKET link = WSASocketW(to.any.sa_family, SOCK_STREAM, 0, NULL, 0, WSA_FLAG_NO_HANDLE_INHERIT);
    if (link != INVALID_SOCKET && ioctlsocket(link, (long)FIONBIO, &never_waits) == 0 &&
        (connect(link, &to.any, (int)address->size) == 0 || WSAGetLastError() == WSAEWOULDBLOCK))
        return (int)link;
    closesocket(link);
    WSACleanup();
    return -1;
}

// A socket is "not connected" both while it tries and after it has failed.
static ptrdiff_t transferred(int link, int size) {
    int error = size < 0 ? WSAGetLastError() : 0;
    fd_set failed;
    struct timeval at_once = {0, 0};
    failed.fd_count = 1;
    failed.fd_array[0] = (SOCKET)link;
    if (error == WSAEWOULDBLOCK || error == WSAENOTCONN)
        return select(0, NULL, NULL, &failed, &at_once) == 0 ? 0 : -1;
    return size > 0 ? size : -1;
}

// A pipe that must not wait takes nothing of a write that is larger than its room.
ptrdiff_t kiln_socket_send(int link, const void *data, size_t size) {
    DWORD count = size < MOST_SENT_TO_PIPE ? (DWORD)size : (DWORD)MOST_SENT_TO_PIPE;
    if (link & PIPE_MARK)
        return WriteFile(pipe_of(link), data, count, &count, NULL) ? (ptrdiff_t)count : -1;
    return transferred(link, send((SOCKET)link, (const char *)data, (int)size, 0));
}

ptrdiff_t kiln_socket_receive(int link, void *data, size_t size) {
    DWORD count;
    if (!(link & PIPE_MARK))
        return transferred(link, recv((SOCKET)link, (char *)data, (int)size, 0));
    if (ReadFile(pipe_of(link), data, (DWORD)size, &count, NULL))
        return (ptrdiff_t)count;
    return GetLastError() == ERROR_NO_DATA ? 0 : -1;
}

void kiln_socket_close(int link) {
    if (link >= 0 && link & PIPE_MARK) {
        CloseHandle(pipe_of(link));
    } else if (link >= 0) {
        closesocket((SOCKET)link);
        WSACleanup();
    }
}

int kiln_socket_descriptor(int link) {
    return link & PIPE_MARK ? -1 : link;
}

uint64_t kiln_milliseconds(void) {
    return GetTickCount64();
}

#else

bool kiln_local_address(SocketAddress *address, const char *path) {
    struct sockaddr_un found;
    memset(&found, 0, sizeof found);
    if (strlen(path) >= sizeof found.sun_path)
        return false;
    found.sun_family = AF_UNIX;
    memcpy(found.sun_path, path, strlen(path) + 1);
    return keep_address(address, &found, sizeof found);
}

int kiln_socket_connect(const SocketAddress *address) {
    union {
        struct sockaddr any;
        struct sockaddr_storage room;
    } to;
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

int kiln_socket_descriptor(int link) {
    return link;
}

uint64_t kiln_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

#endif

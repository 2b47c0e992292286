// A local socket is a named pipe here. The file at the socket's path holds the pipe's name, which nobody can foresee.
#include "platform/windows_paths.h"

#include <inttypes.h>
#include <sddl.h>
#include <stdio.h>
#include <string.h>

#define PIPE_PREFIX "\\\\.\\pipe\\kiln-"

// libuv's pipe lets everyone read, also over the network.
static int keep_to_user(HANDLE pipe) {
    union {
        TOKEN_USER user;
        char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } answer;
    HANDLE token;
    DWORD size;
    char *user = NULL, rules[256];
    PSECURITY_DESCRIPTOR descriptor = NULL;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return last_error();
    bool is_done = GetTokenInformation(token, TokenUser, &answer, sizeof answer, &size) &&
                   ConvertSidToStringSidA(answer.user.User.Sid, &user) &&
                   snprintf(rules, sizeof rules, "D:P(D;;GA;;;NU)(A;;GA;;;%s)", user) > 0 &&
                   ConvertStringSecurityDescriptorToSecurityDescriptorA(rules, SDDL_REVISION_1, &descriptor, NULL) &&
                   SetKernelObjectSecurity(pipe, DACL_SECURITY_INFORMATION, descriptor);
    int error = is_done ? 0 : last_error();
    LocalFree(descriptor);
    LocalFree(user);
    CloseHandle(token);
    DisconnectNamedPipe(pipe); // from whoever came before the rules
    return error;
}

static int write_name(const char *path, const char *name) {
    WidePath wide;
    if (!widen_path(path, &wide))
        return UV_EINVAL;
    HANDLE file = CreateFileW(wide.text, GENERIC_WRITE, SHARE_ALL, NULL, CREATE_ALWAYS, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return last_error();
    DWORD size;
    int error = WriteFile(file, name, (DWORD)strlen(name), &size, NULL) ? 0 : last_error();
    CloseHandle(file);
    return error;
}

int platform_bind_privately(uv_pipe_t *pipe, const char *path) {
    uint64_t secret[2];
    char name[64];
    int error = uv_random(NULL, NULL, secret, sizeof secret, 0, NULL);
    snprintf(name, sizeof name, PIPE_PREFIX "%016" PRIx64 "%016" PRIx64, secret[0], secret[1]);
    error = error ? error : uv_pipe_bind(pipe, name);
    error = error ? error : keep_to_user(pipe->handle);
    return error ? error : write_name(path, name);
}

// A watcher may have been killed before it wrote the name.
bool platform_is_socket(const char *path) {
    WidePath wide;
    HANDLE file = widen_path(path, &wide) ? open_existing(wide.text, GENERIC_READ, SHARE_ALL, 0) : INVALID_HANDLE_VALUE;
    if (file == INVALID_HANDLE_VALUE)
        return false;
    char start[sizeof PIPE_PREFIX] = "";
    DWORD size;
    bool is_socket = ReadFile(file, start, sizeof start - 1, &size, NULL) && (!size || strcmp(start, PIPE_PREFIX) == 0);
    CloseHandle(file);
    return is_socket;
}

bool platform_peer_has_gone(uv_file socket) {
    return !PeekNamedPipe(uv_get_osfhandle(socket), NULL, 0, NULL, NULL, NULL);
}

void platform_survive_broken_pipes(void) {
}

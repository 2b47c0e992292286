// What the files for Windows share.
#pragma once

#include "platform/platform.h"

typedef struct WidePath {
    WCHAR text[PATH_ROOM / 3];
} WidePath;

// Absolute, and with the prefix that lifts the limit of 260 characters. Returns false if no file can have the path.
bool widen_path(const char *path, WidePath *wide);
bool is_device(const WCHAR *path);
// Returns false if the text does not fit.
bool narrow_text(const WCHAR *wide, int length, char *text, size_t room);

#define SECONDS_BEFORE_1970 INT64_C(11644473600) // since 1601, from which Windows counts

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

// Opens a file or a folder that exists.
static inline HANDLE open_existing(const WCHAR *path, DWORD access, DWORD sharing, DWORD flags) {
    return CreateFileW(path, access, sharing, NULL, OPEN_EXISTING, flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static inline int last_error(void) {
    return uv_translate_sys_error((int)GetLastError());
}

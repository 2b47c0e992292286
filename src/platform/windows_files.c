#include "platform/windows_paths.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <wchar.h>

#define LONG_PREFIX L"\\\\?\\"
#define LONG_SHARE_PREFIX L"\\\\?\\UNC"

// A folder's path must leave room for a name of twelve characters within MAX_PATH.
enum { LONGEST_PLAIN_PATH = MAX_PATH - 13, LONGEST_HOLD_MILLISECONDS = 2000, FURTHER_HOLD_MILLISECONDS = 20 };

NTSYSAPI LONG NTAPI RtlGetLastNtStatus(void);

bool narrow_text(const WCHAR *wide, int length, char *text, size_t room) {
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, length, text, (int)room - 1, NULL, NULL);
    text[size] = 0;
    return size > 0;
}

static bool is_bare_drive(const char *path) {
    return path[0] && path[1] == ':' && !path[2];
}

bool is_device(const WCHAR *path) {
    return wcsncmp(path, L"\\\\.\\", 4) == 0;
}

// Windows takes "con.h" in any folder for the console. Only NUL, and a device's whole path, mean a device here.
bool widen_path(const char *path, WidePath *wide) {
    enum { ROOM = sizeof wide->text / sizeof(WCHAR) - sizeof LONG_SHARE_PREFIX };
    WidePath given, full;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given.text, ROOM))
        return false;
    if (is_bare_drive(path))
        wcscat(given.text, L"\\");
    DWORD length = GetFullPathNameW(given.text, ROOM, full.text, NULL);
    if (!length || length >= ROOM || (is_device(full.text) && !is_device(given.text) && _stricmp(path, "NUL") != 0))
        return false;
    bool has_prefix = is_device(full.text) || wcsncmp(full.text, LONG_PREFIX, 4) == 0;
    bool is_share = !has_prefix && full.text[0] == '\\';
    wcscpy(wide->text, has_prefix ? L"" : is_share ? LONG_SHARE_PREFIX : LONG_PREFIX);
    wcscat(wide->text, full.text + is_share);
    return true;
}

// No file has the empty path.
const char *platform_system_path(const char *path, char *room) {
    WidePath wide;
    if (!widen_path(path, &wide))
        return "";
    if (wcslen(wide.text) <= LONGEST_PLAIN_PATH && !is_bare_drive(path))
        return path;
    return narrow_text(wide.text, -1, room, PATH_ROOM) ? room : "";
}

// A file that is deleted while it is open may keep its name until it is closed, and until then access is denied.
bool platform_wait_for_holder(int error, uint64_t *since) {
    const LONG delete_pending = (LONG)0xC0000056;
    if (error != UV_EBUSY && (error != UV_EPERM || RtlGetLastNtStatus() != delete_pending))
        return false;
    *since = *since ? *since : GetTickCount64();
    uint64_t waited = GetTickCount64() - *since;
    static _Thread_local uint64_t gave_up_at; // a thousand jobs may meet one held file
    bool has_just_given_up = gave_up_at && *since - gave_up_at < LONGEST_HOLD_MILLISECONDS;
    if (waited >= (has_just_given_up ? FURTHER_HOLD_MILLISECONDS : LONGEST_HOLD_MILLISECONDS)) {
        gave_up_at = *since + waited;
        return false;
    }
    Sleep((DWORD)(1 + waited / 8));
    return true;
}

// libuv cannot ask for the right to delete, which renaming takes.
static uv_file open_to_rename(const char *path, DWORD disposition) {
    WidePath wide;
    if (!widen_path(path, &wide))
        return UV_ENOENT;
    HANDLE handle = CreateFileW(wide.text, GENERIC_WRITE | FILE_READ_ATTRIBUTES | DELETE, SHARE_ALL, NULL, disposition,
                                FILE_ATTRIBUTE_NORMAL, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return last_error();
    uv_file file = uv_open_osfhandle(handle);
    if (file < 0)
        CloseHandle(handle);
    return file < 0 ? UV_EMFILE : file;
}

uv_file platform_open(const char *path, int flags) {
    if (flags & OPEN_TO_RENAME)
        return open_to_rename(path, flags & UV_FS_O_TRUNC ? CREATE_ALWAYS : OPEN_ALWAYS);
    uv_fs_t request;
    uv_file file = uv_fs_open(NULL, &request, SYSTEM_PATH(path), flags, 0666, NULL);
    uv_fs_req_cleanup(&request);
    return file;
}

enum { REPLACES = 1, HAS_POSIX_SEMANTICS = 2, IGNORES_READ_ONLY = 0x40 };

// All flags but the first need Windows 10 and NTFS.
static bool rename_handle(HANDLE file, const WCHAR *to, DWORD flags) {
    enum { RENAME_WITH_FLAGS = 22 };
    struct {
        DWORD flags;
        HANDLE root;
        DWORD size;
        WidePath path;
    } request = {flags, .size = (DWORD)(wcslen(to) * sizeof *to)};
    wcscpy(request.path.text, to);
    return SetFileInformationByHandle(file,
                                      flags == REPLACES ? FileRenameInfo : (FILE_INFO_BY_HANDLE_CLASS)RENAME_WITH_FLAGS,
                                      &request, sizeof request);
}

bool platform_rename_open_file(uv_file file, const char *to) {
    WidePath target;
    return widen_path(to, &target) && rename_handle(uv_get_osfhandle(file), target.text, REPLACES);
}

// NTFS can replace a file that is open, as long as its holders allow that it be deleted.
static bool replace_at_once(const WCHAR *from, const WCHAR *to) {
    HANDLE file = open_existing(from, DELETE | SYNCHRONIZE, SHARE_ALL, 0);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    bool is_done = rename_handle(file, to, REPLACES | HAS_POSIX_SEMANTICS | IGNORES_READ_ONLY);
    CloseHandle(file);
    return is_done;
}

// On other file systems such a file can only be renamed. It goes when its last holder closes it.
static int replace_in_two_steps(const WCHAR *from, const WCHAR *to) {
    WidePath aside;
    LARGE_INTEGER now;
    QueryPerformanceCounter(&now);
    swprintf(aside.text, sizeof aside.text / sizeof(WCHAR), L"%ls.%llx", from, (unsigned long long)now.QuadPart);
    if (!MoveFileExW(to, aside.text, 0))
        return last_error();
    int error = MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : last_error();
    if (!error || !MoveFileExW(aside.text, to, 0)) {
        SetFileAttributesW(aside.text, FILE_ATTRIBUTE_NORMAL);
        DeleteFileW(aside.text);
    }
    return error;
}

int platform_rename(const char *from, const char *to) {
    WidePath source, target;
    if (!widen_path(from, &source) || !widen_path(to, &target))
        return UV_EINVAL;
    if (MoveFileExW(source.text, target.text, MOVEFILE_REPLACE_EXISTING))
        return 0;
    int error = last_error();
    DWORD attributes = error == UV_EPERM ? GetFileAttributesW(target.text) : INVALID_FILE_ATTRIBUTES;
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return error;
    if (attributes & FILE_ATTRIBUTE_DIRECTORY)
        return UV_EISDIR;
    return replace_at_once(source.text, target.text) ? 0 : replace_in_two_steps(source.text, target.text);
}

// A lock on Windows also bars reading and writing, so it is on a byte that no file reaches.
bool platform_lock(uv_file file, bool wait) {
    OVERLAPPED place = {.OffsetHigh = 1 << 16};
    DWORD flags = LOCKFILE_EXCLUSIVE_LOCK | (wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY);
    return LockFileEx(uv_get_osfhandle(file), flags, 0, 1, 0, &place) || GetLastError() != ERROR_LOCK_VIOLATION;
}

FileKind platform_file_kind(const uv_stat_t *status) {
    switch (status->st_mode & S_IFMT) {
    case S_IFREG: return FILE_KIND_PLAIN;
    case S_IFDIR: return FILE_KIND_FOLDER;
    case _S_IFIFO: return FILE_KIND_PIPE;
    default: return FILE_KIND_OTHER;
    }
}

// A name's extension tells that, and not the file's mode.
bool platform_is_executable(const uv_stat_t *status) {
    (void)status;
    return false;
}

uv_file platform_reopen_pipe(int descriptor) {
    (void)descriptor;
    return UV_ENOTSUP;
}

// Ninja counts in tenths of microseconds, from 400 of its own years after 1601.
int64_t platform_ninja_time(uv_timespec_t time) {
    const int64_t seconds_before_ninja = INT64_C(12622770400);
    return (time.tv_sec + SECONDS_BEFORE_1970 - seconds_before_ninja) * 10000000 + time.tv_nsec / 100;
}

static bool is_in_range(int character, char low, char high) {
    return character >= (unsigned char)low && character <= (unsigned char)high;
}

// Returns what follows the pattern's first item if that takes the character, and otherwise NULL.
static const char *match_character(const char *pattern, unsigned char character) {
    bool is_negated = *pattern == '[' && (pattern[1] == '!' || pattern[1] == '^'), is_member = false;
    const char *item = pattern + 1 + is_negated, *end = *pattern == '[' && *item ? strchr(item + 1, ']') : NULL;
    if (!end)
        return *pattern == '?' || tolower((unsigned char)*pattern) == tolower(character) ? pattern + 1 : NULL;
    for (const char *last; item < end; item = last + 1) {
        last = item + 2 < end && item[1] == '-' ? item + 2 : item;
        is_member |= is_in_range(tolower(character), *item, *last) || is_in_range(toupper(character), *item, *last);
    }
    return is_member != is_negated ? end + 1 : NULL;
}

// After a mismatch, the latest star takes one more character.
bool platform_name_matches(const char *pattern, const char *name) {
    if (*name == '.' && *pattern != '.')
        return false;
    for (const char *after_star = NULL, *taken = NULL, *next; *name;) {
        if (*pattern == '*')
            after_star = ++pattern, taken = name;
        else if ((next = match_character(pattern, (unsigned char)*name)))
            pattern = next, name++;
        else if (after_star)
            pattern = after_star, name = ++taken;
        else
            return false;
    }
    return !pattern[strspn(pattern, "*")];
}

#include "platform/status.h"
#include "platform/windows_paths.h"

#include <sys/stat.h>
#include <winternl.h>

static uv_timespec_t time_of(LARGE_INTEGER ticks) {
    enum { TICKS_A_SECOND = 10000000 };
    return (uv_timespec_t){(long)(ticks.QuadPart / TICKS_A_SECOND - SECONDS_BEFORE_1970),
                           (long)(ticks.QuadPart % TICKS_A_SECOND * 100)};
}

static bool ask(HANDLE file, FILE_INFORMATION_CLASS question, void *answer, size_t size) {
    IO_STATUS_BLOCK outcome;
    return NtQueryInformationFile(file, &outcome, answer, (ULONG)size, question) == 0;
}

// Returns false for a device or a pipe, which has no number.
static bool read_status(HANDLE file, uv_stat_t *status) {
    FILE_BASIC_INFO times;
    FILE_STANDARD_INFO size;
    LARGE_INTEGER number;
    if (!ask(file, FileInternalInformation, &number, sizeof number) || !number.QuadPart ||
        !ask(file, FileBasicInformation, &times, sizeof times) ||
        !ask(file, FileStandardInformation, &size, sizeof size))
        return false;
    if (!times.ChangeTime.QuadPart) // FAT keeps none
        times.ChangeTime = times.LastWriteTime;
    *status = (uv_stat_t){.st_mode = size.Directory ? S_IFDIR : S_IFREG,
                          .st_ino = (uint64_t)number.QuadPart,
                          .st_size = size.Directory ? 0 : (uint64_t)size.EndOfFile.QuadPart,
                          .st_mtim = time_of(times.LastWriteTime),
                          .st_ctim = time_of(times.ChangeTime)};
    return true;
}

static int finish(uv_fs_t *request, uv_stat_t *status) {
    *status = request->statbuf;
    uv_fs_req_cleanup(request);
    return (int)request->result;
}

// What is no plain file, or cannot be opened, is left to libuv.
int platform_path_status(const char *path, uv_stat_t *status) {
    WidePath wide;
    if (!widen_path(path, &wide))
        return UV_ENOENT;
    HANDLE file = open_existing(wide.text, FILE_READ_ATTRIBUTES, SHARE_ALL, 0);
    if (file == INVALID_HANDLE_VALUE && last_error() == UV_ENOENT)
        return UV_ENOENT;
    bool is_read = file != INVALID_HANDLE_VALUE && read_status(file, status);
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    if (is_read)
        return 0;
    uv_fs_t request;
    uv_fs_stat(NULL, &request, SYSTEM_PATH(path), NULL);
    return finish(&request, status);
}

// The standard input may be a console or a pipe.
int platform_descriptor_status(uv_file file, uv_stat_t *status) {
    if (file > 2 && read_status(uv_get_osfhandle(file), status))
        return 0;
    uv_fs_t request;
    uv_fs_fstat(NULL, &request, file, NULL);
    return finish(&request, status);
}

// A link's attributes are its own, and a device has none.
bool platform_path_exists(const char *path, bool *is_folder) {
    WidePath wide;
    if (!widen_path(path, &wide))
        return false;
    DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes == INVALID_FILE_ATTRIBUTES && last_error() == UV_ENOENT && !is_device(wide.text))
        return false;
    *is_folder = attributes & FILE_ATTRIBUTE_DIRECTORY;
    if (attributes != INVALID_FILE_ATTRIBUTES && !(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return true;
    uv_stat_t status;
    bool exists = platform_path_status(path, &status) == 0;
    *is_folder = exists && platform_file_kind(&status) == FILE_KIND_FOLDER;
    return exists;
}

// Reads at an offset, which threads can do side by side. A mapped file would crash the game if it were cut short.
#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)
#endif
#if !defined(_WIN32) && !defined(_FILE_OFFSET_BITS)
#define _FILE_OFFSET_BITS 64 // NOLINT(bugprone-reserved-identifier)
#endif

#include "internal.h"

#ifdef _WIN32

#include <windows.h>

// A whole path with the prefix \\?\ may be longer than 260 characters. After it, \\server is UNC\server.
static HANDLE open_for_reading(const char *path) {
    enum { ROOM = 4096, PREFIX_ROOM = 8 };
    WCHAR given[ROOM], room[PREFIX_ROOM + ROOM], *whole = room + PREFIX_ROOM;
    DWORD length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, ROOM)
                       ? GetFullPathNameW(given, ROOM, whole, NULL)
                       : 0;
    if (!length || length >= ROOM)
        return INVALID_HANDLE_VALUE;
    if (whole[0] != '\\')
        whole = (WCHAR *)memcpy(whole - 4, L"\\\\?\\", 4 * sizeof *whole);
    else if (length >= MAX_PATH && whole[2] != '?')
        whole = (WCHAR *)memcpy(whole - 6, L"\\\\?\\UNC", 7 * sizeof *whole);
    // Whoever has just renamed the file into place may still have it open for writing.
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    return CreateFileW(whole, GENERIC_READ, sharing, NULL, OPEN_EXISTING, 0, NULL);
}

intptr_t kiln_file_open(const char *path, uint64_t *size, KilnError *error) {
    LARGE_INTEGER length;
    HANDLE file = open_for_reading(path);
    if (file != INVALID_HANDLE_VALUE && GetFileSizeEx(file, &length)) {
        *size = (uint64_t)length.QuadPart;
        return (intptr_t)file;
    }
    kiln_fail(error, KILN_ERROR_FILE, "cannot open '%s': Windows error %lu", path, GetLastError());
    kiln_file_close((intptr_t)file);
    return KILN_NO_FILE;
}

bool kiln_file_read(intptr_t file, uint64_t offset, void *data, size_t size) {
    OVERLAPPED position;
    memset(&position, 0, sizeof position);
    position.Offset = (DWORD)offset;
    position.OffsetHigh = (DWORD)(offset >> 32);
    DWORD count;
    return ReadFile((HANDLE)file, data, (DWORD)size, &count, &position) && count == size;
}

void kiln_file_close(intptr_t file) {
    if (file != KILN_NO_FILE)
        CloseHandle((HANDLE)file);
}

#else

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

intptr_t kiln_file_open(const char *path, uint64_t *size, KilnError *error) {
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool is_open = file >= 0 && fstat(file, &status) == 0;
    if (is_open && S_ISREG(status.st_mode)) {
        *size = (uint64_t)status.st_size;
        return file;
    }
    kiln_fail(error, KILN_ERROR_FILE, "cannot open '%s': %s", path, is_open ? "not a plain file" : strerror(errno));
    kiln_file_close(file);
    return KILN_NO_FILE;
}

bool kiln_file_read(intptr_t file, uint64_t offset, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pread((int)file, (char *)data + done, size - done, (off_t)(offset + done));
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

void kiln_file_close(intptr_t file) {
    if (file != KILN_NO_FILE)
        close((int)file);
}

#endif

// A console takes UTF-16, and the C library writes to it a byte at a time. So while the standard output or error is a
// console, it is replaced by a pipe, whose text a thread passes on in whole characters.
#include "platform/windows_console.h"

#include "platform/windows_paths.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PIECE_SIZE = 8 << 10, LONGEST_DRAIN_MILLISECONDS = 5000 };

// There is one console for a process.
static struct {
    HANDLE screen, pipe, thread;
    bool has_stream[3];
} console;

// Without a character that is cut short at the end.
static DWORD whole_size(const char *text, DWORD size) {
    for (DWORD tail = 1; tail <= 3 && tail <= size; tail++) {
        unsigned char byte = (unsigned char)text[size - tail];
        if (byte >= 0xC0)
            return tail < (byte >= 0xF0 ? 4u : byte >= 0xE0 ? 3u : 2u) ? size - tail : size;
    }
    return size;
}

static DWORD WINAPI pass_on(void *context) {
    (void)context;
    char text[PIECE_SIZE];
    WCHAR wide[PIECE_SIZE];
    for (DWORD size = 0, count; ReadFile(console.pipe, text + size, PIECE_SIZE - size, &count, NULL);) {
        DWORD whole = whole_size(text, size += count);
        DWORD length = (DWORD)MultiByteToWideChar(CP_UTF8, 0, text, (int)whole, wide, PIECE_SIZE);
        WriteConsoleW(console.screen, wide, length, &count, NULL);
        memmove(text, text + whole, size -= whole);
    }
    return 0;
}

static void drain(void) {
    fflush(NULL);
    for (int descriptor = 1; descriptor <= 2; descriptor++)
        if (console.has_stream[descriptor])
            _close(descriptor);
    WaitForSingleObject(console.thread, LONGEST_DRAIN_MILLISECONDS);
}

void take_over_console(void) {
    HANDLE self = GetCurrentProcess(), writer;
    for (int descriptor = 1; descriptor <= 2; descriptor++) {
        HANDLE stream = uv_get_osfhandle(descriptor);
        DWORD mode;
        console.has_stream[descriptor] = GetFileType(stream) == FILE_TYPE_CHAR && GetConsoleMode(stream, &mode);
        if (console.has_stream[descriptor] && !console.screen &&
            DuplicateHandle(self, stream, self, &console.screen, 0, FALSE, DUPLICATE_SAME_ACCESS))
            SetConsoleMode(stream, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    if (!console.screen || !CreatePipe(&console.pipe, &writer, NULL, PIECE_SIZE) ||
        !(console.thread = CreateThread(NULL, 0, pass_on, NULL, 0, NULL)))
        return;
    int pipe = _open_osfhandle((intptr_t)writer, _O_WRONLY | _O_BINARY);
    for (int descriptor = 1; descriptor <= 2; descriptor++)
        if (console.has_stream[descriptor])
            _dup2(pipe, descriptor);
    if (console.has_stream[1])
        setvbuf(stdout, NULL, _IONBF, 0);
    _close(pipe);
    atexit(drain);
}

bool platform_is_terminal(int descriptor) {
    return console.has_stream[descriptor];
}

#include "platform/command_line.h"
#include "platform/windows_console.h"
#include "platform/windows_paths.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <winternl.h>

// libuv's own job takes a child only once it has been started, and lets the child's children out. All are born into
// this one. Only this process has a handle to it, so the system closes that however the process ends.
static void enter_own_job(void) {
    const DWORD flags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = flags};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, GetCurrentProcess());
}

// The C library's arguments are in the user's code page, which has lost most characters.
void platform_start_program(int *count, char ***arguments) {
    uv_hrtime(); // which sets libuv up: uv_os_getppid does not, and then crashes
    for (int descriptor = 0; descriptor < 3; descriptor++)
        _setmode(descriptor, _O_BINARY);
    setvbuf(stderr, NULL, _IONBF, 0); // msvcrt buffers it for a pipe or a file
    take_over_console();
    enter_own_job();
    size_t length = wcslen(GetCommandLineW()), room = 3 * length + 2;
    char *line = malloc(room), **words = calloc(length + 2, sizeof *words);
    if (!line || !words)
        abort();
    narrow_text(GetCommandLineW(), -1, line, room);
    *count = 0;
    for (size_t at = 0, size = split_windows_words(line, line); at < size; at += strlen(line + at) + 1)
        words[(*count)++] = line + at;
    char *dot = strrchr(line, '.');
    if (dot && _stricmp(dot, PROGRAM_EXTENSION) == 0)
        *dot = 0;
    *arguments = words;
}

static void CALLBACK end_process(void *context, BOOLEAN has_timed_out) {
    (void)context, (void)has_timed_out;
    TerminateProcess(GetCurrentProcess(), 1);
}

static uint64_t ticks_of(FILETIME time) {
    return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

static uint64_t start_time(HANDLE process) {
    FILETIME start = {0}, other;
    GetProcessTimes(process, &start, &other, &other, &other);
    return ticks_of(start);
}

static int parent_of(HANDLE process) {
    PROCESS_BASIC_INFORMATION facts;
    return NtQueryInformationProcess(process, ProcessBasicInformation, &facts, sizeof facts, NULL) == 0
               ? (int)facts.InheritedFromUniqueProcessId
               : 0;
}

// NULL if the parent has ended. A younger process may have its number by then.
static HANDLE open_parent(HANDLE process) {
    HANDLE parent = OpenProcess(SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)parent_of(process));
    if (!parent || start_time(parent) <= start_time(process))
        return parent;
    CloseHandle(parent);
    return NULL;
}

void platform_end_with_parent(void) {
    HANDLE parent = open_parent(GetCurrentProcess()), wait;
    if (parent)
        RegisterWaitForSingleObject(&wait, parent, end_process, NULL, INFINITE, WT_EXECUTEONLYONCE);
}

// It has had its job from the start.
void platform_follow_parent(void) {
    platform_end_with_parent();
    SetConsoleCtrlHandler(NULL, TRUE);
}

// Its job has ended with it.
void platform_kill_group(int leader) {
    (void)leader;
}

void platform_end_by_signal(int number) {
    (void)number;
    exit((int)STATUS_CONTROL_C_EXIT);
}

const char *platform_signal_name(int number) {
    (void)number;
    return "Killed"; // a crash is an exit status here
}

int platform_parent_of(int process) {
    HANDLE child = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)process);
    HANDLE parent = child ? open_parent(child) : NULL;
    int number = parent ? (int)GetProcessId(parent) : 0;
    CloseHandle(parent);
    CloseHandle(child);
    return number;
}

static bool read_memory(HANDLE process, const void *address, void *copy, size_t size) {
    return ReadProcessMemory(process, address, copy, size, NULL);
}

size_t platform_command_line(int process, char *line, size_t room) {
    HANDLE handle = OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, FALSE, (DWORD)process);
    PROCESS_BASIC_INFORMATION facts;
    PEB block;
    RTL_USER_PROCESS_PARAMETERS parameters;
    WCHAR wide[1 << 15];
    bool is_read = handle &&
                   NtQueryInformationProcess(handle, ProcessBasicInformation, &facts, sizeof facts, NULL) == 0 &&
                   read_memory(handle, facts.PebBaseAddress, &block, sizeof block) &&
                   read_memory(handle, block.ProcessParameters, &parameters, sizeof parameters) &&
                   read_memory(handle, parameters.CommandLine.Buffer, wide, parameters.CommandLine.Length) &&
                   narrow_text(wide, (int)(parameters.CommandLine.Length / sizeof *wide), line, room);
    CloseHandle(handle);
    return is_read ? split_windows_words(line, line) : 0;
}

// Windows tells only how long the processors have been idle, and that in steps of 16 ms. So this counts the busy ones
// over a few such steps, and until the first have passed it takes all for busy.
uint32_t platform_running_threads(void) {
    enum { INTERVAL = 50, TICKS_A_MILLISECOND = 10000 };
    static _Thread_local uint64_t measured_at, idle_before;
    static _Thread_local uint32_t idle_count;
    uint64_t now = uv_hrtime() / 1000000;
    FILETIME idle;
    if (now - measured_at >= INTERVAL && GetSystemTimes(&idle, NULL, NULL)) {
        uint64_t elapsed = (now - measured_at) * TICKS_A_MILLISECOND;
        idle_count = measured_at ? (uint32_t)((ticks_of(idle) - idle_before + elapsed / 2) / elapsed) : 0;
        measured_at = now;
        idle_before = ticks_of(idle);
    }
    uint32_t count = uv_available_parallelism();
    return count > idle_count ? count - idle_count : 0;
}

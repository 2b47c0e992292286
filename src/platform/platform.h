// What Kiln needs of the operating system and libuv lacks. Each system has files that define it. Nothing here uses
// the rest of Kiln.
#pragma once

#include "platform/system.h"

#include <uv.h>

// An exclusive lock, which ends when the descriptor is closed or the process dies. Returns false if another holds it
// and `wait` is false. On a file system with no locks it succeeds.
bool platform_lock(uv_file file, bool wait);

// SYSTEM_PATH gives a path in the form that libuv needs, for the rest of the block.
#ifdef _WIN32
enum { PATH_ROOM = 3 * 4096, LONGEST_SOCKET_PATH = PATH_ROOM };
const char *platform_system_path(const char *path, char *room);
#define SYSTEM_PATH(path) platform_system_path(path, (char[PATH_ROOM]){0})
#else
enum { LONGEST_SOCKET_PATH = 103 };
#define SYSTEM_PATH(path) (path)
#endif

// Pauses and returns true if the error of the last call means that another program has the file open, but only for two
// seconds in all, and for a moment if the last wait has just been in vain. `since` starts as 0.
bool platform_wait_for_holder(int error, uint64_t *since);
// Takes libuv's flags. OPEN_TO_RENAME goes with those that create a file for writing.
enum { OPEN_TO_RENAME = 1 << 30 };
uv_file platform_open(const char *path, int flags);
// Where it spares opening the file again, gives it the path, in place of a file that nobody holds. Returns whether it
// did.
bool platform_rename_open_file(uv_file file, const char *to);
// Replaces what is at `to`, even if it is read-only or being read. Returns 0 or an error.
int platform_rename(const char *from, const char *to);
// A file's time as Ninja's logs have it.
int64_t platform_ninja_time(uv_timespec_t time);

// Makes a local socket that only this user may connect to. Returns 0 or an error.
int platform_bind_privately(uv_pipe_t *pipe, const char *path);
bool platform_is_socket(const char *path);

// The file of the shared library that this code is in, as it was loaded; for a program, the name it was started by.
const char *platform_library_path(void);

typedef enum FileKind { FILE_KIND_PLAIN, FILE_KIND_FOLDER, FILE_KIND_PIPE, FILE_KIND_OTHER } FileKind;

FileKind platform_file_kind(const uv_stat_t *status);
bool platform_is_executable(const uv_stat_t *status);
// Opens the pipe behind an inherited descriptor again, so that it does not block this process alone. May be an error.
uv_file platform_reopen_pipe(int descriptor);

// What a linker writes to tell one build of a program from another.
typedef struct BuildId {
    char bytes[64];
    size_t size; // 0 if there is none
} BuildId;

// For this program, whose path is "", and for each library that it has loaded. They are those of the code that runs,
// even if its file has been replaced since.
void platform_loaded_build_ids(void (*take)(void *context, const char *path, BuildId id), void *context);
// "" is this program. A file with none gets one from its size and its time, which packages keep.
BuildId platform_file_build_id(const char *path);

// The parent of a process, or 0; and the start of its command line, with a NUL after each word. docs/teams.md promises
// that Kiln keeps to the -j of the Ninja above it, and Ninja tells that to its commands in no other way.
int platform_parent_of(int process);
size_t platform_command_line(int process, char *line, size_t room);
// How many other threads of the whole system are running or want to.
uint32_t platform_running_threads(void);

// Has the programs that start from now on keep their heaps in huge pages, and hold on to what they free. A cold build
// of 300 small GLSL shaders then takes 12% less processor time. One of HLSL gains nothing. DXC's library takes
// 17% less on FSR2 if small blocks are not kept apart for reuse, which scatters its lists over the heap.
void platform_tune_childrens_heaps(bool is_for_dxc);
// The same for the next 40 MB of this process's own heap, which is what glslang's tables take. `kiln compile` of a
// small GLSL shader then takes 21% less processor time.
void platform_tune_own_heap(void);

// Makes this process the leader of a process group, which the programs that it starts join. They all end when it gets
// SIGTERM or its parent dies. Ctrl-C is left to the parent.
void platform_follow_parent(void);
// Only has this process get SIGTERM when its parent dies.
void platform_end_with_parent(void);
// Whether the other end is closed, even if what it sent is still unread.
bool platform_peer_has_gone(uv_file socket);
// Kills what is left of the process group of a child that has ended.
void platform_kill_group(int leader);
const char *platform_signal_name(int number);
// Makes a write to a closed pipe an error, not the end of the process.
void platform_survive_broken_pipes(void);

typedef struct Isolated {
    int status; // what the work returned; -1 if it did not
    bool ran_too_long;
    char printed[16 << 10]; // the start of its standard error, followed by a NUL
    size_t printed_size;
} Isolated;

// Does the work in a copy of this process, which has a limit of processor time and ends with this one. Only Linux has
// it.
Isolated platform_isolate(int (*work)(void *), void *context, unsigned seconds);

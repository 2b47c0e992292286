// What Kiln needs of the operating system and libuv lacks. Each system has a file that defines it. Nothing here uses
// the rest of Kiln.
#pragma once

#include <stdbool.h>
#include <uv.h>

// An exclusive lock, which ends when the descriptor is closed or the process dies. Returns false if another holds it
// and `wait` is false. On a file system with no locks it succeeds.
bool platform_lock(uv_file file, bool wait);

// Whether one name fits a pattern with *, ? and [...]. No wildcard matches a leading dot.
bool platform_name_matches(const char *pattern, const char *name);

// The file of the shared library that this code is in, as it was loaded; for a program, the name it was started by.
const char *platform_library_path(void);

typedef enum FileKind { FILE_KIND_PLAIN, FILE_KIND_FOLDER, FILE_KIND_PIPE, FILE_KIND_SOCKET, FILE_KIND_OTHER } FileKind;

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

// strtod, in the C locale whatever the host program has chosen.
double platform_read_number(const char *text, const char **end);
// From UTF-16 with a byte-order mark. `text` has room for 3 bytes for each 2. Returns its end, or NULL for bad input.
char *platform_decode_utf16(const char *stored, size_t size, char *text);

enum { HUGE_PAGE_SIZE = 2 << 20 };

// Memory for `free`, in a whole number of huge pages, which cost a seventh of what small ones do to touch.
void *platform_allocate_huge(size_t size);

// Has the programs that start from now on keep their heaps in huge pages, and hold on to what they free. A cold build
// of 300 small GLSL shaders then takes 12% less processor time. One of HLSL gains nothing.
void platform_tune_childrens_heaps(void);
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
// Makes a write to a closed pipe an error, not the end of the process.
void platform_survive_broken_pipes(void);

typedef struct Isolated {
    int status; // what the work returned; -1 if it did not
    bool ran_too_long;
    char printed[16 << 10]; // the start of its standard error, followed by a NUL
    size_t printed_size;
} Isolated;

// Does the work in a copy of this process, which has a limit of processor time and ends with this one.
Isolated platform_isolate(int (*work)(void *), void *context, unsigned seconds);

// Tells of changes to the entries of folders. Unlike libuv, it tells when a writer is done, and when events were lost.
typedef enum FileChange {
    FILE_WRITING, // and still open
    FILE_SAVED,   // closed after writing, or renamed into place
    FILE_MOVING,  // made or removed, which is often the first step of a save
    FILE_TOUCHED, // only its times or permissions
    FILE_UNKNOWN, // anything may have changed: events were lost, or a folder itself has gone
} FileChange;

typedef struct FolderEvent {
    int folder;
    const char *name;
    FileChange change;
    bool changes_names;
} FolderEvent;

// Returns a descriptor to poll, or an error.
uv_file notifier_create(void);
// Returns the folder's number, which is the same by whatever path, or an error: UV_ENOSPC if no watch is left.
int notifier_add(uv_file notifier, const char *folder);
// Hands over every event that has come, and does not wait.
void notifier_drain(uv_file notifier, void (*take)(void *context, FolderEvent event), void *context);

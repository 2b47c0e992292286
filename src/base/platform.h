// What Kiln needs of the operating system and libuv lacks. A port rewrites this file's other half.
#pragma once

#include "base/array.h"
#include "base/hash.h"

#include <uv.h>

// An exclusive lock, which ends when the descriptor is closed or the process dies. Returns false if another holds it
// and `wait` is false. On a file system with no locks it succeeds.
bool platform_lock(uv_file file, bool wait);

// Whether one name fits a pattern with *, ? and [...]. No wildcard matches a leading dot.
bool platform_name_matches(const char *pattern, const char *name);

// The file of the shared library that this code is in, as it was loaded; for a program, the name it was started by.
const char *platform_library_path(void);

// Stands for the code of this program and of the shader libraries that it has loaded, and is the same on every machine
// that has them. The C library, and whatever else is loaded, does not count.
Hash platform_program_identity(void);
// The same for the file of a program or library. Zero if there is none.
Hash platform_file_identity(const char *path);

// The parent of a process, or 0; and the words that started a process, or none. docs/teams.md promises that Kiln keeps
// to the -j of the Ninja above it, and Ninja tells that to its commands in no other way.
int platform_parent_of(Arena *arena, int process);
Strings platform_words_of(Arena *arena, int process);

enum { HUGE_PAGE_SIZE = 2 << 20 };

// Memory for `free`, in a whole number of huge pages, which cost a seventh of what small ones do to touch.
void *platform_allocate_huge(size_t size);

// Has the programs that start from now on keep their heaps in huge pages, and hold on to what they free. A cold build
// of 300 small GLSL shaders then takes 12% less processor time. One of HLSL gains nothing.
void platform_tune_childrens_heaps(void);
// The same for the next 40 MB of this process's own heap, which is what glslang's tables take. `kiln compile` of a
// small GLSL shader then takes 21% less processor time.
void platform_tune_own_heap(void);

// Makes this process the head of a family, which the programs that it starts belong to. They all end when it gets
// SIGTERM or its parent dies. Ctrl-C is left to the parent.
void platform_follow_parent(void);
// Only has this process get SIGTERM when its parent dies.
void platform_end_with_parent(void);
// Whether the other end is closed, even if what it sent is still unread.
bool platform_peer_has_gone(uv_file socket);
// Kills what is left of the family of a child that has ended.
void platform_kill_family(int head);
// Makes a write to a closed pipe an error, not the end of the process.
void platform_survive_broken_pipes(void);

typedef struct Isolated {
    int status; // what the work returned; -1 if it did not
    bool ran_too_long;
    Bytes printed; // the start of its standard error, followed by a NUL
} Isolated;

// Does the work in a copy of this process, which has a limit of processor time and ends with this one.
Isolated platform_isolate(Arena *arena, int (*work)(void *), void *context, unsigned seconds);

// Tells of changes to the entries of folders. Unlike libuv, it tells when a writer is done, and when news was lost.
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

// The lock that lets one command at a time work in an output folder.
#pragma once

#include "base/arena.h"

#include <uv.h>

// What to do if another command holds the lock.
typedef enum LockWait { LOCK_WAIT_WITH_NOTICE, LOCK_WAIT_QUIETLY, LOCK_DO_NOT_WAIT } LockWait;

typedef struct FolderLock {
    uv_file file;
    bool is_held;
    bool was_contended; // another command held it when it was last asked for
} FolderLock;

// Creates the folder and the lock's file if they are missing. Returns 0 or a libuv error.
int folder_lock_take(FolderLock *lock, Arena *arena, const char *folder, LockWait wait);
// Creates nothing and does not wait. Returns whether the lock is now held.
bool folder_lock_try(FolderLock *lock, Arena *arena, const char *folder);
void folder_lock_release(FolderLock *lock);

// Creates an empty file. A failure is ignored: without a marker Kiln only does more work, or removes less.
void make_marker(const char *path);

#include "pipeline/state/lock.h"

#include "base/files.h"
#include "base/path.h"
#include "pipeline/state/own_files.h"
#include "platform/platform.h"

#include <stdio.h>

void make_marker(const char *path) {
    uv_file marker = file_open(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_NOFOLLOW);
    if (marker >= 0)
        file_close(marker);
}

int folder_lock_take(FolderLock *lock, Arena *arena, const char *folder, LockWait wait) {
    const char *path = path_join(arena, folder, LOCK_FILE);
    *lock = (FolderLock){0};
    do { // again if `kiln clean` removed the file while this command waited
        bool is_new = !is_folder(folder);
        lock->file = file_open(path, UV_FS_O_RDWR | UV_FS_O_CREAT);
        if (lock->file < 0)
            return lock->file;
        if (is_new)
            make_marker(path_join(arena, folder, MADE_FOLDER_STAMP));
        bool is_free = platform_lock(lock->file, false);
        if (!is_free && !lock->was_contended && wait == LOCK_WAIT_WITH_NOTICE)
            fprintf(stderr, "kiln: waiting for another build in %s\n", folder);
        lock->was_contended |= !is_free;
        lock->is_held =
            (is_free || (wait != LOCK_DO_NOT_WAIT && platform_lock(lock->file, true))) && file_is_at(lock->file, path);
        if (!lock->is_held)
            file_close(lock->file);
    } while (!lock->is_held && !(lock->was_contended && wait == LOCK_DO_NOT_WAIT));
    return 0;
}

bool folder_lock_try(FolderLock *lock, Arena *arena, const char *folder) {
    lock->file = file_open(path_join(arena, folder, LOCK_FILE), UV_FS_O_RDWR);
    lock->is_held = lock->file >= 0 && platform_lock(lock->file, false);
    lock->was_contended = lock->file >= 0 && !lock->is_held;
    if (lock->was_contended)
        file_close(lock->file);
    return lock->is_held;
}

void folder_lock_release(FolderLock *lock) {
    if (lock->is_held)
        file_close(lock->file);
    lock->is_held = false;
}

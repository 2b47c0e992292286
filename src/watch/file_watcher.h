// Tells when the answer to a query may have changed, whether or not anything is there yet.
//
// A watch on a file dies at the first atomic save, so this watches each folder on the way to it, links' targets
// included. When one of those is made, removed or replaced, it says that anything may have changed, and its client
// starts over with a new file watcher.
//
// The system does not report a write through a hard link in another folder or through a mapping, nor a
// mount. So this also compares stamps, at long intervals.
#pragma once

#include "base/arena.h"
#include "platform/notifier.h"

typedef struct FileWatcher FileWatcher;

// `tag` means nothing with FILE_ANYTHING.
typedef void FileWatcherCallback(void *context, uint32_t tag, FileChange change);

// One that polls only compares stamps, at short intervals, and calls a file saved once its stamp has held still for
// one.
FileWatcher *file_watcher_create(uv_loop_t *loop, bool polls, FileWatcherCallback *callback, void *context);
void file_watcher_destroy(FileWatcher *watcher);

// Call it again after a change, since the path may be a link now, or lead elsewhere. A tag stands for one query.
void file_watcher_add(FileWatcher *watcher, const char *query, uint32_t tag);
// Reports the pending changes now, without waiting for the loop.
void file_watcher_drain(FileWatcher *watcher);
// Why a path could not be followed, or NULL.
const char *file_watcher_error(const FileWatcher *watcher);

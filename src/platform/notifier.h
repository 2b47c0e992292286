// Tells of changes to the entries of folders. Unlike libuv, it tells when a writer is done, and when events were lost.
#pragma once

#include <stdbool.h>
#include <uv.h>

typedef enum FileChange {
    FILE_WRITING,  // and still open
    FILE_SAVED,    // closed after writing, or renamed into place
    FILE_MOVING,   // made or removed, which is often the first step of a save
    FILE_TOUCHED,  // only its times or permissions
    FILE_ANYTHING, // anything may have changed: events were lost, or a folder itself has gone
} FileChange;

typedef struct FolderEvent {
    int folder;
    const char *name;
    FileChange change;
    bool changes_names;
} FolderEvent;

// Returns whether the file is of interest. Only then is the end of a write sure to be reported.
typedef bool FolderEventTaker(void *context, FolderEvent event);

typedef struct Notifier Notifier;

// Returns 0 or an error.
int notifier_create(Notifier **result, uv_loop_t *loop, FolderEventTaker *take, void *context);
// Returns the folder's number, which is the same by whatever path, or an error: UV_ENOSPC if no watch is left.
int notifier_add(Notifier *notifier, const char *folder);
// Hands over every event that has come, as the loop also does, and does not wait.
void notifier_drain(Notifier *notifier);
// Its memory is freed when the loop has run.
void notifier_destroy(Notifier *notifier);

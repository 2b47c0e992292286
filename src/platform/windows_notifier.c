// Windows does not tell when a writer closes a file. But while it has the file open, nobody can open it on the terms
// that no one writes. That is tried only once the writes have paused, since a writer that comes meanwhile is refused.
#include "platform/notifier.h"
#include "platform/windows_paths.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { PAUSE_MILLISECONDS = 10, NAME_ROOM = 3 * MAX_PATH };

typedef struct WatchedFolder {
    struct WatchedFolder *next;
    int number;
    HANDLE handle;
    BY_HANDLE_FILE_INFORMATION identity;
    OVERLAPPED request;
    bool is_reading;
    DWORD events[4 << 10];
    WCHAR path[]; // with a backslash at its end
} WatchedFolder;

typedef struct WrittenFile {
    struct WrittenFile *next;
    const WatchedFolder *folder;
    uint64_t written_at;
    bool was_found_open;
    char name[NAME_ROOM];
} WrittenFile;

struct Notifier {
    FolderEventTaker *take;
    void *context;
    WatchedFolder *folders; // the newest first
    WrittenFile *written;
    HANDLE event, wait; // all folders set the one event, and a thread of the system's pool passes it on to the loop
    uv_async_t waker;
    uv_timer_t timer;
    int open_handle_count;
};

static void CALLBACK wake_loop(void *context, BOOLEAN has_timed_out) {
    (void)has_timed_out;
    uv_async_send(context);
}

static void on_woken(uv_async_t *waker) {
    notifier_drain(waker->data);
}

int notifier_create(Notifier **result, uv_loop_t *loop, FolderEventTaker *take, void *context) {
    Notifier *notifier = malloc(sizeof *notifier);
    if (!notifier)
        return UV_ENOMEM;
    *notifier = (Notifier){take, context, .event = CreateEventW(NULL, FALSE, FALSE, NULL), .open_handle_count = 2};
    notifier->waker.data = notifier->timer.data = notifier;
    uv_async_init(loop, &notifier->waker, on_woken);
    uv_timer_init(loop, &notifier->timer);
    if (!RegisterWaitForSingleObject(&notifier->wait, notifier->event, wake_loop, &notifier->waker, INFINITE,
                                     WT_EXECUTEINWAITTHREAD)) {
        int error = last_error();
        notifier_destroy(notifier);
        return error;
    }
    *result = notifier;
    return 0;
}

// Starting a request clears the event, which another folder may just have set.
static bool start_reading(Notifier *notifier, WatchedFolder *folder) {
    const DWORD changes = FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME | FILE_NOTIFY_CHANGE_SIZE |
                          FILE_NOTIFY_CHANGE_LAST_WRITE | FILE_NOTIFY_CHANGE_ATTRIBUTES | FILE_NOTIFY_CHANGE_SECURITY;
    folder->request = (OVERLAPPED){.hEvent = notifier->event};
    uv_async_send(&notifier->waker);
    return folder->is_reading = ReadDirectoryChangesW(folder->handle, folder->events, sizeof folder->events, FALSE,
                                                      changes, NULL, &folder->request, NULL);
}

static bool is_same_folder(const BY_HANDLE_FILE_INFORMATION *a, const BY_HANDLE_FILE_INFORMATION *b) {
    return a->dwVolumeSerialNumber == b->dwVolumeSerialNumber && a->nFileIndexHigh == b->nFileIndexHigh &&
           a->nFileIndexLow == b->nFileIndexLow;
}

// Returns the folder's number, or an error. The folder is the notifier's if it is being read.
static int enlist(Notifier *notifier, WatchedFolder *folder) {
    if (!GetFileInformationByHandle(folder->handle, &folder->identity))
        return last_error();
    if (!(folder->identity.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY))
        return UV_ENOTDIR;
    for (const WatchedFolder *known = notifier->folders; known; known = known->next)
        if (known->is_reading && is_same_folder(&known->identity, &folder->identity))
            return known->number;
    if (!start_reading(notifier, folder))
        return last_error();
    folder->number = notifier->folders ? notifier->folders->number + 1 : 0;
    folder->next = notifier->folders;
    notifier->folders = folder;
    return folder->number;
}

int notifier_add(Notifier *notifier, const char *path) {
    WidePath wide;
    if (!widen_path(path, &wide))
        return UV_ENOENT;
    size_t length = wcslen(wide.text);
    WatchedFolder *folder = calloc(1, sizeof *folder + (length + 2) * sizeof(WCHAR));
    if (!folder)
        return UV_ENOMEM;
    wcscpy(folder->path, wide.text);
    folder->path[length - (wide.text[length - 1] == '\\')] = '\\';
    folder->handle = open_existing(wide.text, FILE_LIST_DIRECTORY, SHARE_ALL, FILE_FLAG_OVERLAPPED);
    int number = folder->handle == INVALID_HANDLE_VALUE ? last_error() : enlist(notifier, folder);
    if (!folder->is_reading) {
        CloseHandle(folder->handle);
        free(folder);
    }
    return number;
}

// Returns 0 if the file is there and has no writer, and otherwise the system's error.
static DWORD try_excluding_writers(const WrittenFile *file) {
    WCHAR path[sizeof(WidePath) / sizeof(WCHAR) + MAX_PATH];
    wcscpy(path, file->folder->path);
    MultiByteToWideChar(CP_UTF8, 0, file->name, -1, path + wcslen(path), MAX_PATH);
    HANDLE handle = open_existing(path, FILE_READ_DATA, FILE_SHARE_READ | FILE_SHARE_DELETE, 0);
    if (handle == INVALID_HANDLE_VALUE)
        return GetLastError();
    CloseHandle(handle);
    return 0;
}

static void on_pause(uv_timer_t *timer) {
    Notifier *notifier = timer->data;
    notifier_drain(notifier);
    for (WrittenFile **link = &notifier->written, *file; (file = *link);) {
        DWORD error = 0;
        if (uv_now(timer->loop) - file->written_at < PAUSE_MILLISECONDS ||
            (error = try_excluding_writers(file)) == ERROR_SHARING_VIOLATION) {
            if (error && !file->was_found_open) // a new file may have had no write yet
                notifier->take(notifier->context, (FolderEvent){file->folder->number, file->name, FILE_WRITING, false});
            file->was_found_open |= error != 0;
            link = &file->next;
            continue;
        }
        *link = file->next;
        if (error != ERROR_FILE_NOT_FOUND)
            notifier->take(notifier->context, (FolderEvent){file->folder->number, file->name, FILE_SAVED, false});
        free(file);
    }
    if (!notifier->written)
        uv_timer_stop(timer);
}

static void await_close(Notifier *notifier, const WatchedFolder *folder, const char *name) {
    WrittenFile **link = &notifier->written;
    while (*link && ((*link)->folder != folder || strcmp((*link)->name, name) != 0))
        link = &(*link)->next;
    if (!*link && !(*link = calloc(1, sizeof **link)))
        return; // the client waits for a writer only so long
    uv_update_time(notifier->timer.loop);
    (*link)->folder = folder;
    (*link)->written_at = uv_now(notifier->timer.loop);
    memcpy((*link)->name, name, strlen(name) + 1);
    if (!uv_is_active((uv_handle_t *)&notifier->timer))
        uv_timer_start(&notifier->timer, on_pause, PAUSE_MILLISECONDS, PAUSE_MILLISECONDS);
}

static void report(Notifier *notifier, const WatchedFolder *folder, const FILE_NOTIFY_INFORMATION *event) {
    char name[NAME_ROOM];
    narrow_text(event->FileName, (int)(event->FileNameLength / sizeof(WCHAR)), name, sizeof name);
    bool is_write = event->Action == FILE_ACTION_MODIFIED;
    FileChange change = is_write                                        ? FILE_WRITING
                        : event->Action == FILE_ACTION_RENAMED_NEW_NAME ? FILE_SAVED
                                                                        : FILE_MOVING;
    if (notifier->take(notifier->context, (FolderEvent){folder->number, name, change, !is_write}) &&
        (is_write || event->Action == FILE_ACTION_ADDED))
        await_close(notifier, folder, name);
}

// A request ends with no events if they were too many, or the folder has gone.
void notifier_drain(Notifier *notifier) {
    for (WatchedFolder *folder = notifier->folders; folder; folder = folder->next) {
        while (folder->is_reading && HasOverlappedIoCompleted(&folder->request)) {
            DWORD size = 0;
            bool is_sound = GetOverlappedResult(folder->handle, &folder->request, &size, FALSE);
            for (const char *at = is_sound && size ? (const char *)folder->events : NULL; at;) {
                const FILE_NOTIFY_INFORMATION *event = (const FILE_NOTIFY_INFORMATION *)at;
                report(notifier, folder, event);
                at = event->NextEntryOffset ? at + event->NextEntryOffset : NULL;
            }
            folder->is_reading =
                (is_sound || GetLastError() == ERROR_NOTIFY_ENUM_DIR) && start_reading(notifier, folder);
            if (!folder->is_reading || !size)
                notifier->take(notifier->context, (FolderEvent){folder->number, "", FILE_ANYTHING, false});
        }
    }
}

static void on_closed(uv_handle_t *handle) {
    Notifier *notifier = handle->data;
    if (!--notifier->open_handle_count)
        free(notifier);
}

// The system writes to a request until its cancellation is through.
void notifier_destroy(Notifier *notifier) {
    if (notifier->wait)
        UnregisterWaitEx(notifier->wait, INVALID_HANDLE_VALUE);
    for (WatchedFolder *folder = notifier->folders; folder; folder = folder->next)
        CancelIo(folder->handle);
    for (WatchedFolder *folder; (folder = notifier->folders); free(folder)) {
        while (folder->is_reading && !HasOverlappedIoCompleted(&folder->request))
            WaitForSingleObject(notifier->event, 1);
        CloseHandle(folder->handle);
        notifier->folders = folder->next;
    }
    for (WrittenFile *file; (file = notifier->written); free(file))
        notifier->written = file->next;
    CloseHandle(notifier->event);
    uv_close((uv_handle_t *)&notifier->waker, on_closed);
    uv_close((uv_handle_t *)&notifier->timer, on_closed);
}

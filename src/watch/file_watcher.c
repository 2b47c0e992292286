#include "watch/file_watcher.h"

#include "base/files.h"
#include "base/map.h"
#include "base/path.h"
#include "base/query.h"

enum {
    POLL_MILLISECONDS = 100,
    POLL_REST_FACTOR = 10,
    SWEEP_MILLISECONDS = 500,
    SWEEP_REST_FACTOR = 100,
    MOST_LINKS = 40
};

// One name in a watched folder. The empty name stands for all of them.
typedef struct WatchedName {
    Words tags;
    bool is_parent_folder;
    uint64_t newest; // of the empty name: a hash of the last name to appear
} WatchedName;

typedef struct PolledQuery {
    const char *query;
    Stamp stamp;
    uint32_t tag;
    bool is_moving;
} PolledQuery;

struct FileWatcher {
    Arena arena, scratch;
    FileWatcherCallback *callback;
    void *context;
    const char *error;
    Notifier *notifier; // NULL if it polls
    uv_timer_t timer;
    Map folders; // a path to its number, or to an error
    Map names;
    ARRAY(PolledQuery *) polled;
    Map polled_by_tag;
};

static Bytes name_key(FileWatcher *watcher, int folder, const char *name) {
    return bytes_of(text_format(&watcher->scratch, "%d/%s", folder, path_key(&watcher->scratch, name)));
}

static WatchedName *watched_name(FileWatcher *watcher, int folder, const char *name) {
    MapEntry *entry = map_entry(&watcher->names, name_key(watcher, folder, name));
    if (!entry->value)
        entry->value = NEW(&watcher->arena, WatchedName);
    return entry->value;
}

static void notify(const FileWatcher *watcher, const WatchedName *watched, FileChange change) {
    for (uint32_t i = 0; watched && i < watched->tags.count; i++) {
        PolledQuery *polled = map_get(&watcher->polled_by_tag, BYTES_OF(watched->tags.items[i]));
        polled->stamp = query_stamp(polled->query); // so that the next sweep does not tell of it again
        polled->is_moving = false;
        watcher->callback(watcher->context, polled->tag, change);
    }
}

static const char *link_target(FileWatcher *watcher, const char *path) {
    Arena *arena = &watcher->scratch;
    const char *text = file_link_text(arena, path);
    return text ? path_tidy(arena, path_join(arena, path_folder(arena, path), text)) : NULL;
}

static void add_tag(FileWatcher *watcher, WatchedName *watched, uint32_t tag) {
    FOR_EACH(uint32_t, known, watched->tags)
        if (*known == tag)
            return;
    ARRAY_PUSH(&watcher->arena, watched->tags, tag);
}

static int watch_folder(FileWatcher *watcher, const char *path, int links_left);

// With no tag, the path is a folder on the way to others.
static void watch_entry(FileWatcher *watcher, const char *path, const uint32_t *tag, int links_left) {
    for (; path && links_left > 0; path = link_target(watcher, path), links_left--) {
        int folder = watch_folder(watcher, path_folder(&watcher->scratch, path), links_left);
        if (folder < 0)
            continue;
        WatchedName *watched = watched_name(watcher, folder, path_name(path));
        watched->is_parent_folder |= !tag;
        if (tag)
            add_tag(watcher, watched, *tag);
    }
}

// The parent comes first, so that a folder which appears meanwhile is not missed.
static int watch_folder(FileWatcher *watcher, const char *path, int links_left) {
    const int *known = map_get(&watcher->folders, bytes_of(path));
    if (known)
        return *known;
    int *slot = NEW(&watcher->arena, int);
    *slot = UV_ELOOP; // for a link that leads back here
    map_entry(&watcher->folders, bytes_of(path))->value = slot;
    if (!path_is_top(path))
        watch_entry(watcher, path, NULL, links_left);
    int number = *slot = notifier_add(watcher->notifier, path);
    if ((number == UV_ENOSPC || number == UV_ENOMEM) && !watcher->error)
        watcher->error = text_format(&watcher->arena,
                                     "cannot watch '%s': the system has no watches left; raise "
                                     "fs.inotify.max_user_watches, or use --poll",
                                     path);
    return number;
}

static void start_polling(FileWatcher *watcher, const char *query, uint32_t tag) {
    MapEntry *entry = map_entry(&watcher->polled_by_tag, BYTES_OF(tag));
    if (entry->value)
        return;
    PolledQuery polled = {text_copy(&watcher->arena, query), query_stamp_before_asking(query), tag, false};
    entry->value = arena_copy(&watcher->arena, &polled, sizeof polled);
    ARRAY_PUSH(&watcher->arena, watcher->polled, entry->value);
}

void file_watcher_add(FileWatcher *watcher, const char *query, uint32_t tag) {
    start_polling(watcher, query, tag);
    Strings paths = !watcher->notifier ? (Strings){0} : query_paths(&watcher->scratch, query);
    FOR_EACH(const char *, path, paths) {
        if (query_kind(query) == QUERY_NAMES)
            add_tag(watcher, watched_name(watcher, watch_folder(watcher, *path, MOST_LINKS), ""), tag);
        else
            watch_entry(watcher, *path, &tag, MOST_LINKS);
    }
    arena_reset(&watcher->scratch);
}

// A new file is not watched yet, so its folder counts as being written for as long as the file is.
static void notify_of_listing(const FileWatcher *watcher, WatchedName *names, FolderEvent event, bool is_followed) {
    uint64_t name = hash_for_table(bytes_of(event.name));
    bool is_newest = name == names->newest;
    if (event.change == FILE_MOVING && !is_followed && *event.name != '.')
        names->newest = name;
    else if (is_newest && event.change == FILE_SAVED)
        names->newest = 0;
    if (event.changes_names || (is_newest && event.change != FILE_TOUCHED))
        notify(watcher, names, event.change == FILE_WRITING ? FILE_WRITING : FILE_SAVED);
}

static bool take_event(void *context, FolderEvent event) {
    FileWatcher *watcher = context;
    const WatchedName *watched =
        *event.name ? map_get(&watcher->names, name_key(watcher, event.folder, event.name)) : NULL;
    if (event.change == FILE_ANYTHING || (watched && watched->is_parent_folder && event.changes_names))
        watcher->callback(watcher->context, 0, FILE_ANYTHING);
    else
        notify(watcher, watched, event.change);
    WatchedName *names = map_get(&watcher->names, name_key(watcher, event.folder, ""));
    if (names)
        notify_of_listing(watcher, names, event, watched != NULL);
    arena_reset(&watcher->scratch);
    return (watched && watched->tags.count) || (names && names->newest == hash_for_table(bytes_of(event.name)));
}

void file_watcher_drain(FileWatcher *watcher) {
    if (watcher->notifier)
        notifier_drain(watcher->notifier);
}

// Returns whether any stamp is changing. With a notifier, which reports writers, only the end of a change is reported.
static bool compare_stamps(FileWatcher *watcher) {
    bool is_any_moving = false;
    FOR_EACH(PolledQuery *, item, watcher->polled) {
        PolledQuery *file = *item;
        Stamp stamp = query_stamp(file->query);
        bool is_moving = stamp != file->stamp;
        if (is_moving ? !watcher->notifier : file->is_moving)
            watcher->callback(watcher->context, file->tag, is_moving ? FILE_WRITING : FILE_SAVED);
        file->stamp = stamp;
        is_any_moving |= file->is_moving = is_moving;
    }
    return is_any_moving;
}

// A large project or a slow mount is polled less often, so that it takes a tenth of a core at most, and a hundredth
// beside a notifier.
static void on_poll_time(uv_timer_t *timer) {
    FileWatcher *watcher = timer->data;
    file_watcher_drain(watcher);
    uv_update_time(timer->loop);
    uint64_t start = uv_now(timer->loop);
    bool is_soon = compare_stamps(watcher) || !watcher->notifier;
    uv_update_time(timer->loop);
    uint64_t rest = (uv_now(timer->loop) - start) * (is_soon ? POLL_REST_FACTOR : SWEEP_REST_FACTOR);
    uv_timer_start(timer, on_poll_time, MAX(rest, (uint64_t)(is_soon ? POLL_MILLISECONDS : SWEEP_MILLISECONDS)), 0);
}

FileWatcher *file_watcher_create(uv_loop_t *loop, bool polls, FileWatcherCallback *callback, void *context) {
    Arena arena = {0};
    FileWatcher *watcher = NEW(&arena, FileWatcher);
    *watcher = (FileWatcher){arena, .callback = callback, .context = context, .timer.data = watcher};
    watcher->folders.arena = watcher->names.arena = watcher->polled_by_tag.arena = &watcher->arena;
    uv_timer_init(loop, &watcher->timer);
    uv_timer_start(&watcher->timer, on_poll_time, polls ? POLL_MILLISECONDS : SWEEP_MILLISECONDS, 0);
    int error = polls ? 0 : notifier_create(&watcher->notifier, loop, take_event, watcher);
    if (error)
        watcher->error =
            text_format(&watcher->arena, "cannot watch files: %s; raise fs.inotify.max_user_instances, or use --poll",
                        uv_strerror(error));
    return watcher;
}

static void on_closed(uv_handle_t *handle) {
    FileWatcher *watcher = handle->data;
    Arena arena = watcher->arena;
    arena_free(&watcher->scratch);
    arena_free(&arena);
}

void file_watcher_destroy(FileWatcher *watcher) {
    uv_close((uv_handle_t *)&watcher->timer, on_closed);
    if (watcher->notifier)
        notifier_destroy(watcher->notifier);
}

const char *file_watcher_error(const FileWatcher *watcher) {
    return watcher->error;
}

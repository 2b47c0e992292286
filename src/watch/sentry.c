#include "watch/sentry.h"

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
typedef struct Post {
    Words tags;
    bool is_on_the_way;
    uint64_t newest; // of the empty name: a hash of the last name to appear
} Post;

typedef struct Polled {
    const char *query;
    Stamp stamp;
    uint32_t tag;
    bool is_moving;
} Polled;

struct Sentry {
    Arena arena, scratch;
    SentryNotice *notice;
    void *context;
    const char *trouble;
    uv_file notifier; // negative if it polls
    uv_poll_t readable;
    uv_timer_t timer;
    int open_handle_count;
    Map folders; // a path to its number, or to an error
    Map posts;
    ARRAY(Polled *) polled;
    Map polled_by_tag;
};

static Bytes post_key(Sentry *sentry, int folder, const char *name) {
    return bytes_of(text_format(&sentry->scratch, "%d/%s", folder, name));
}

static Post *post_at(Sentry *sentry, int folder, const char *name) {
    MapEntry *entry = map_entry(&sentry->posts, post_key(sentry, folder, name));
    if (!entry->value)
        entry->value = NEW(&sentry->arena, Post);
    return entry->value;
}

static void tell(const Sentry *sentry, const Post *post, FileChange change) {
    for (uint32_t i = 0; post && i < post->tags.count; i++) {
        Polled *polled = map_get(&sentry->polled_by_tag, BYTES_OF(post->tags.items[i]));
        polled->stamp = query_stamp(polled->query); // so that the next sweep does not tell of it again
        polled->is_moving = false;
        sentry->notice(sentry->context, polled->tag, change);
    }
}

static const char *link_target(Sentry *sentry, const char *path) {
    uv_fs_t request;
    const char *target = NULL;
    if (uv_fs_readlink(NULL, &request, path, NULL) == 0)
        target =
            path_tidy(&sentry->scratch, path_join(&sentry->scratch, path_folder(&sentry->scratch, path), request.ptr));
    uv_fs_req_cleanup(&request);
    return target;
}

static void add_tag(Sentry *sentry, Post *post, uint32_t tag) {
    FOR_EACH(uint32_t, known, post->tags)
        if (*known == tag)
            return;
    ARRAY_PUSH(&sentry->arena, post->tags, tag);
}

static int watch_folder(Sentry *sentry, const char *path, int links_left);

// With no tag, the path is a folder on the way to others.
static void watch_entry(Sentry *sentry, const char *path, const uint32_t *tag, int links_left) {
    for (; path && links_left > 0; path = link_target(sentry, path), links_left--) {
        int folder = watch_folder(sentry, path_folder(&sentry->scratch, path), links_left);
        if (folder < 0)
            continue;
        Post *post = post_at(sentry, folder, path_name(path));
        post->is_on_the_way |= !tag;
        if (tag)
            add_tag(sentry, post, *tag);
    }
}

// The parent comes first, so that a folder which appears meanwhile is not missed.
static int watch_folder(Sentry *sentry, const char *path, int links_left) {
    const int *known = map_get(&sentry->folders, bytes_of(path));
    if (known)
        return *known;
    int *slot = NEW(&sentry->arena, int);
    *slot = UV_ELOOP; // for a link that leads back here
    map_entry(&sentry->folders, bytes_of(path))->value = slot;
    if (!text_equal(path, ".") && !text_equal(path, "/"))
        watch_entry(sentry, path, NULL, links_left);
    int number = *slot = notifier_add(sentry->notifier, path);
    if ((number == UV_ENOSPC || number == UV_ENOMEM) && !sentry->trouble)
        sentry->trouble = text_format(&sentry->arena,
                                      "cannot watch '%s': the system has no watches left; raise "
                                      "fs.inotify.max_user_watches, or use --poll",
                                      path);
    return number;
}

static void start_polling(Sentry *sentry, const char *query, uint32_t tag) {
    MapEntry *entry = map_entry(&sentry->polled_by_tag, BYTES_OF(tag));
    if (entry->value)
        return;
    Polled polled = {text_copy(&sentry->arena, query), query_stamp_before_asking(query), tag, false};
    entry->value = arena_copy(&sentry->arena, &polled, sizeof polled);
    ARRAY_PUSH(&sentry->arena, sentry->polled, entry->value);
}

void sentry_follow(Sentry *sentry, const char *query, uint32_t tag) {
    start_polling(sentry, query, tag);
    Strings paths = sentry->notifier < 0 ? (Strings){0} : query_paths(&sentry->scratch, query);
    FOR_EACH(const char *, path, paths) {
        if (query_kind(query) == QUERY_NAMES)
            add_tag(sentry, post_at(sentry, watch_folder(sentry, *path, MOST_LINKS), ""), tag);
        else
            watch_entry(sentry, *path, &tag, MOST_LINKS);
    }
    arena_reset(&sentry->scratch);
}

// Nobody follows a new file yet, so its folder counts as being written for as long as the file is.
static void tell_of_names(const Sentry *sentry, Post *names, FolderEvent event, bool is_followed) {
    uint64_t name = hash_for_table(bytes_of(event.name));
    bool is_newest = name == names->newest;
    if (event.change == FILE_MOVING && !is_followed && *event.name != '.')
        names->newest = name;
    else if (is_newest && event.change == FILE_SAVED)
        names->newest = 0;
    if (event.changes_names || (is_newest && event.change != FILE_TOUCHED))
        tell(sentry, names, event.change == FILE_WRITING ? FILE_WRITING : FILE_SAVED);
}

static void take_event(void *context, FolderEvent event) {
    Sentry *sentry = context;
    const Post *post = *event.name ? map_get(&sentry->posts, post_key(sentry, event.folder, event.name)) : NULL;
    if (event.change == FILE_UNKNOWN || (post && post->is_on_the_way && event.changes_names))
        sentry->notice(sentry->context, 0, FILE_UNKNOWN);
    else
        tell(sentry, post, event.change);
    Post *names = map_get(&sentry->posts, post_key(sentry, event.folder, ""));
    if (names)
        tell_of_names(sentry, names, event, post != NULL);
    arena_reset(&sentry->scratch);
}

void sentry_drain(Sentry *sentry) {
    if (sentry->notifier >= 0)
        notifier_drain(sentry->notifier, take_event, sentry);
}

static void on_readable(uv_poll_t *handle, int status, int events) {
    (void)status, (void)events;
    sentry_drain(handle->data);
}

// Returns whether any stamp is on the move. Beside a notifier, which tells of writers, only the end of that is news.
static bool compare_stamps(Sentry *sentry) {
    bool is_any_moving = false;
    FOR_EACH(Polled *, item, sentry->polled) {
        Polled *file = *item;
        Stamp stamp = query_stamp(file->query);
        bool is_moving = stamp != file->stamp;
        if (is_moving ? sentry->notifier < 0 : file->is_moving)
            sentry->notice(sentry->context, file->tag, is_moving ? FILE_WRITING : FILE_SAVED);
        file->stamp = stamp;
        is_any_moving |= file->is_moving = is_moving;
    }
    return is_any_moving;
}

// A large project or a slow mount is polled less often, so that it takes a tenth of a core at most, and a hundredth
// beside a notifier.
static void on_poll_time(uv_timer_t *timer) {
    Sentry *sentry = timer->data;
    sentry_drain(sentry);
    uv_update_time(timer->loop);
    uint64_t start = uv_now(timer->loop);
    bool is_soon = compare_stamps(sentry) || sentry->notifier < 0;
    uv_update_time(timer->loop);
    uint64_t rest = (uv_now(timer->loop) - start) * (is_soon ? POLL_REST_FACTOR : SWEEP_REST_FACTOR);
    uv_timer_start(timer, on_poll_time, MAX(rest, (uint64_t)(is_soon ? POLL_MILLISECONDS : SWEEP_MILLISECONDS)), 0);
}

Sentry *sentry_create(uv_loop_t *loop, bool polls, SentryNotice *notice, void *context) {
    Arena arena = {0};
    Sentry *sentry = NEW(&arena, Sentry);
    *sentry = (Sentry){arena, .notice = notice, .context = context, .notifier = polls ? -1 : notifier_create()};
    sentry->folders.arena = sentry->posts.arena = sentry->polled_by_tag.arena = &sentry->arena;
    uv_timer_init(loop, &sentry->timer);
    uv_timer_start(&sentry->timer, on_poll_time, polls ? POLL_MILLISECONDS : SWEEP_MILLISECONDS, 0);
    if (sentry->notifier >= 0) {
        uv_poll_init(loop, &sentry->readable, sentry->notifier);
        uv_poll_start(&sentry->readable, UV_READABLE, on_readable);
    } else if (!polls) {
        sentry->trouble =
            text_format(&sentry->arena, "cannot watch files: %s; raise fs.inotify.max_user_instances, or use --poll",
                        uv_strerror(sentry->notifier));
    }
    sentry->timer.data = sentry->readable.data = sentry;
    sentry->open_handle_count = 1 + (sentry->notifier >= 0);
    return sentry;
}

static void on_closed(uv_handle_t *handle) {
    Sentry *sentry = handle->data;
    if (--sentry->open_handle_count)
        return;
    Arena arena = sentry->arena;
    arena_free(&sentry->scratch);
    arena_free(&arena);
}

void sentry_destroy(Sentry *sentry) {
    uv_close((uv_handle_t *)&sentry->timer, on_closed);
    if (sentry->notifier >= 0) {
        uv_close((uv_handle_t *)&sentry->readable, on_closed);
        file_close(sentry->notifier);
    }
}

const char *sentry_trouble(const Sentry *sentry) {
    return sentry->trouble;
}

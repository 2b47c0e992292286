#include "platform/notifier.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

enum { NAME_EVENTS = IN_CREATE | IN_DELETE | IN_MOVE, SELF_EVENTS = IN_DELETE_SELF | IN_MOVE_SELF };

struct Notifier {
    int file;
    uv_poll_t readable;
    FolderEventTaker *take;
    void *context;
};

static void on_readable(uv_poll_t *handle, int status, int events) {
    (void)status, (void)events;
    notifier_drain(handle->data);
}

int notifier_create(Notifier **result, uv_loop_t *loop, FolderEventTaker *take, void *context) {
    int file = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (file < 0)
        return uv_translate_sys_error(errno);
    Notifier *notifier = *result = malloc(sizeof *notifier);
    if (!notifier) {
        close(file);
        return UV_ENOMEM;
    }
    *notifier = (Notifier){file, .readable.data = notifier, .take = take, .context = context};
    uv_poll_init(loop, &notifier->readable, file);
    uv_poll_start(&notifier->readable, UV_READABLE, on_readable);
    return 0;
}

int notifier_add(Notifier *notifier, const char *folder) {
    int number = inotify_add_watch(notifier->file, folder,
                                   NAME_EVENTS | SELF_EVENTS | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_ONLYDIR |
                                       IN_EXCL_UNLINK);
    return number < 0 ? uv_translate_sys_error(errno) : number;
}

static FileChange change_of(uint32_t mask) {
    if (mask & (SELF_EVENTS | IN_Q_OVERFLOW | IN_UNMOUNT | IN_IGNORED))
        return FILE_ANYTHING;
    if (mask & (IN_CLOSE_WRITE | IN_MOVED_TO))
        return FILE_SAVED;
    return mask & IN_MODIFY ? FILE_WRITING : mask & IN_ATTRIB ? FILE_TOUCHED : FILE_MOVING;
}

void notifier_drain(Notifier *notifier) {
    _Alignas(struct inotify_event) char events[16 << 10];
    for (ssize_t size; (size = read(notifier->file, events, sizeof events)) > 0;) {
        for (const char *at = events; at < events + size;) {
            const struct inotify_event *event = (const struct inotify_event *)at;
            notifier->take(notifier->context, (FolderEvent){event->wd, event->len ? event->name : "",
                                                            change_of(event->mask), event->mask & NAME_EVENTS});
            at += sizeof *event + event->len;
        }
    }
}

static void on_closed(uv_handle_t *handle) {
    free(handle->data);
}

void notifier_destroy(Notifier *notifier) {
    uv_close((uv_handle_t *)&notifier->readable, on_closed);
    close(notifier->file);
}

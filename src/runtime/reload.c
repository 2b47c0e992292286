// The client of the protocol in docs/watch.md. Any trouble ends the connection, and the next one asks for all again.
#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)
#endif

#include "internal.h"

#ifndef _WIN32

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <kiln/reload.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

enum { RETRY_MILLISECONDS = 250, LONGEST_HEADER = 200, LARGEST_BUNDLE = 1 << 30, MOST_BYTES_A_POLL = 4 << 20 };

typedef struct Reloaded {
    KilnBundle *bundle; // of the one job; NULL while the game's own is the newest
    void *bytes;
    uint32_t change; // where it may be in `changes`
    bool is_asked;
} Reloaded;

typedef struct Outbox {
    char *text;
    size_t size, capacity, sent;
    bool is_short_of_memory;
} Outbox;

struct KilnReload {
    KilnBundle *bundle;
    union {
        struct sockaddr any;
        struct sockaddr_un local;
        struct sockaddr_in four;
        struct sockaddr_in6 six;
    } address;
    socklen_t address_size;
    char *token;
    int link;
    uint64_t retry_at;
    int has_new_finds; // set by any thread
    Outbox outbox;
    char header[LONGEST_HEADER + 1];
    size_t header_size;
    char *body; // NULL while a header is being read
    size_t body_size, body_filled;
    KilnJobId body_job;
    Reloaded *jobs;
    KilnChange *changes;
    uint32_t change_count;
};

static uint64_t milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static void post_bytes(KilnReload *reload, const char *bytes, size_t size) {
    Outbox *outbox = &reload->outbox;
    if (outbox->size + size >= outbox->capacity) {
        size_t capacity = 2 * (outbox->size + size) + 256;
        char *larger = (char *)kiln_allocate(&reload->bundle->allocator, capacity, NULL);
        outbox->is_short_of_memory |= !larger;
        if (!larger)
            return;
        if (outbox->size)
            memcpy(larger, outbox->text, outbox->size);
        kiln_bundle_free(reload->bundle, outbox->text);
        outbox->text = larger;
        outbox->capacity = capacity;
    }
    memcpy(outbox->text + outbox->size, bytes, size);
    outbox->size += size;
}

static void post(KilnReload *reload, const char *text) {
    post_bytes(reload, text, strlen(text));
}

static void post_quoted(KilnReload *reload, const char *before, const char *text) {
    post(reload, before);
    post(reload, "\"");
    for (char escape[8]; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            post_bytes(reload, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04x", (unsigned char)*text));
        else
            post_bytes(reload, text, 1);
    }
    post(reload, "\"");
}

static void ask_for(KilnReload *reload, KilnJobId job) {
    KilnJobInfo info = kiln_bundle_job(reload->bundle, job);
    char start[64];
    snprintf(start, sizeof start, "{\"id\":%u,\"want\":{\"stage\":%u", (unsigned)job, (unsigned)info.stage);
    post(reload, start);
    post_quoted(reload, ",\"shader\":", info.shader);
    post_quoted(reload, ",\"source\":", info.source);
    post_quoted(reload, ",\"entry\":", info.entry);
    post_quoted(reload, ",\"target\":", info.target);
    post(reload, ",\"options\":{");
    for (uint32_t i = 0; i < info.option_count; i++) {
        post_quoted(reload, i ? "," : "", info.options[i].name);
        post_quoted(reload, ":", kiln_bundle_job_value(reload->bundle, job, i));
    }
    post(reload, "}}}\n");
    reload->jobs[job].is_asked = true;
}

static void disconnect(KilnReload *reload) {
    if (reload->link >= 0)
        close(reload->link);
    kiln_bundle_free(reload->bundle, reload->body);
    reload->link = -1;
    reload->body = NULL;
    reload->header_size = reload->outbox.size = reload->outbox.sent = 0;
    reload->outbox.is_short_of_memory = false;
    reload->retry_at = milliseconds() + RETRY_MILLISECONDS;
}

static bool start_connecting(KilnReload *reload) {
    int link = reload->link = socket(reload->address.any.sa_family, SOCK_STREAM, 0);
    if (link < 0 || fcntl(link, F_SETFL, O_NONBLOCK) != 0 || fcntl(link, F_SETFD, FD_CLOEXEC) != 0 ||
        (connect(link, &reload->address.any, reload->address_size) != 0 && errno != EINPROGRESS))
        return false;
    post_quoted(reload, "{\"events\":false,\"token\":", reload->token);
    post(reload, "}\n");
    for (KilnJobId job = 0; job < kiln_bundle_job_count(reload->bundle); job++)
        reload->jobs[job].is_asked = false;
    reload->has_new_finds = 1;
    return true;
}

static bool must_wait(void) {
    return errno == EAGAIN || errno == EINTR;
}

static bool send_requests(KilnReload *reload) {
    Outbox *outbox = &reload->outbox;
    for (KilnJobId job = 0; reload->has_new_finds && job < kiln_bundle_job_count(reload->bundle); job++)
        if (!reload->jobs[job].is_asked && kiln_bundle_was_found(reload->bundle, job))
            ask_for(reload, job);
    reload->has_new_finds = 0;
    if (outbox->is_short_of_memory || !outbox->size)
        return !outbox->is_short_of_memory;
    ssize_t size = send(reload->link, outbox->text + outbox->sent, outbox->size - outbox->sent, MSG_NOSIGNAL);
    if (size < 0)
        return must_wait();
    outbox->sent += (size_t)size;
    if (outbox->sent == outbox->size)
        outbox->size = outbox->sent = 0;
    return true;
}

static void release_version(KilnReload *reload, KilnBundle *bundle, void *bytes) {
    if (bundle)
        kiln_bundle_close(bundle);
    kiln_bundle_free(reload->bundle, bytes);
}

static void note_change(KilnReload *reload, KilnJobId job, bool interface_changed) {
    Reloaded *reloaded = &reload->jobs[job];
    if (reloaded->change >= reload->change_count || reload->changes[reloaded->change].job != job) {
        KilnChange change = {job, false};
        reloaded->change = reload->change_count++;
        reload->changes[reloaded->change] = change;
    }
    reload->changes[reloaded->change].interface_changed |= interface_changed;
}

static bool take_body(KilnReload *reload) {
    KilnBundle *newer = kiln_bundle_open_memory(reload->body, reload->body_size, &reload->bundle->allocator, NULL);
    bool is_sound = kiln_bundle_job_count(newer) == 1 && kiln_bundle_verify(newer, NULL);
    KilnJobInfo before = kiln_bundle_job(reload->bundle, reload->body_job), after = kiln_bundle_job(newer, 0);
    if (is_sound && (before.module_hash != after.module_hash || before.reflection_hash != after.reflection_hash)) {
        Reloaded *reloaded = &reload->jobs[reload->body_job];
        release_version(reload, reloaded->bundle, reloaded->bytes);
        reloaded->bundle = newer;
        reloaded->bytes = reload->body;
        note_change(reload, reload->body_job, before.reflection_hash != after.reflection_hash);
    } else {
        release_version(reload, newer, reload->body);
    }
    reload->body = NULL;
    return is_sound;
}

// Other events may come before the watcher has read that none are wanted.
static bool take_header(KilnReload *reload) {
    static const char start[] = "{\"event\":\"module\",\"id\":", middle[] = ",\"size\":";
    reload->header[reload->header_size] = 0;
    reload->header_size = 0;
    if (strncmp(reload->header, start, sizeof start - 1) != 0)
        return true;
    char *rest;
    unsigned long job = strtoul(reload->header + sizeof start - 1, &rest, 10);
    unsigned long size =
        strncmp(rest, middle, sizeof middle - 1) == 0 ? strtoul(rest + sizeof middle - 1, NULL, 10) : 0;
    if (job >= kiln_bundle_job_count(reload->bundle) || !size || size > LARGEST_BUNDLE)
        return false;
    reload->body_job = (KilnJobId)job;
    reload->body_size = size;
    reload->body_filled = 0;
    reload->body = (char *)kiln_allocate(&reload->bundle->allocator, size, NULL);
    return reload->body != NULL;
}

static bool take_received(KilnReload *reload, const char *at, const char *end) {
    bool is_sound = true;
    while (is_sound && at < end) {
        if (reload->body) {
            size_t missing = reload->body_size - reload->body_filled;
            size_t size = missing < (size_t)(end - at) ? missing : (size_t)(end - at);
            memcpy(reload->body + reload->body_filled, at, size);
            reload->body_filled += size;
            at += size;
            is_sound = size < missing || take_body(reload);
        } else if (*at++ == '\n') {
            is_sound = take_header(reload);
        } else if (reload->header_size < LONGEST_HEADER) {
            reload->header[reload->header_size++] = at[-1];
        }
    }
    return is_sound;
}

static bool receive(KilnReload *reload) {
    char piece[8192];
    for (size_t total = 0; total < MOST_BYTES_A_POLL;) {
        ssize_t size = recv(reload->link, piece, sizeof piece, 0);
        if (size <= 0)
            return size < 0 && must_wait();
        if (!take_received(reload, piece, piece + size))
            return false;
        total += (size_t)size;
    }
    return true;
}

KilnChanges kiln_reload_poll(KilnReload *reload) {
    KilnChanges changes = {NULL, 0};
    if (!reload || (reload->link < 0 && milliseconds() < reload->retry_at))
        return changes;
    reload->change_count = 0;
    if ((reload->link < 0 && !start_connecting(reload)) || !send_requests(reload) || !receive(reload))
        disconnect(reload);
    changes.items = reload->changes;
    changes.count = reload->change_count;
    return changes;
}

int kiln_reload_descriptor(const KilnReload *reload) {
    return reload ? reload->link : -1;
}

static const KilnBundle *newer_version(void *user, KilnJobId *job) {
    const KilnBundle *newer = ((KilnReload *)user)->jobs[*job].bundle;
    if (newer)
        *job = 0;
    return newer;
}

static void note_find(void *user, KilnJobId job) {
    (void)job;
    __atomic_store_n(&((KilnReload *)user)->has_new_finds, 1, __ATOMIC_RELAXED);
}

static bool set_address(KilnReload *reload, const KilnReloadOptions *options, KilnError *error) {
    if (options->socket) {
        if (strlen(options->socket) >= sizeof reload->address.local.sun_path)
            return kiln_fail(error, KILN_ERROR_FILE, "the path '%s' is too long for a socket", options->socket);
        reload->address.local.sun_family = AF_UNIX;
        memcpy(reload->address.local.sun_path, options->socket, strlen(options->socket) + 1);
        reload->address_size = sizeof reload->address.local;
    } else if (!options->address || !options->port || !options->token) {
        return kiln_fail(error, KILN_ERROR_NOT_FOUND, "give a socket, or an address, a port and a token");
    } else if (inet_pton(AF_INET, options->address, &reload->address.four.sin_addr) == 1) {
        reload->address.four.sin_family = AF_INET;
        reload->address.four.sin_port = htons(options->port);
        reload->address_size = sizeof reload->address.four;
    } else if (inet_pton(AF_INET6, options->address, &reload->address.six.sin6_addr) == 1) {
        reload->address.six.sin6_family = AF_INET6;
        reload->address.six.sin6_port = htons(options->port);
        reload->address_size = sizeof reload->address.six;
    } else {
        return kiln_fail(error, KILN_ERROR_NOT_FOUND, "'%s' is not an IP address in digits", options->address);
    }
    return true;
}

KilnReload *kiln_reload_start(KilnBundle *bundle, const KilnReloadOptions *options, KilnError *error) {
    const char *token = options->token ? options->token : "";
    uint32_t count = kiln_bundle_job_count(bundle);
    uint64_t size = sizeof(KilnReload) + (uint64_t)count * (sizeof(Reloaded) + sizeof(KilnChange)) + strlen(token) + 1;
    KilnReload *reload = bundle ? (KilnReload *)kiln_allocate(&bundle->allocator, size, error) : NULL;
    if (!reload)
        return NULL;
    memset(reload, 0, (size_t)size);
    if (!set_address(reload, options, error)) {
        kiln_bundle_free(bundle, reload);
        return NULL;
    }
    reload->bundle = bundle;
    reload->link = -1;
    reload->jobs = (Reloaded *)(reload + 1);
    reload->changes = (KilnChange *)(reload->jobs + count);
    reload->token = (char *)memcpy(reload->changes + count, token, strlen(token) + 1);
    KilnOverlay overlay = {reload, newer_version, note_find};
    kiln_bundle_set_overlay(bundle, &overlay);
    return reload;
}

void kiln_reload_stop(KilnReload *reload) {
    if (!reload)
        return;
    disconnect(reload);
    kiln_bundle_set_overlay(reload->bundle, NULL);
    for (KilnJobId job = 0; job < kiln_bundle_job_count(reload->bundle); job++)
        release_version(reload, reload->jobs[job].bundle, reload->jobs[job].bytes);
    kiln_bundle_free(reload->bundle, reload->outbox.text);
    kiln_bundle_free(reload->bundle, reload);
}

#endif

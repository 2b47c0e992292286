// The client of the protocol in docs/watch.md. Any error ends the connection, and the next one asks for all again.
#include "internal.h"

#include <kiln/reload.h>
#include <stdio.h>
#include <stdlib.h>

enum { RETRY_MILLISECONDS = 250, LONGEST_HEADER = 200, LARGEST_BUNDLE = 1 << 30, MOST_BYTES_A_POLL = 4 << 20 };

typedef struct Reloaded {
    KilnBundle *bundle; // of the one job; NULL while the game's own is the newest
    void *bytes;
    uint32_t change; // where it may be in `changes`
    bool is_asked;
} Reloaded;

typedef struct SendBuffer {
    char *text;
    size_t size, capacity, sent;
    bool is_short_of_memory;
} SendBuffer;

struct KilnReload {
    KilnBundle *bundle;
    SocketAddress address;
    char *token;
    int link;
    uint64_t retry_at;
    uint8_t has_new_finds; // set by any thread
    SendBuffer unsent;
    char header[LONGEST_HEADER + 1];
    size_t header_size;
    char *body; // NULL while a header is being read
    size_t body_size, body_filled;
    KilnJobId body_job;
    Reloaded *jobs;
    KilnChange *changes;
    uint32_t change_count;
};

static void queue_bytes(KilnReload *reload, const char *bytes, size_t size) {
    SendBuffer *unsent = &reload->unsent;
    if (unsent->size + size >= unsent->capacity) {
        size_t capacity = 2 * (unsent->size + size) + 256;
        char *larger = (char *)kiln_allocate(&reload->bundle->allocator, capacity, NULL);
        unsent->is_short_of_memory |= !larger;
        if (!larger)
            return;
        if (unsent->size)
            memcpy(larger, unsent->text, unsent->size);
        kiln_bundle_free(reload->bundle, unsent->text);
        unsent->text = larger;
        unsent->capacity = capacity;
    }
    memcpy(unsent->text + unsent->size, bytes, size);
    unsent->size += size;
}

static void queue_text(KilnReload *reload, const char *text) {
    queue_bytes(reload, text, strlen(text));
}

static void queue_quoted(KilnReload *reload, const char *before, const char *text) {
    queue_text(reload, before);
    queue_text(reload, "\"");
    for (char escape[8]; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            queue_bytes(reload, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04x", (unsigned char)*text));
        else
            queue_bytes(reload, text, 1);
    }
    queue_text(reload, "\"");
}

static void ask_for(KilnReload *reload, KilnJobId job) {
    KilnJobInfo info = kiln_bundle_job(reload->bundle, job);
    char start[64];
    snprintf(start, sizeof start, "{\"id\":%u,\"want\":{\"stage\":%u", (unsigned)job, (unsigned)info.stage);
    queue_text(reload, start);
    queue_quoted(reload, ",\"shader\":", info.shader);
    queue_quoted(reload, ",\"source\":", info.source);
    queue_quoted(reload, ",\"entry\":", info.entry);
    queue_quoted(reload, ",\"target\":", info.target);
    queue_text(reload, ",\"options\":{");
    for (uint32_t i = 0; i < info.option_count; i++) {
        queue_quoted(reload, i ? "," : "", info.options[i].name);
        queue_quoted(reload, ":", kiln_bundle_job_value(reload->bundle, job, i));
    }
    queue_text(reload, "}}}\n");
    reload->jobs[job].is_asked = true;
}

static void disconnect(KilnReload *reload) {
    kiln_socket_close(reload->link);
    kiln_bundle_free(reload->bundle, reload->body);
    reload->link = -1;
    reload->body = NULL;
    reload->header_size = reload->unsent.size = reload->unsent.sent = 0;
    reload->unsent.is_short_of_memory = false;
    reload->retry_at = kiln_milliseconds() + RETRY_MILLISECONDS;
}

static bool start_connecting(KilnReload *reload) {
    if ((reload->link = kiln_socket_connect(&reload->address)) < 0)
        return false;
    queue_quoted(reload, "{\"events\":false,\"token\":", reload->token);
    queue_text(reload, "}\n");
    for (KilnJobId job = 0; job < kiln_bundle_job_count(reload->bundle); job++)
        reload->jobs[job].is_asked = false;
    reload->has_new_finds = 1;
    return true;
}

static bool send_requests(KilnReload *reload) {
    SendBuffer *unsent = &reload->unsent;
    for (KilnJobId job = 0; reload->has_new_finds && job < kiln_bundle_job_count(reload->bundle); job++)
        if (!reload->jobs[job].is_asked && kiln_bundle_was_found(reload->bundle, job))
            ask_for(reload, job);
    reload->has_new_finds = 0;
    if (unsent->is_short_of_memory || !unsent->size)
        return !unsent->is_short_of_memory;
    ptrdiff_t size = kiln_socket_send(reload->link, unsent->text + unsent->sent, unsent->size - unsent->sent);
    if (size < 0)
        return false;
    unsent->sent += (size_t)size;
    if (unsent->sent == unsent->size)
        unsent->size = unsent->sent = 0;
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
        ptrdiff_t size = kiln_socket_receive(reload->link, piece, sizeof piece);
        if (size <= 0)
            return size == 0;
        if (!take_received(reload, piece, piece + size))
            return false;
        total += (size_t)size;
    }
    return true;
}

KilnChanges kiln_reload_poll(KilnReload *reload) {
    KilnChanges changes = {NULL, 0};
    if (!reload || (reload->link < 0 && kiln_milliseconds() < reload->retry_at))
        return changes;
    reload->change_count = 0;
    if ((reload->link < 0 && !start_connecting(reload)) || !send_requests(reload) || !receive(reload))
        disconnect(reload);
    changes.items = reload->changes;
    changes.count = reload->change_count;
    return changes;
}

int kiln_reload_descriptor(const KilnReload *reload) {
    return reload ? kiln_socket_descriptor(reload->link) : -1;
}

static const KilnBundle *newer_version(void *user, KilnJobId *job) {
    const KilnBundle *newer = ((KilnReload *)user)->jobs[*job].bundle;
    if (newer)
        *job = 0;
    return newer;
}

static void note_find(void *user, KilnJobId job) {
    (void)job;
    SET_MARK(&((KilnReload *)user)->has_new_finds);
}

static bool set_address(KilnReload *reload, const KilnReloadOptions *options, KilnError *error) {
    if (options->socket)
        return kiln_local_address(&reload->address, options->socket) ||
               kiln_fail(error, KILN_ERROR_FILE, "the path '%s' is too long for a socket", options->socket);
    if (!options->address || !options->port || !options->token)
        return kiln_fail(error, KILN_ERROR_NOT_FOUND, "give a socket, or an address, a port and a token");
    return kiln_internet_address(&reload->address, options->address, options->port) ||
           kiln_fail(error, KILN_ERROR_NOT_FOUND, "'%s' is not an IP address in digits", options->address);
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
    kiln_bundle_free(reload->bundle, reload->unsent.text);
    kiln_bundle_free(reload->bundle, reload);
}

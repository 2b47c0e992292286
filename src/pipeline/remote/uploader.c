#include "pipeline/remote/uploader.h"

#include "base/map.h"

#include <stdlib.h>
#include <uv.h>

enum { MOST_SENDERS = 8, MOST_WAITING_BYTES = 512 << 20, TIMEOUTS_AT_THE_END = 5 };
// This many refusals in a row mean that the credentials or the server are at fault, and not the entries.
enum { MOST_REFUSALS_IN_A_ROW = 32 };

typedef struct Upload {
    struct Upload *next;
    Hash key;
    bool may_be_there;
    bool *is_counted; // shared by the uploads of one key, which may be sent in any order
    size_t size;
    char entry[];
} Upload;

typedef struct Sender {
    Uploader *uploader;
    SharedClient client;
    uv_thread_t thread;
} Sender;

struct Uploader {
    Arena *arena;
    const SharedCache *cache;
    Map keys; // that were added
    Sender senders[MOST_SENDERS];
    uint32_t sender_count;

    uv_mutex_t lock; // over all that follows
    uv_cond_t has_work, is_idle;
    Upload *waiting;
    size_t waiting_size;
    uint32_t unfinished_count, sent_count, refusals_in_a_row;
    bool is_closed;
    Arena texts;
    ServerError error;
};

static Upload *take_upload(Uploader *uploader) {
    Upload *upload = uploader->waiting;
    uploader->waiting = upload->next;
    uploader->waiting_size -= upload->size;
    return upload;
}

static void close_queue(Uploader *uploader) {
    for (; uploader->waiting; uploader->unfinished_count--)
        free(take_upload(uploader));
    uploader->is_closed = true;
    uv_cond_broadcast(&uploader->has_work);
}

static void note_error(Uploader *uploader, ServerError error) {
    if (error.text && !uploader->error.text)
        uploader->error = (ServerError){text_copy(&uploader->texts, error.text), error.is_lasting};
    uploader->error.is_lasting |= error.is_lasting;
    if (error.is_lasting)
        close_queue(uploader);
}

// nginx refuses a blob that is too large with 413, and bazel-remote with 400. Many may be, and the next one fit.
static void note_upload(Uploader *uploader, bool is_sent, const SharedClient *client) {
    ServerError error = client->error;
    bool counts = error.text && client->status != 400 && client->status != 413;
    uploader->refusals_in_a_row = is_sent ? 0 : uploader->refusals_in_a_row + counts;
    error.is_lasting |= uploader->refusals_in_a_row >= MOST_REFUSALS_IN_A_ROW;
    note_error(uploader, error);
}

static bool send_upload(SharedClient *client, Arena *arena, const Upload *upload) {
    client->error = (ServerError){0};
    if (upload->may_be_there && (shared_has(client, arena, upload->key) || client->error.is_lasting))
        return false;
    return shared_upload(client, arena, upload->key, (Bytes){upload->entry, upload->size});
}

static void run_sender(void *context) {
    Sender *sender = context;
    Uploader *uploader = sender->uploader;
    Arena scratch = {0};
    uv_mutex_lock(&uploader->lock);
    while (!uploader->is_closed) {
        if (!uploader->waiting) {
            uv_cond_wait(&uploader->has_work, &uploader->lock);
            continue;
        }
        Upload *upload = take_upload(uploader);
        uv_mutex_unlock(&uploader->lock);
        arena_reset(&scratch);
        bool is_sent = send_upload(&sender->client, &scratch, upload);
        uv_mutex_lock(&uploader->lock);
        uploader->sent_count += is_sent && !*upload->is_counted;
        *upload->is_counted |= is_sent;
        free(upload);
        note_upload(uploader, is_sent, &sender->client);
        if (--uploader->unfinished_count == 0)
            uv_cond_signal(&uploader->is_idle);
    }
    uv_mutex_unlock(&uploader->lock);
    arena_free(&scratch);
}

static void add_sender(Uploader *uploader) {
    Sender *sender = &uploader->senders[uploader->sender_count];
    sender->uploader = uploader;
    if (!shared_client_open(&sender->client, uploader->arena, uploader->cache))
        note_error(uploader, sender->client.error);
    else if (uv_thread_create(&sender->thread, run_sender, sender) == 0)
        uploader->sender_count++;
    else
        shared_client_close(&sender->client);
}

Uploader *uploader_create(Arena *arena, const SharedCache *cache) {
    Uploader *uploader = NEW(arena, Uploader);
    *uploader = (Uploader){.arena = arena, .cache = cache, .keys.arena = arena};
    if (uv_mutex_init(&uploader->lock) || uv_cond_init(&uploader->has_work) || uv_cond_init(&uploader->is_idle))
        abort();
    return uploader;
}

static void add_upload(Uploader *uploader, Hash key, Bytes entry, bool may_be_there, bool *is_counted) {
    Upload *upload = uploader->waiting_size < MOST_WAITING_BYTES ? malloc(sizeof *upload + entry.size) : NULL;
    if (!upload) {
        note_error(uploader, (ServerError){"takes uploads more slowly than they are made: some were dropped", false});
        return;
    }
    *upload = (Upload){uploader->waiting, key, may_be_there, is_counted, entry.size};
    memcpy(upload->entry, entry.data, entry.size);
    uploader->waiting = upload;
    uploader->waiting_size += entry.size;
    uv_cond_signal(&uploader->has_work);
    if (++uploader->unfinished_count > uploader->sender_count && uploader->sender_count < MOST_SENDERS)
        add_sender(uploader);
}

void uploader_add(Uploader *uploader, Hash key, Bytes entry, bool may_be_there) {
    MapEntry *known = map_entry(&uploader->keys, bytes_of_hash(&key));
    if (known->value && may_be_there)
        return;
    if (!known->value)
        known->value = NEW(uploader->arena, bool);
    uv_mutex_lock(&uploader->lock);
    if (!uploader->is_closed)
        add_upload(uploader, key, entry, may_be_there, known->value);
    uv_mutex_unlock(&uploader->lock);
}

void uploader_give_up(Uploader *uploader) {
    uv_mutex_lock(&uploader->lock);
    close_queue(uploader);
    uv_mutex_unlock(&uploader->lock);
}

static void wait_for_the_rest(Uploader *uploader) {
    uint64_t longest = uploader->cache->access.timeout * TIMEOUTS_AT_THE_END;
    uv_mutex_lock(&uploader->lock);
    for (uint64_t now = uv_hrtime(), end = now + longest; uploader->unfinished_count && now < end; now = uv_hrtime())
        uv_cond_timedwait(&uploader->is_idle, &uploader->lock, end - now);
    if (uploader->waiting) {
        const char *text = text_format(&uploader->texts, "is too slow: %u results were still not uploaded after %.0f s",
                                       uploader->unfinished_count, (double)longest / 1e9);
        note_error(uploader, (ServerError){text, true});
    }
    close_queue(uploader);
    uv_mutex_unlock(&uploader->lock);
}

Uploads uploader_finish(Uploader *uploader) {
    wait_for_the_rest(uploader);
    for (Sender *sender = uploader->senders; sender < uploader->senders + uploader->sender_count; sender++) {
        uv_thread_join(&sender->thread);
        shared_client_close(&sender->client);
    }
    Uploads uploads = {uploader->sent_count, uploader->error};
    if (uploads.error.text)
        uploads.error.text = text_copy(uploader->arena, uploads.error.text);
    arena_free(&uploader->texts);
    uv_cond_destroy(&uploader->has_work);
    uv_cond_destroy(&uploader->is_idle);
    uv_mutex_destroy(&uploader->lock);
    return uploads;
}

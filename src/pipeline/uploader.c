#include "pipeline/uploader.h"

#include "base/map.h"

#include <stdlib.h>
#include <uv.h>

enum { MOST_SENDERS = 8, MOST_WAITING_BYTES = 512 << 20, PATIENCES_AT_THE_END = 5 };
// So many refusals, with no upload taken between, are about the writer or the server and not the entries.
enum { MOST_REFUSALS_IN_A_ROW = 32 };

typedef struct Parcel {
    struct Parcel *next;
    Hash key;
    bool may_be_there;
    bool *is_counted; // shared by the parcels of one key, which may be sent in any order
    size_t size;
    char entry[];
} Parcel;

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
    Parcel *waiting;
    size_t waiting_size;
    uint32_t unfinished_count, sent_count, refusals_in_a_row;
    bool is_closed;
    Arena texts;
    ServerTrouble trouble;
};

static Parcel *take_parcel(Uploader *uploader) {
    Parcel *parcel = uploader->waiting;
    uploader->waiting = parcel->next;
    uploader->waiting_size -= parcel->size;
    return parcel;
}

static void close_queue(Uploader *uploader) {
    for (; uploader->waiting; uploader->unfinished_count--)
        free(take_parcel(uploader));
    uploader->is_closed = true;
    uv_cond_broadcast(&uploader->has_work);
}

static void note_trouble(Uploader *uploader, ServerTrouble trouble) {
    if (trouble.text && !uploader->trouble.text)
        uploader->trouble = (ServerTrouble){text_copy(&uploader->texts, trouble.text), trouble.is_lasting};
    uploader->trouble.is_lasting |= trouble.is_lasting;
    if (trouble.is_lasting)
        close_queue(uploader);
}

// nginx refuses a blob that is too large with 413, and bazel-remote with 400. Many may be, and the next one fit.
static void note_upload(Uploader *uploader, bool is_sent, const SharedClient *client) {
    ServerTrouble trouble = client->trouble;
    bool counts = trouble.text && client->status != 400 && client->status != 413;
    uploader->refusals_in_a_row = is_sent ? 0 : uploader->refusals_in_a_row + counts;
    trouble.is_lasting |= uploader->refusals_in_a_row >= MOST_REFUSALS_IN_A_ROW;
    note_trouble(uploader, trouble);
}

static bool send_parcel(SharedClient *client, Arena *arena, const Parcel *parcel) {
    client->trouble = (ServerTrouble){0};
    if (parcel->may_be_there && (shared_has(client, arena, parcel->key) || client->trouble.is_lasting))
        return false;
    return shared_upload(client, arena, parcel->key, (Bytes){parcel->entry, parcel->size});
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
        Parcel *parcel = take_parcel(uploader);
        uv_mutex_unlock(&uploader->lock);
        arena_reset(&scratch);
        bool is_sent = send_parcel(&sender->client, &scratch, parcel);
        uv_mutex_lock(&uploader->lock);
        uploader->sent_count += is_sent && !*parcel->is_counted;
        *parcel->is_counted |= is_sent;
        free(parcel);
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
        note_trouble(uploader, sender->client.trouble);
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

static void add_parcel(Uploader *uploader, Hash key, Bytes entry, bool may_be_there, bool *is_counted) {
    Parcel *parcel = uploader->waiting_size < MOST_WAITING_BYTES ? malloc(sizeof *parcel + entry.size) : NULL;
    if (!parcel) {
        note_trouble(uploader,
                     (ServerTrouble){"takes uploads more slowly than they are made: some were dropped", false});
        return;
    }
    *parcel = (Parcel){uploader->waiting, key, may_be_there, is_counted, entry.size};
    memcpy(parcel->entry, entry.data, entry.size);
    uploader->waiting = parcel;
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
        add_parcel(uploader, key, entry, may_be_there, known->value);
    uv_mutex_unlock(&uploader->lock);
}

void uploader_give_up(Uploader *uploader) {
    uv_mutex_lock(&uploader->lock);
    close_queue(uploader);
    uv_mutex_unlock(&uploader->lock);
}

static void wait_for_the_rest(Uploader *uploader) {
    uint64_t longest = uploader->cache->access.patience * PATIENCES_AT_THE_END;
    uv_mutex_lock(&uploader->lock);
    for (uint64_t now = uv_hrtime(), end = now + longest; uploader->unfinished_count && now < end; now = uv_hrtime())
        uv_cond_timedwait(&uploader->is_idle, &uploader->lock, end - now);
    if (uploader->waiting) {
        const char *text = text_format(&uploader->texts, "is too slow: %u results were still not uploaded after %.0f s",
                                       uploader->unfinished_count, (double)longest / 1e9);
        note_trouble(uploader, (ServerTrouble){text, true});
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
    Uploads uploads = {uploader->sent_count, uploader->trouble};
    if (uploads.trouble.text)
        uploads.trouble.text = text_copy(uploader->arena, uploads.trouble.text);
    arena_free(&uploader->texts);
    uv_cond_destroy(&uploader->has_work);
    uv_cond_destroy(&uploader->is_idle);
    uv_mutex_destroy(&uploader->lock);
    return uploads;
}

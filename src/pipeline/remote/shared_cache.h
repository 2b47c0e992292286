// A team's cache on an HTTP server, in Bazel's layout.
//
// /ac/SHA-256 of a job's key holds an ActionResult, which names a blob at /cas/SHA-256 of its content. The blob is a
// zstd frame of the key and then the entry, so neither damage nor an answer meant for another job gets through.
#pragma once

#include "base/record.h"
#include "pipeline/remote/action_result.h"
#include "pipeline/remote/http.h"

#define SHARED_CACHE_VARIABLE "KILN_SHARED_CACHE"

typedef struct SharedCache {
    const char *url; // with no slash at its end; NULL if there is no shared cache
    HttpAccess access;
    bool writes;
} SharedCache;

// From the environment, which it then clears of these variables so that no other program gets to see or log them.
// Returns NULL, or a message.
const char *shared_cache_configure(Arena *arena, SharedCache *cache);
// The address without any credentials.
const char *shared_cache_name(const SharedCache *cache);

void put_shared_cache(Buffer *record, const SharedCache *cache);
SharedCache take_shared_cache(RecordReader *reader);

typedef struct ServerError {
    const char *text; // NULL for none; completes "the shared cache at ADDRESS ..."
    bool is_lasting;  // no more requests should be made; otherwise it may be about one entry alone
} ServerError;

// For one thread at a time.
typedef struct SharedClient {
    const SharedCache *cache;
    Http *http;
    ServerError error;    // the last; its text is in the arena of the call that met it
    bool has_had_success; // some request has succeeded
    // Of the last request: its status, or 0, and the nanoseconds that its last try took and that all of it did.
    long status;
    uint64_t answer_time, total_time;
} SharedClient;

// Returns false after an error.
bool shared_client_open(SharedClient *client, Arena *arena, const SharedCache *cache);
void shared_client_close(SharedClient *client);

bool shared_look_up(SharedClient *client, Arena *arena, Hash key, ActionResult *result);
// `data` is NULL if the entry is missing or bad.
Bytes shared_download(SharedClient *client, Arena *arena, Hash key, const ActionResult *result);
// Whether the server has both the result and its blob.
bool shared_has(SharedClient *client, Arena *arena, Hash key);
// Its errors are never lasting, since one refusal says little about the next upload.
bool shared_upload(SharedClient *client, Arena *arena, Hash key, Bytes entry);

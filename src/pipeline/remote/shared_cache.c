#include "pipeline/remote/shared_cache.h"

#include "base/files.h"
#include "base/programs.h"
#include "pipeline/cache/entry.h"

#include <zstd.h>

enum {
    DEFAULT_TIMEOUT_SECONDS = 2,
    LONGEST_TIMEOUT_SECONDS = 3600,
    LONGEST_RESULT = 64 << 10,
    LONGEST_BLOB = 256 << 20,
    COMPRESSION_LEVEL = 3,
};

static const char *take_variable(Arena *arena, const char *suffix) {
    const char *name = text_format(arena, SHARED_CACHE_VARIABLE "%s", suffix), *value = environment_value(arena, name);
    uv_os_unsetenv(name);
    return value ? text_trim(arena, bytes_of(value)) : NULL;
}

// A password with a slash in it would be taken for a path, and its user for the server.
static bool is_server_address(const char *url) {
    if (!text_starts_with(url, "http://") && !text_starts_with(url, "https://"))
        return false;
    const char *server = strstr(url, "//") + 2;
    return *server && *server != '/' && !strpbrk(url, "?# \t\r\n") && !strchr(server + strcspn(server, "/"), '@');
}

static const char *read_switch(Arena *arena, const char *text, bool *is_on) {
    const char *word = text_lower(arena, text ? text : "off");
    *is_on = strings_find(text_split(arena, "1 on true yes", " "), word) >= 0;
    if (*is_on || strings_find(text_split(arena, "0 off false no", " "), word) >= 0)
        return NULL;
    return SHARED_CACHE_VARIABLE "_WRITE must be 1 or 0";
}

// No message repeats a value, which may be a secret in the wrong variable.
const char *shared_cache_configure(Arena *arena, SharedCache *cache) {
    const char *url = take_variable(arena, ""), *writes = take_variable(arena, "_WRITE");
    const char *timeout = take_variable(arena, "_TIMEOUT");
    HttpAccess access = {.token = take_variable(arena, "_TOKEN"),
                         .user = take_variable(arena, "_USER"),
                         .password = take_variable(arena, "_PASSWORD"),
                         .region = take_variable(arena, "_S3_REGION"),
                         .authorities = take_variable(arena, "_CA")};
    *cache = (SharedCache){0};
    if (!url)
        return NULL;
    uint32_t seconds = DEFAULT_TIMEOUT_SECONDS;
    if (!is_server_address(url))
        return SHARED_CACHE_VARIABLE " must look like https://cache.example.com/kiln, with no query";
    if (timeout && (!text_to_number(timeout, &seconds) || !seconds || seconds > LONGEST_TIMEOUT_SECONDS))
        return SHARED_CACHE_VARIABLE "_TIMEOUT must be a number of seconds, from 1 to 3600";
    if (access.token && strpbrk(access.token, "\r\n"))
        return SHARED_CACHE_VARIABLE "_TOKEN has a line break in it";
    if (access.password && !access.user)
        return SHARED_CACHE_VARIABLE "_PASSWORD needs " SHARED_CACHE_VARIABLE "_USER";
    if (access.region && (!access.password || strpbrk(access.region, ": \t\r\n")))
        return SHARED_CACHE_VARIABLE "_S3_REGION must look like eu-west-1, and needs the key in " SHARED_CACHE_VARIABLE
                                     "_USER and the secret in " SHARED_CACHE_VARIABLE "_PASSWORD";
    access.timeout = seconds * UINT64_C(1000000000);
    access.authorities = access.authorities ? absolute_path(arena, access.authorities) : NULL;
    *cache = (SharedCache){text_from_bytes(arena, (Bytes){url, strlen(url) - text_ends_with(url, "/")}), access, false};
    return read_switch(arena, writes, &cache->writes);
}

const char *shared_cache_name(const SharedCache *cache) {
    const char *credentials_end = strrchr(cache->url, '@');
    return credentials_end ? credentials_end + 1 : strstr(cache->url, "//") + 2;
}

void put_shared_cache(Buffer *record, const SharedCache *cache) {
    const HttpAccess *access = &cache->access;
    const char *texts[] = {cache->url,       access->token,  access->user,
                           access->password, access->region, access->authorities};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        put_optional_text(record, texts[i]);
    put_wide_number(record, access->timeout);
    put_number(record, cache->writes);
}

SharedCache take_shared_cache(RecordReader *reader) {
    SharedCache cache;
    HttpAccess *access = &cache.access;
    const char **texts[] = {&cache.url,        &access->token,  &access->user,
                            &access->password, &access->region, &access->authorities};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = take_optional_text(reader);
    access->timeout = take_wide_number(reader);
    cache.writes = take_number(reader);
    return cache;
}

bool shared_client_open(SharedClient *client, Arena *arena, const SharedCache *cache) {
    *client = (SharedClient){.cache = cache, .http = http_open(arena, &cache->access)};
    if (!client->http)
        client->error = (ServerError){"needs libcurl, which cannot be loaded", true};
    return client->http;
}

void shared_client_close(SharedClient *client) {
    http_close(client->http);
}

static const char *blob_url(const SharedClient *client, Arena *arena, const Digest *digest) {
    return text_format(arena, "%s/cas/%s", client->cache->url, digest->hash);
}

static const char *result_url(const SharedClient *client, Arena *arena, Hash key) {
    Buffer action = {.arena = arena};
    put_text(&action, "kiln");
    put_hash(&action, key);
    return text_format(arena, "%s/ac/%s", client->cache->url, digest_of(buffer_bytes(&action)).hash);
}

// S3 answers 403 for a key that it lacks, unless the reader may list the bucket. So a 403 never ends the reading, and
// is worth a warning only where it is likelier to be about access. A writer's uploads report that.
static bool is_denial_a_miss(const SharedClient *client, const HttpAnswer *answer) {
    const SharedCache *cache = client->cache;
    bool has_credentials = cache->access.token || cache->access.user || strchr(cache->url, '@');
    return client->has_had_success || cache->writes || strstr(answer->body.data, "AccessDenied") ||
           (!answer->body.size && !has_credentials);
}

static const char *describe_failure(Arena *arena, const HttpAnswer *answer, const char *request) {
    if (answer->failure)
        return text_format(arena, "did not answer %s: %s", request, answer->failure);
    if (answer->status == 401 || answer->status == 403)
        return text_format(arena, "refused %s with status %ld: check the credentials", request, answer->status);
    if (answer->status == 407)
        return text_format(arena, "did not get %s: the proxy gave status 407", request);
    return text_format(arena, "answered %s with status %ld", request, answer->status);
}

// Returns whether the server did what it was asked. A missing entry is no error.
static bool is_success(SharedClient *client, Arena *arena, const HttpAnswer *answer, bool is_upload) {
    client->answer_time = answer->nanoseconds;
    client->total_time = answer->total_nanoseconds;
    long status = client->status = answer->failure ? 0 : answer->status;
    bool is_done = status / 100 == 2;
    bool is_miss = !is_upload && (status == 404 || (status == 403 && is_denial_a_miss(client, answer)));
    client->has_had_success |= is_done;
    if (!is_done && !is_miss)
        client->error = (ServerError){describe_failure(arena, answer, is_upload ? "an upload" : "a download"),
                                      !is_upload && status != 403};
    return is_done;
}

static void note_bad_entry(SharedClient *client) {
    client->error = (ServerError){"sent an entry that is damaged, or is not the one asked for", false};
}

bool shared_look_up(SharedClient *client, Arena *arena, Hash key, ActionResult *result) {
    HttpAnswer answer = http_get(client->http, arena, result_url(client, arena, key), LONGEST_RESULT);
    if (!is_success(client, arena, &answer, false))
        return false;
    if (!answer.is_too_long && action_result_read(answer.body, result) && result->output.size <= LONGEST_BLOB)
        return true;
    note_bad_entry(client);
    return false;
}

static Bytes unpack_blob(Arena *arena, Bytes blob, Hash key) {
    unsigned long long size = ZSTD_getFrameContentSize(blob.data, blob.size);
    if (size > LONGEST_BLOB)
        return (Bytes){0};
    char *content = arena_allocate_raw(arena, size);
    RecordReader reader = {{content, size}, ZSTD_decompress(content, size, blob.data, blob.size) != size};
    CacheEntry entry;
    bool is_good = hash_equal(take_hash(&reader), key) && entry_read(arena, reader.rest, &entry) && entry.succeeded;
    return is_good ? reader.rest : (Bytes){0};
}

Bytes shared_download(SharedClient *client, Arena *arena, Hash key, const ActionResult *result) {
    HttpAnswer answer = http_get(client->http, arena, blob_url(client, arena, &result->output), result->output.size);
    if (!is_success(client, arena, &answer, false))
        return (Bytes){0};
    bool is_whole = !answer.is_too_long && text_equal(digest_of(answer.body).hash, result->output.hash);
    Bytes entry = is_whole ? unpack_blob(arena, answer.body, key) : (Bytes){0};
    if (!entry.data)
        note_bad_entry(client);
    return entry;
}

bool shared_has(SharedClient *client, Arena *arena, Hash key) {
    ActionResult result;
    if (!shared_look_up(client, arena, key, &result))
        return false;
    HttpAnswer answer = http_head(client->http, arena, blob_url(client, arena, &result.output));
    return is_success(client, arena, &answer, false);
}

static Bytes pack_blob(Arena *arena, Hash key, Bytes entry) {
    Buffer content = {.arena = arena};
    put_hash(&content, key);
    buffer_append(&content, entry.data, entry.size);
    size_t room = ZSTD_compressBound(content.size);
    char *blob = arena_allocate_raw(arena, room);
    size_t size = ZSTD_compress(blob, room, content.data, content.size, COMPRESSION_LEVEL);
    return ZSTD_isError(size) || room > LONGEST_BLOB ? (Bytes){0} : (Bytes){blob, size};
}

static bool put(SharedClient *client, Arena *arena, const char *url, Bytes body) {
    HttpAnswer answer = http_put(client->http, arena, url, body);
    return is_success(client, arena, &answer, true);
}

// The blob goes first, so that no result names one that is not there yet.
bool shared_upload(SharedClient *client, Arena *arena, Hash key, Bytes entry) {
    CacheEntry read;
    Bytes blob = entry_read(arena, entry, &read) ? pack_blob(arena, key, entry) : (Bytes){0};
    if (!blob.data)
        return false;
    ActionResult result = {digest_of(blob), read.nanoseconds};
    return put(client, arena, blob_url(client, arena, &result.output), blob) &&
           put(client, arena, result_url(client, arena, key), action_result_write(arena, &result));
}

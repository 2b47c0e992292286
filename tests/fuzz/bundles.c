// What a game reads. Checksums are mended first, or they would stop every changed input at the door.
#include "fuzz.h"

#include "base/array.h"
#include "bundle/blob_store.h"
#include "bundle/describe.h"
#include "runtime/internal.h"

#include <kiln/lookup.h>
#include <kiln/reload.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { MOST_JOBS_USED = 8, MOST_FRAMES = 4 };

static void mend_index(char *bundle, size_t size) {
    uint32_t blob_count;
    if (size < BUNDLE_HEADER_SIZE)
        return;
    memcpy(&blob_count, bundle + BUNDLE_MAGIC_SIZE + 4, sizeof blob_count);
    size_t end = MIN(size, BUNDLE_HEADER_SIZE + (size_t)blob_count * BLOB_RECORD_SIZE);
    uint64_t hash = kiln_checksum(bundle + BUNDLE_HASHED_FROM, end - BUNDLE_HASHED_FROM);
    memcpy(bundle + BUNDLE_HASHED_FROM - sizeof hash, &hash, sizeof hash);
}

static void use_job(Arena *arena, const KilnBundle *bundle, KilnJobId job) {
    KilnJobInfo info = kiln_bundle_job(bundle, job);
    KilnOptionValue *options = NEW_ARRAY(arena, KilnOptionValue, info.option_count);
    for (uint32_t i = 0; i < info.option_count; i++)
        options[i] = (KilnOptionValue){info.options[i].name, kiln_bundle_job_value(bundle, job, i)};
    KilnError error;
    kiln_bundle_find(bundle, &(KilnQuery){.shader = info.shader}, &error);
    KilnQuery query = {info.shader, info.stage, info.target, options, info.option_count, info.source, info.entry};
    kiln_bundle_find(bundle, &query, &error);
    query.option_count = 0;
    const KilnLookup *lookup = kiln_bundle_lookup(bundle, &query, info.options, info.option_count, &error);
    uint32_t *numbers = NEW_ARRAY(arena, uint32_t, info.option_count);
    for (uint32_t i = 0; i < info.option_count; i++)
        numbers[i] = job % (info.options[i].value_count + 1);
    kiln_lookup_find(lookup, numbers, &error);
    kiln_bundle_free(bundle, lookup);
    kiln_bundle_free(bundle, kiln_bundle_load(bundle, job, &error));
    kiln_bundle_free(bundle, kiln_bundle_reflect(bundle, job, &error));
    const char *path = bundle_job_path(arena, bundle, job);
    REQUIRE(path[0] != '/' && !text_starts_with(path, "../") && !strstr(path, "/../"));
}

static bool use_bundle(Arena *arena, Bytes bytes) {
    KilnError error;
    KilnBundle *bundle = kiln_bundle_open_memory(bytes.data, bytes.size, NULL, &error);
    if (!bundle)
        return false;
    for (KilnJobId job = 0; job < MIN(kiln_bundle_job_count(bundle), (uint32_t)MOST_JOBS_USED); job++)
        use_job(arena, bundle, job);
    char found[64];
    kiln_bundle_found_list(bundle, found, sizeof found);
    Buffer text = {.arena = arena};
    bundle_list(&text, bundle, bytes.size % 16);
    bundle_sizes(&text, bundle);
    bundle_compare(&text, bundle, bundle);
    kiln_bundle_verify(bundle, &error);
    kiln_bundle_close(bundle);
    return true;
}

bool fuzz_bundle(Arena *arena, Bytes input) {
    mend_index((char *)input.data, input.size);
    return use_bundle(arena, input);
}

static bool use_catalog(Arena *arena, Bytes catalog, uint32_t version) {
    BlobStore store = store_create(arena);
    store.version = version;
    store_start_family(&store);
    for (int i = 0; i < 3; i++)
        store_add(&store, content_of(bytes_of(text_format(arena, "%d", i))));
    Bytes bundle;
    REQUIRE(!store_finish(&store, catalog, 1, (Bytes){0}, &bundle));
    return use_bundle(arena, bundle);
}

// What lies behind zstd and a hash: the input is taken for coded SPIR-V, for a reflection and for a catalog.
bool fuzz_blob(Arena *arena, Bytes input) {
    kiln_decode_spirv(cursor_over(input.data, input.size), NEW_ARRAY(arena, uint32_t, input.size), input.size);
    const KilnAllocator standard = {0};
    kiln_release(&standard, kiln_decode_reflection(input.data, input.size, &standard, NULL));
    return use_catalog(arena, input, BUNDLE_FIRST_VERSION) || use_catalog(arena, input, BUNDLE_VERSION);
}

static int listen_as_watcher(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path, path, strlen(path));
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    unlink(path);
    REQUIRE(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 && listen(listener, 1) == 0);
    return listener;
}

// The input is what a watcher sends. It comes in pieces, a frame apart.
bool fuzz_reload_client(Arena *arena, Bytes input) {
    static const char path[] = "mock.sock";
    int listener = listen_as_watcher(path);
    KilnBundle *bundle = kiln_bundle_open_file("shaders.kiln", NULL, NULL);
    KilnReload *reload = kiln_reload_start(bundle, &(KilnReloadOptions){.socket = path}, NULL);
    REQUIRE(reload);
    kiln_reload_poll(reload);
    int link = accept(listener, NULL, NULL);
    bool has_changed = false;
    for (size_t at = 0, piece = input.size / MOST_FRAMES + 1; at < input.size; at += piece) {
        send(link, input.data + at, MIN(piece, input.size - at), MSG_NOSIGNAL | MSG_DONTWAIT);
        KilnChanges changes = kiln_reload_poll(reload);
        FOR_EACH(const KilnChange, change, changes)
            use_job(arena, bundle, change->job);
        has_changed |= changes.count > 0;
    }
    close(link);
    close(listener);
    kiln_reload_stop(reload);
    kiln_bundle_close(bundle);
    return has_changed;
}

#include "bundle/blob_store.h"

#include "base/threads.h"
#include "bundle/encoding.h"
#include "runtime/internal.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <zstd.h>

// A load decompresses every base of a blob, so chains are short.
enum { LONGEST_CHAIN = 4, MOST_BASES_COMPARED = 64, SAMPLE_RATE = 8 };

struct NewBlob {
    uint64_t hash;
    uint32_t index, size, depth;
    BlobCoding coding;
    Bytes coded;
    Words samples; // sorted hashes of some of its runs of eight bytes
    const NewBlob *base;
    Bytes old_frame; // of a blob with the same content and base in the previous bundle
    char *frame;     // from malloc; NULL if the old one serves
    size_t frame_size;
};

Content content_of(Bytes bytes) {
    return (Content){bytes, hash_bytes(bytes)};
}

void store_start_family(BlobStore *store) {
    arena_reset(&store->family_arena);
    store->by_hash.arena = store->arena;
    store->bases.count = 0;
    store->slots = slots_create(&store->family_arena);
}

static Words sample(Arena *arena, Bytes bytes) {
    Words samples = {0};
    uint64_t run = 0;
    for (size_t i = 0; i < bytes.size; i++) {
        run = run << 8 | (uint8_t)bytes.data[i];
        uint32_t hash = (uint32_t)(run * 0x9E3779B97F4A7C15u >> 32);
        if (hash < UINT32_MAX / SAMPLE_RATE)
            ARRAY_PUSH(arena, samples, hash);
    }
    if (samples.count)
        qsort(samples.items, samples.count, sizeof *samples.items, compare_words);
    return samples;
}

static uint32_t count_shared(Words a, Words b) {
    uint32_t shared = 0;
    for (uint32_t i = 0, j = 0; i < a.count && j < b.count;) {
        uint32_t x = a.items[i], y = b.items[j];
        shared += x == y;
        i += x <= y;
        j += y <= x;
    }
    return shared;
}

static const NewBlob *choose_base(const BlobStore *store, const NewBlob *blob) {
    const NewBlob *best = NULL;
    uint32_t best_shared = 0, compared = 0;
    for (uint32_t i = store->bases.count; i-- > 0 && compared < MOST_BASES_COMPARED;) {
        const NewBlob *base = store->bases.items[i];
        if (blob->index - base->index > UINT16_MAX)
            break;
        if (base->coding != blob->coding)
            continue;
        compared++;
        uint32_t shared = count_shared(blob->samples, base->samples);
        if (shared > best_shared || (best && shared == best_shared && base->depth < best->depth)) {
            best = base;
            best_shared = shared;
        }
    }
    return best;
}

static NewBlob *add_blob(BlobStore *store, Bytes bytes) {
    Arena scratch = {0};
    Bytes coded = spirv_encode(&scratch, &store->slots, bytes);
    NewBlob *blob = NEW(store->arena, NewBlob);
    *blob = (NewBlob){kiln_checksum(bytes.data, bytes.size), store->blobs.count, (uint32_t)bytes.size,
                      .coding = coded.data ? CODING_SPIRV : CODING_PLAIN, .coded = coded.data ? coded : bytes};
    // The copy ends in a NUL, so no two blobs are adjacent in memory, which would change how zstd compresses them.
    blob->coded.data = text_from_bytes(store->arena, blob->coded);
    arena_free(&scratch);
    store->is_too_large |= MAX(bytes.size, coded.size) > BLOB_SIZE_LIMIT;
    ARRAY_PUSH(store->arena, store->blobs, blob);
    return blob;
}

uint32_t store_add(BlobStore *store, Content content) {
    MapEntry *entry = map_entry(&store->by_hash, bytes_of_hash(&content.hash));
    if (entry->value)
        return ((const NewBlob *)entry->value)->index;
    NewBlob *blob = entry->value = add_blob(store, content.bytes);
    blob->samples = sample(&store->family_arena, blob->coded);
    blob->base = choose_base(store, blob);
    blob->depth = blob->base ? blob->base->depth + 1 : 0;
    // zstd would take a prefix that starts with its dictionaries' magic number for one of them.
    if (blob->depth + 1 < LONGEST_CHAIN && !ZSTD_getDictID_fromDict(blob->coded.data, blob->coded.size))
        ARRAY_PUSH(store->arena, store->bases, blob);
    return blob->index;
}

static Bytes pair_key(uint64_t pair[2], uint64_t hash, uint64_t base_hash) {
    pair[0] = hash;
    pair[1] = base_hash;
    return (Bytes){(const char *)pair, 2 * sizeof *pair};
}

static Bytes prefix_of(const NewBlob *blob) {
    return blob->base ? blob->base->coded : (Bytes){0};
}

// Equal contents can be coded differently, if an edit to another permutation has moved their slots. The base must have
// kept its frame too: with another prefix, zstd might choose other matches.
static void try_old_frame(NewBlob *blob, ZSTD_DCtx *context) {
    Bytes prefix = prefix_of(blob);
    size_t size = ZSTD_findFrameCompressedSize(blob->old_frame.data, blob->old_frame.size);
    char *coded = !ZSTD_isError(size) && (!blob->base || blob->base->frame_size) ? malloc(blob->coded.size + 1) : NULL;
    bool is_equal = coded &&
                    ZSTD_decompress_usingDict(context, coded, blob->coded.size, blob->old_frame.data, size, prefix.data,
                                              prefix.size) == blob->coded.size &&
                    bytes_equal((Bytes){coded, blob->coded.size}, blob->coded);
    free(coded);
    blob->frame_size = is_equal ? size : 0;
}

static void find_old_frames(BlobStore *store, Bytes previous, uint64_t encoder) {
    KilnBundle *old = kiln_bundle_open_memory(previous.data, previous.size, NULL, NULL);
    Map old_blobs = {.arena = store->arena};
    uint64_t pair[2];
    bool is_usable = old && old->encoder == encoder && kiln_check_data_hash(old, NULL);
    for (uint32_t i = 0; is_usable && i < old->blob_count; i++) {
        Blob *blob = &old->blobs[i];
        uint64_t base_hash = blob->base_distance ? (blob - blob->base_distance)->hash : 0;
        map_entry(&old_blobs, pair_key(pair, blob->hash, base_hash))->value = blob;
    }
    ZSTD_DCtx *context = ZSTD_createDCtx();
    FOR_EACH(NewBlob *, item, store->blobs) {
        const Blob *blob = map_get(&old_blobs, pair_key(pair, (*item)->hash, (*item)->base ? (*item)->base->hash : 0));
        if (blob && context) {
            (*item)->old_frame = (Bytes){previous.data + blob->offset, blob->stored_size};
            try_old_frame(*item, context);
        }
    }
    ZSTD_freeDCtx(context);
    kiln_bundle_close(old);
}

typedef struct Compression {
    const BlobStore *store;
    int level;
    atomic_uint next;
} Compression;

// Leaves `frame_size` at 0 if it fails.
static void compress(NewBlob *blob, ZSTD_CCtx *context, Bytes prefix) {
    size_t capacity = ZSTD_compressBound(blob->coded.size);
    if (!(blob->frame = malloc(capacity)))
        return;
    ZSTD_CCtx_refPrefix(context, prefix.data, prefix.size);
    size_t size = ZSTD_compress2(context, blob->frame, capacity, blob->coded.data, blob->coded.size);
    blob->frame_size = ZSTD_isError(size) ? 0 : size;
}

static void compress_some(void *argument) {
    Compression *work = argument;
    ZSTD_CCtx *compressor = ZSTD_createCCtx();
    if (compressor)
        ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, work->level);
    for (uint32_t i; compressor && (i = work->next++) < work->store->blobs.count;) {
        NewBlob *blob = work->store->blobs.items[i];
        if (!blob->frame_size)
            compress(blob, compressor, prefix_of(blob));
    }
    ZSTD_freeCCtx(compressor);
}

// A frame that expands by more than readers accept is padded.
static void append_blob(Buffer *table, Buffer *data, const NewBlob *blob) {
    size_t growth = blob->coded.size - MIN(blob->coded.size, blob->base ? blob->base->coded.size : 0);
    size_t stored_size = MAX(blob->frame_size, (growth + BLOB_EXPANSION_LIMIT - 1) / BLOB_EXPANSION_LIMIT);
    encode_fixed(table, blob->hash, 8);
    encode_fixed(table, blob->size, 4);
    encode_fixed(table, blob->coded.size, 4);
    encode_fixed(table, stored_size, 4);
    encode_fixed(table, blob->base ? blob->index - blob->base->index : 0, 2);
    encode_fixed(table, blob->coding, 2);
    buffer_append(data, blob->frame ? blob->frame : blob->old_frame.data, blob->frame_size);
    for (size_t size = blob->frame_size; size < blob_aligned(stored_size); size++)
        encode_byte(data, 0);
}

static Bytes assemble(const BlobStore *store, uint64_t encoder) {
    Buffer table = {.arena = store->arena}, data = table, index = table, file = table;
    FOR_EACH(NewBlob *, blob, store->blobs)
        append_blob(&table, &data, *blob);
    encode_fixed(&index, BUNDLE_HEADER_SIZE + table.size + data.size, 8);
    encode_fixed(&index, kiln_checksum(data.data, data.size), 8);
    encode_fixed(&index, encoder, 8);
    buffer_append(&index, table.data, table.size);
    buffer_append_text(&file, BUNDLE_MAGIC);
    encode_fixed(&file, store->version, 4);
    encode_fixed(&file, store->blobs.count, 4);
    encode_fixed(&file, kiln_checksum(index.data, index.size), 8);
    buffer_append(&file, index.data, index.size);
    buffer_append(&file, data.data, data.size);
    return buffer_bytes(&file);
}

const char *store_finish(BlobStore *store, Bytes catalog, int level, Bytes previous, Bytes *file) {
    add_blob(store, catalog);
    arena_free(&store->family_arena);
    if (store->is_too_large)
        return "a bundle cannot hold a module of more than 256 MiB";
    const char *settings = text_format(store->arena, KILN_VERSION " %u %d", ZSTD_versionNumber(), level);
    uint64_t encoder = kiln_checksum(settings, strlen(settings));
    find_old_frames(store, previous, encoder);
    run_on_threads(store->blobs.count, compress_some, &(Compression){store, level, 0});
    bool is_compressed = true;
    FOR_EACH(NewBlob *, blob, store->blobs)
        is_compressed &= (*blob)->frame_size != 0;
    if (is_compressed)
        *file = assemble(store, encoder);
    FOR_EACH(NewBlob *, blob, store->blobs)
        free((*blob)->frame);
    return is_compressed ? NULL : "there is not enough memory to compress the bundle";
}

// From a blob's stored bytes to its content. Only the content's hash decides whether it is right.
#include "internal.h"

#define XXH_INLINE_ALL
#include <xxhash.h>
#define ZSTD_STATIC_LINKING_ONLY // for a context in the caller's memory
#include <zstd.h>

uint64_t kiln_checksum(const void *data, size_t size) {
    return XXH3_64bits(data, size);
}

bool kiln_read_bytes(const KilnBundle *bundle, uint64_t offset, void *data, size_t size, KilnError *error) {
    if (bundle->memory)
        memcpy(data, bundle->memory + offset, size);
    else if (!kiln_file_read(bundle->file, offset, data, size))
        return kiln_fail(error, KILN_ERROR_FILE, "cannot read %llu bytes of the bundle at %llu",
                         (unsigned long long)size, (unsigned long long)offset);
    return true;
}

// A blob and its bases.
typedef struct BlobChain {
    const Blob *links[BLOB_DEPTH_LIMIT + 1]; // the one with no base first
    uint32_t length, largest_coded, largest_stored;
} BlobChain;

static void collect_chain(BlobChain *chain, const Blob *blob) {
    chain->length = blob->depth + 1u;
    for (uint32_t i = chain->length; i-- > 0; blob -= blob->base_distance) {
        chain->links[i] = blob;
        if (blob->coded_size > chain->largest_coded)
            chain->largest_coded = blob->coded_size;
        if (blob->stored_size > chain->largest_stored)
            chain->largest_stored = blob->stored_size;
    }
}

static bool report_damage(const KilnBundle *bundle, const Blob *blob, KilnError *error) {
    return kiln_fail(error, KILN_ERROR_DAMAGED, "the bundle is damaged: blob %u, at byte %llu, fails its check",
                     (unsigned)(blob - bundle->blobs), (unsigned long long)blob->offset);
}

// A byte must lie between `prefix` and `coded`, or zstd would take the one for the start of the other.
static bool decompress(const KilnBundle *bundle, const Blob *blob, ZSTD_DCtx *context, uint8_t *stored,
                       const uint8_t *prefix, uint8_t *coded, KilnError *error) {
    if (!kiln_read_bytes(bundle, blob->offset, stored, blob->stored_size, error))
        return false;
    size_t size = ZSTD_findFrameCompressedSize(stored, blob->stored_size);
    if (!ZSTD_isError(size))
        size = ZSTD_decompress_usingDict(context, coded, blob->coded_size, stored, size, blob->depth ? prefix : NULL,
                                         blob->depth ? (blob - blob->base_distance)->coded_size : 0);
    return size == blob->coded_size || report_damage(bundle, blob, error);
}

static ZSTD_DCtx *context_in(uint8_t *room, KilnError *error) {
    ZSTD_DCtx *context = ZSTD_initStaticDCtx(room, ZSTD_estimateDCtxSize());
    if (!context)
        kiln_fail(error, KILN_ERROR_MEMORY, "the allocator's memory is not aligned");
    return context;
}

static bool decode(const Blob *blob, const uint8_t *coded, uint8_t *content) {
    if (blob->coding == CODING_PLAIN)
        memcpy(content, coded, blob->size);
    else if (!kiln_decode_spirv(cursor_over(coded, blob->coded_size), (uint32_t *)(void *)content, blob->size / 4))
        return false;
    content[blob->size] = 0;
    return kiln_checksum(content, blob->size) == blob->hash;
}

static bool unpack_into(const KilnBundle *bundle, const Blob *blob, uint8_t *content, KilnError *error) {
    BlobChain chain;
    memset(&chain, 0, sizeof chain);
    collect_chain(&chain, blob);
    size_t context_size = ZSTD_estimateDCtxSize(), coded_room = (size_t)chain.largest_coded + 1;
    uint8_t *room = (uint8_t *)kiln_allocate(
        &bundle->allocator, (uint64_t)context_size + 2 * (uint64_t)coded_room + chain.largest_stored, error);
    if (!room)
        return false;
    ZSTD_DCtx *context = context_in(room, error);
    uint8_t *coded[2] = {room + context_size, room + context_size + coded_room}, *stored = coded[1] + coded_room;
    bool is_right = context != NULL;
    for (uint32_t link = 0; is_right && link < chain.length; link++)
        is_right = decompress(bundle, chain.links[link], context, stored, coded[~link & 1], coded[link & 1], error);
    if (is_right && !decode(blob, coded[blob->depth & 1], content))
        is_right = report_damage(bundle, blob, error);
    kiln_release(&bundle->allocator, room);
    return is_right;
}

uint8_t *kiln_unpack_blob(const KilnBundle *bundle, uint32_t index, size_t margin, const KilnAllocator *allocator,
                          KilnError *error) {
    const Blob *blob = &bundle->blobs[index];
    uint8_t *memory = (uint8_t *)kiln_allocate(allocator, margin + blob->size + 1, error);
    if (memory && unpack_into(bundle, blob, memory + margin, error))
        return memory;
    kiln_release(allocator, memory);
    return NULL;
}

// The blobs that have this one as their base. Blob 0 has no base, so it stands for none.
typedef struct BaseBlobs {
    uint32_t first_child, next_sibling;
} BaseBlobs;

// Depth first, so that each blob is decompressed once and only one chain is held.
static bool check_family(const KilnBundle *bundle, const BaseBlobs *bases, uint32_t index, ZSTD_DCtx *context,
                         const uint8_t *prefix, KilnError *error) {
    const Blob *blob = &bundle->blobs[index];
    uint8_t *content = (uint8_t *)kiln_allocate(&bundle->allocator,
                                                (uint64_t)blob->size + 1 + blob->coded_size + blob->stored_size, error);
    if (!content)
        return false;
    uint8_t *coded = content + blob->size + 1;
    bool is_right = decompress(bundle, blob, context, coded + blob->coded_size, prefix, coded, error) &&
                    (decode(blob, coded, content) || report_damage(bundle, blob, error));
    for (uint32_t child = bases[index].first_child; is_right && child; child = bases[child].next_sibling)
        is_right = check_family(bundle, bases, child, context, coded, error);
    kiln_release(&bundle->allocator, content);
    return is_right;
}

bool kiln_check_blobs(const KilnBundle *bundle, KilnError *error) {
    size_t context_size = (size_t)blob_aligned(ZSTD_estimateDCtxSize());
    uint8_t *room = (uint8_t *)kiln_allocate(&bundle->allocator,
                                             context_size + (uint64_t)bundle->blob_count * sizeof(BaseBlobs), error);
    if (!room)
        return false;
    ZSTD_DCtx *context = context_in(room, error);
    BaseBlobs *bases = (BaseBlobs *)memset(room + context_size, 0, bundle->blob_count * sizeof(BaseBlobs));
    for (uint32_t i = bundle->blob_count; context && i-- > 0;) {
        if (bundle->blobs[i].depth) {
            BaseBlobs *base = &bases[i - bundle->blobs[i].base_distance];
            bases[i].next_sibling = base->first_child;
            base->first_child = i;
        }
    }
    bool is_right = context != NULL;
    for (uint32_t i = 0; is_right && i < bundle->blob_count; i++)
        is_right = bundle->blobs[i].depth || check_family(bundle, bases, i, context, NULL, error);
    kiln_release(&bundle->allocator, room);
    return is_right;
}

bool kiln_check_data_hash(const KilnBundle *bundle, KilnError *error) {
    uint8_t piece[8192];
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    for (uint64_t at = bundle->blobs[0].offset; at < bundle->size; at += sizeof piece) {
        size_t size = bundle->size - at < sizeof piece ? (size_t)(bundle->size - at) : sizeof piece;
        if (!kiln_read_bytes(bundle, at, piece, size, error))
            return false;
        XXH3_64bits_update(&state, piece, size);
    }
    return XXH3_64bits_digest(&state) == bundle->data_hash ||
           kiln_fail(error, KILN_ERROR_DAMAGED, "the bundle is damaged: its data fails its checksum");
}

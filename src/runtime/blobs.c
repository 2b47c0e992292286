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

// A blob and its bases, and room to unpack them in.
typedef struct Chain {
    const Blob *links[BLOB_DEPTH_LIMIT + 1]; // the one with no base first
    uint32_t length, largest_coded, largest_stored;
    ZSTD_DCtx *context;
    uint8_t *stored, *coded[2];
} Chain;

static void collect_chain(Chain *chain, const Blob *blob) {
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

static bool decompress_link(const KilnBundle *bundle, const Chain *chain, uint32_t link, KilnError *error) {
    const Blob *blob = chain->links[link];
    if (!kiln_read_bytes(bundle, blob->offset, chain->stored, blob->stored_size, error))
        return false;
    size_t size = ZSTD_findFrameCompressedSize(chain->stored, blob->stored_size);
    if (!ZSTD_isError(size))
        size = ZSTD_decompress_usingDict(chain->context, chain->coded[link & 1], blob->coded_size, chain->stored, size,
                                         link ? chain->coded[~link & 1] : NULL,
                                         link ? chain->links[link - 1]->coded_size : 0);
    return size == blob->coded_size || report_damage(bundle, blob, error);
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
    Chain chain;
    memset(&chain, 0, sizeof chain);
    collect_chain(&chain, blob);
    // A byte lies between the two buffers, or zstd would take a prefix for the start of its output.
    size_t context_size = ZSTD_estimateDCtxSize(), coded_room = (size_t)chain.largest_coded + 1;
    uint8_t *room = (uint8_t *)kiln_allocate(
        &bundle->allocator, (uint64_t)context_size + 2 * (uint64_t)coded_room + chain.largest_stored, error);
    if (!room)
        return false;
    chain.context = ZSTD_initStaticDCtx(room, context_size);
    chain.coded[0] = room + context_size;
    chain.coded[1] = chain.coded[0] + coded_room;
    chain.stored = chain.coded[1] + coded_room;
    bool is_right = chain.context || kiln_fail(error, KILN_ERROR_MEMORY, "the allocator's memory is not aligned");
    for (uint32_t link = 0; is_right && link < chain.length; link++)
        is_right = decompress_link(bundle, &chain, link, error);
    if (is_right && !decode(blob, chain.coded[blob->depth & 1], content))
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

// The header and the table of blobs. Every size is held against the file's own before anything is allocated for it.
#include "internal.h"

static bool is_plausible(const Blob *blob, const Blob *base) {
    uint64_t most = (uint64_t)blob->stored_size * BLOB_EXPANSION_LIMIT + (base ? base->coded_size : 0);
    if (blob->depth > BLOB_DEPTH_LIMIT || blob->coded_size > most || blob->coded_size > BLOB_SIZE_LIMIT)
        return false;
    if (blob->coding == CODING_SPIRV)
        return blob->size % 4 == 0 && blob->size / 4 <= blob->coded_size;
    return blob->coding == CODING_PLAIN && blob->size == blob->coded_size;
}

static bool read_table(KilnBundle *bundle, ByteCursor *table, uint64_t offset) {
    for (uint32_t i = 0; i < bundle->blob_count; i++) {
        Blob *blob = &bundle->blobs[i];
        blob->offset = offset;
        blob->hash = cursor_fixed(table, 8);
        blob->size = (uint32_t)cursor_fixed(table, 4);
        blob->coded_size = (uint32_t)cursor_fixed(table, 4);
        blob->stored_size = (uint32_t)cursor_fixed(table, 4);
        blob->base_distance = (uint16_t)cursor_fixed(table, 2);
        blob->coding = (uint8_t)cursor_byte(table);
        if (cursor_byte(table) != 0 || blob->base_distance > i)
            return false;
        const Blob *base = blob->base_distance ? blob - blob->base_distance : NULL;
        blob->depth = (uint8_t)(base ? base->depth + 1 : 0);
        offset += blob_aligned(blob->stored_size);
        if (!is_plausible(blob, base) || offset > bundle->size)
            return false;
    }
    return offset == bundle->size;
}

static bool parse_index(KilnBundle *bundle, const uint8_t *index, size_t size, uint64_t hash, KilnError *error) {
    ByteCursor cursor = cursor_over(index + BUNDLE_HASHED_FROM, size - BUNDLE_HASHED_FROM);
    if (kiln_checksum(cursor.at, cursor_left(&cursor)) != hash)
        return kiln_fail(error, KILN_ERROR_DAMAGED, "the bundle is damaged: its index fails its checksum");
    uint64_t stated_size = cursor_fixed(&cursor, 8);
    if (stated_size != bundle->size)
        return kiln_fail(error, KILN_ERROR_DAMAGED, "the bundle is damaged: it has %llu bytes, and should have %llu",
                         (unsigned long long)bundle->size, (unsigned long long)stated_size);
    bundle->data_hash = cursor_fixed(&cursor, 8);
    bundle->encoder = cursor_fixed(&cursor, 8);
    bundle->blobs = (Blob *)kiln_allocate(&bundle->allocator, (uint64_t)bundle->blob_count * sizeof(Blob), error);
    return bundle->blobs && (read_table(bundle, &cursor, size) ||
                             kiln_fail(error, KILN_ERROR_DAMAGED, "the bundle is damaged: its sizes do not add up"));
}

static bool read_header(KilnBundle *bundle, uint64_t *index_hash, KilnError *error) {
    uint8_t header[BUNDLE_HASHED_FROM] = {0};
    size_t size = bundle->size < sizeof header ? (size_t)bundle->size : sizeof header;
    if (size && !kiln_read_bytes(bundle, 0, header, size, error))
        return false;
    if (memcmp(header, BUNDLE_MAGIC, BUNDLE_MAGIC_SIZE) != 0)
        return kiln_fail(error, KILN_ERROR_NOT_A_BUNDLE, "this is not a Kiln bundle");
    ByteCursor cursor = cursor_over(header + BUNDLE_MAGIC_SIZE, sizeof header - BUNDLE_MAGIC_SIZE);
    uint32_t version = (uint32_t)cursor_fixed(&cursor, 4);
    if (version > BUNDLE_VERSION)
        return kiln_fail(error, KILN_ERROR_VERSION, "the bundle has format %u, and this library reads up to %d",
                         (unsigned)version, BUNDLE_VERSION);
    bundle->version = version;
    bundle->blob_count = (uint32_t)cursor_fixed(&cursor, 4);
    *index_hash = cursor_fixed(&cursor, 8);
    return (version && bundle->blob_count) || kiln_fail(error, KILN_ERROR_DAMAGED, "the bundle's header is damaged");
}

static bool read_index(KilnBundle *bundle, KilnError *error) {
    uint64_t hash = 0;
    if (!read_header(bundle, &hash, error))
        return false;
    uint64_t size = BUNDLE_HEADER_SIZE + (uint64_t)bundle->blob_count * BLOB_RECORD_SIZE;
    if (size > bundle->size)
        return kiln_fail(error, KILN_ERROR_DAMAGED, "the bundle is damaged: it ends within its index");
    uint8_t *index = (uint8_t *)kiln_allocate(&bundle->allocator, size, error);
    bool is_read = index && kiln_read_bytes(bundle, 0, index, (size_t)size, error) &&
                   parse_index(bundle, index, (size_t)size, hash, error);
    kiln_release(&bundle->allocator, index);
    return is_read;
}

static KilnBundle *open_bundle(const void *memory, intptr_t file, uint64_t size, const KilnAllocator *allocator,
                               KilnError *error) {
    const KilnAllocator standard = {NULL, NULL, NULL};
    KilnBundle *bundle = (KilnBundle *)kiln_allocate(allocator ? allocator : &standard, sizeof *bundle, error);
    if (!bundle) {
        kiln_file_close(file);
        return NULL;
    }
    memset(bundle, 0, sizeof *bundle);
    bundle->allocator = allocator ? *allocator : standard;
    bundle->memory = (const uint8_t *)memory;
    bundle->file = file;
    bundle->size = size;
    if (read_index(bundle, error) && kiln_read_catalog(bundle, error))
        return bundle;
    kiln_bundle_close(bundle);
    return NULL;
}

KilnBundle *kiln_bundle_open_file(const char *path, const KilnAllocator *allocator, KilnError *error) {
    uint64_t size = 0;
    intptr_t file = kiln_file_open(path, &size, error);
    return file == KILN_NO_FILE ? NULL : open_bundle(NULL, file, size, allocator, error);
}

KilnBundle *kiln_bundle_open_memory(const void *data, size_t size, const KilnAllocator *allocator, KilnError *error) {
    return open_bundle(data, KILN_NO_FILE, data ? size : 0, allocator, error);
}

void kiln_bundle_close(KilnBundle *bundle) {
    if (!bundle)
        return;
    KilnAllocator allocator = bundle->allocator;
    kiln_file_close(bundle->file);
    kiln_release_catalog(bundle);
    kiln_release(&allocator, bundle->blobs);
    kiln_release(&allocator, bundle);
}

bool kiln_bundle_verify(const KilnBundle *bundle, KilnError *error) {
    return kiln_check_blobs(bundle, error) && kiln_check_data_hash(bundle, error);
}

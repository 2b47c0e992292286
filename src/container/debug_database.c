// A shader's PDB is Microsoft's multi-stream file, with a container in its sixth stream. In blocks: the header, two
// maps of free blocks, the list of the directory's blocks, the directory, and the streams one after another.
#include "container/container.h"

enum { BLOCK_SIZE = 512, DIRECTORY_LIST_BLOCK = 3, IDENTITY_STREAM = 1, CONTAINER_STREAM = 5, STREAM_COUNT };

static const char magic[32] = "Microsoft C/C++ MSF 7.00\r\n\032DS";

static uint32_t blocks_for(size_t size) {
    return (uint32_t)((size + BLOCK_SIZE - 1) / BLOCK_SIZE);
}

static void put_numbers(Buffer *buffer, const uint32_t *numbers, size_t count) {
    buffer_append(buffer, numbers, count * sizeof *numbers);
}

// A version, a time stamp, an age and the shader hash, then an empty table of named streams.
static Bytes identity_stream(Arena *arena, Container container) {
    enum { VISUAL_C_7 = 20000404 };
    Buffer stream = {.arena = arena};
    put_numbers(&stream, (const uint32_t[]){VISUAL_C_7, 0, 1}, 3);
    buffer_append(&stream, shader_hash_of(container).data, DIGEST_SIZE);
    put_numbers(&stream, (const uint32_t[]){0, 0, 1, 0, 0, 0, 0}, 7);
    return buffer_bytes(&stream);
}

static Bytes container_stream(Arena *arena, Container container) {
    static const char *const names[] = {"ILDB", "STAT", "ILDN", "HASH"};
    Container kept = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        container_set(arena, &kept, names[i], container_part(container, names[i]));
    return container_write_unsigned(arena, kept);
}

static void put_block_numbers(Buffer *file, uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        put_number(file, first + i);
    pad_to_multiple(file, BLOCK_SIZE);
}

Bytes debug_database(Arena *arena, Container container) {
    const Bytes streams[STREAM_COUNT] = {
        [IDENTITY_STREAM] = identity_stream(arena, container), [CONTAINER_STREAM] = container_stream(arena, container)};
    uint32_t stream_blocks = blocks_for(streams[IDENTITY_STREAM].size) + blocks_for(streams[CONTAINER_STREAM].size);
    uint32_t directory_size = (1 + STREAM_COUNT + stream_blocks) * (uint32_t)sizeof(uint32_t);
    uint32_t directory = DIRECTORY_LIST_BLOCK + blocks_for(blocks_for(directory_size) * sizeof(uint32_t));
    uint32_t first_stream = directory + blocks_for(directory_size);

    Buffer file = {.arena = arena};
    buffer_append(&file, magic, sizeof magic);
    put_numbers(
        &file, (const uint32_t[]){BLOCK_SIZE, 1, first_stream + stream_blocks, directory_size, 0, DIRECTORY_LIST_BLOCK},
        6);
    pad_to_multiple(&file, (size_t)DIRECTORY_LIST_BLOCK * BLOCK_SIZE);
    put_block_numbers(&file, directory, blocks_for(directory_size));
    put_number(&file, STREAM_COUNT);
    for (int i = 0; i < STREAM_COUNT; i++)
        put_number(&file, (uint32_t)streams[i].size);
    put_block_numbers(&file, first_stream, stream_blocks);
    for (int i = 0; i < STREAM_COUNT; i++) {
        if (streams[i].size)
            buffer_append(&file, streams[i].data, streams[i].size);
        pad_to_multiple(&file, BLOCK_SIZE);
    }
    return buffer_bytes(&file);
}

// `blocks` lists them.
static Bytes read_stream(Arena *arena, Bytes file, size_t block_size, RecordReader *blocks, size_t size) {
    Buffer stream = {.arena = arena};
    while (stream.size < size && !(blocks->failed |= size > file.size)) {
        Bytes block = bytes_within(file, take_number(blocks) * block_size, MIN(block_size, size - stream.size));
        blocks->failed |= !block.data;
        buffer_append(&stream, block.data, block.size);
    }
    return blocks->failed ? (Bytes){0} : (Bytes){stream.data, stream.size};
}

Bytes debug_database_container(Arena *arena, Bytes file) {
    uint32_t header[6], sizes[STREAM_COUNT];
    if (file.size < sizeof magic + sizeof header || memcmp(file.data, magic, sizeof magic) != 0)
        return (Bytes){0};
    memcpy(header, file.data + sizeof magic, sizeof header);
    size_t block_size = MAX(header[0], 1u);
    RecordReader list = reader_at(file, header[5] * block_size);
    Bytes directory = read_stream(arena, file, block_size, &list, header[3]), stream = {0};
    RecordReader counts = reader_at(directory, 0);
    size_t count = take_count(&counts);
    for (int i = 0; i < STREAM_COUNT; i++)
        sizes[i] = take_number(&counts);
    RecordReader blocks = reader_at(directory, (1 + count) * sizeof(uint32_t));
    for (int i = 0; i < STREAM_COUNT && count >= STREAM_COUNT; i++)
        stream = read_stream(arena, file, block_size, &blocks, sizes[i]);
    return stream;
}

bool is_debug_database(Bytes file) {
    Arena arena = {0};
    bool has_container = is_container(debug_database_container(&arena, file));
    arena_free(&arena);
    return has_container;
}

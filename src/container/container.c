#include "container/container.h"

#include "ir/direct3d/extensions.h"

#include <md5.h>

enum { NAME_SIZE = 4, HASHED_FROM = NAME_SIZE + DIGEST_SIZE, HEADER_SIZE = 32, PART_HEADER_SIZE = 8, VERSION = 1 };

void pad_to_multiple(Buffer *buffer, size_t multiple) {
    while (buffer->size % multiple)
        buffer_append_char(buffer, 0);
}

bool is_container(Bytes file) {
    return bytes_equal(bytes_within(file, 0, NAME_SIZE), bytes_of(CONTAINER_MAGIC));
}

static bool read_part(Arena *arena, Bytes file, size_t start, Container *container) {
    RecordReader length = reader_at(file, start + NAME_SIZE);
    ContainerPart part = {.content = bytes_within(file, start + PART_HEADER_SIZE, take_number(&length))};
    if (!part.content.data)
        return false;
    memcpy(part.name, file.data + start, NAME_SIZE);
    ARRAY_PUSH(arena, *container, part);
    return true;
}

bool container_read(Arena *arena, Bytes file, Container *container) {
    RecordReader header = reader_at(file, HASHED_FROM);
    uint32_t version = take_number(&header), size = take_number(&header);
    *container = (Container){0};
    for (uint32_t count = take_count(&header); count; count--) {
        if (!read_part(arena, file, take_number(&header), container))
            return false;
    }
    bool has_short_hash = container_part(*container, "HASH").data && !shader_hash_of(*container).data;
    return is_container(file) && !header.failed && version == VERSION && size == file.size && !has_short_hash;
}

Bytes container_part(Container container, const char *name) {
    FOR_EACH(const ContainerPart, part, container)
        if (text_equal(part->name, name))
            return part->content;
    return (Bytes){0};
}

// PRIV, whose size may be odd, comes last.
static size_t rank_of(const char *name) {
    static const char order[] = "SFI0 ISG1 OSG1 PSG1 VERS RDAT PSV0 RTS0 ILDB STAT ILDN HASH DXIL PRIV";
    const char *found = strstr(order, name);
    return found ? (size_t)(found - order) : 0;
}

void container_set(Arena *arena, Container *container, const char *name, Bytes content) {
    ContainerPart added = {.content = content};
    memcpy(added.name, name, NAME_SIZE);
    Container changed = {0};
    FOR_EACH(const ContainerPart, part, *container) {
        if (added.content.data && rank_of(part->name) > rank_of(name)) {
            ARRAY_PUSH(arena, changed, added);
            added.content.data = NULL;
        }
        if (!text_equal(part->name, name))
            ARRAY_PUSH(arena, changed, *part);
    }
    if (added.content.data)
        ARRAY_PUSH(arena, changed, added);
    *container = changed;
}

static void put_part(Buffer *file, const char *name, Bytes content) {
    buffer_append(file, name, NAME_SIZE);
    put_number(file, (uint32_t)content.size);
    buffer_append(file, content.data, content.size);
}

static Buffer lay_out(Arena *arena, Container container) {
    size_t offset = HEADER_SIZE + container.count * sizeof(uint32_t), size = offset;
    FOR_EACH(const ContainerPart, part, container)
        size += PART_HEADER_SIZE + part->content.size;
    Buffer file = {.arena = arena};
    buffer_reserve(&file, size);
    buffer_append(&file, (const char[HASHED_FROM]){CONTAINER_MAGIC}, HASHED_FROM);
    put_number(&file, VERSION);
    put_number(&file, (uint32_t)size);
    put_number(&file, container.count);
    FOR_EACH(const ContainerPart, part, container) {
        put_number(&file, (uint32_t)offset);
        offset += PART_HEADER_SIZE + part->content.size;
    }
    FOR_EACH(const ContainerPart, part, container)
        put_part(&file, part->name, part->content);
    return file;
}

// MD5's rounds with a padding of its own: the length comes first in the last block, and again at its end.
static void find_container_hash(Bytes file, char *hash) {
    enum { END_MARK = 0x80 };
    const uint8_t *data = (const uint8_t *)file.data + HASHED_FROM;
    uint32_t size = (uint32_t)(file.size - HASHED_FROM), rest = size % MD5_BLOCK_LENGTH;
    MD5_CTX rounds;
    MD5Init(&rounds);
    for (uint32_t done = 0; done < size - rest; done += MD5_BLOCK_LENGTH)
        MD5Transform(rounds.state, data + done);
    uint32_t bits = size << 3, closing = size << 1 | 1;
    bool overflows = rest + sizeof bits + sizeof closing >= MD5_BLOCK_LENGTH;
    uint8_t tail[2 * MD5_BLOCK_LENGTH] = {0};
    uint8_t *last = tail + (overflows ? MD5_BLOCK_LENGTH : 0), *remainder = tail + (overflows ? 0 : sizeof bits);
    memcpy(remainder, data + size - rest, rest);
    remainder[rest] = END_MARK;
    memcpy(last, &bits, sizeof bits);
    memcpy(last + MD5_BLOCK_LENGTH - sizeof closing, &closing, sizeof closing);
    for (const uint8_t *block = tail; block <= last; block += MD5_BLOCK_LENGTH)
        MD5Transform(rounds.state, block);
    memcpy(hash, rounds.state, DIGEST_SIZE);
}

Bytes container_write_unsigned(Arena *arena, Container container) {
    Buffer file = lay_out(arena, container);
    return buffer_bytes(&file);
}

enum { PREVIEW_MARK = 2 };

// A preview's shader gets a mark in place of the hash, which Direct3D takes only with its experimental models on.
Bytes container_write(Arena *arena, Container container) {
    Buffer file = lay_out(arena, container);
    uint32_t model = read_program_part(container_part(container, "DXIL")).model;
    if (model > NEWEST_RELEASED_MINOR)
        memset(file.data + NAME_SIZE, model == LINKER_MODEL_MINOR ? 0 : PREVIEW_MARK, DIGEST_SIZE);
    else
        find_container_hash(buffer_bytes(&file), file.data + NAME_SIZE);
    return buffer_bytes(&file);
}

bool container_is_signed(Bytes file) {
    char hash[DIGEST_SIZE];
    find_container_hash(file, hash);
    return !memcmp(hash, file.data + NAME_SIZE, DIGEST_SIZE);
}

bool container_is_signed_or_preview(Bytes file, Container container) {
    char mark[DIGEST_SIZE];
    memset(mark, PREVIEW_MARK, sizeof mark);
    bool is_preview = read_program_part(container_part(container, "DXIL")).model > NEWEST_RELEASED_MINOR;
    return (is_preview && !memcmp(mark, file.data + NAME_SIZE, sizeof mark)) || container_is_signed(file);
}

Bytes reflection_parts(Arena *arena, Container container) {
    static const char *const names[] = {"STAT", "RDAT"};
    Buffer file = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (container_part(container, names[i]).data)
            put_part(&file, names[i], container_part(container, names[i]));
    return buffer_bytes(&file);
}

Bytes root_signature_alone(Arena *arena, Container container) {
    Container alone = {0};
    container_set(arena, &alone, "RTS0", container_part(container, "RTS0"));
    return container_write(arena, alone);
}

Bytes container_at_start(Bytes bytes) {
    RecordReader size = reader_at(bytes, HASHED_FROM + sizeof(uint32_t));
    return bytes_within(bytes, 0, take_number(&size));
}

static bool read_reflection_parts(Arena *arena, Bytes file, Container *container) {
    for (size_t start = 0; file.size - start > PART_HEADER_SIZE;) {
        if (!read_part(arena, file, start, container))
            return false;
        start += PART_HEADER_SIZE + ARRAY_LAST(*container).content.size;
    }
    return true;
}

bool container_read_any(Arena *arena, Bytes file, Container *container) {
    Bytes inner = debug_database_container(arena, file);
    if (inner.data || is_container(file))
        return container_read(arena, container_at_start(inner.data ? inner : file), container);
    *container = (Container){0};
    if (bytes_equal(bytes_within(file, 0, NAME_SIZE), bytes_of("STAT")))
        return read_reflection_parts(arena, file, container);
    container_set(arena, container, "DXIL", file);
    return bytes_equal(bytes_within(file, PART_HEADER_SIZE, NAME_SIZE), bytes_of("DXIL"));
}

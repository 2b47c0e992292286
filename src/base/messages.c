#include "base/messages.h"

#include "base/files.h"

size_t message_begin(Buffer *stream) {
    put_number(stream, 0);
    return stream->size;
}

void message_end(Buffer *stream, size_t start) {
    uint32_t size = (uint32_t)(stream->size - start);
    memcpy(stream->data + start - sizeof size, &size, sizeof size);
}

bool message_take(Bytes *stream, RecordReader *message) {
    RecordReader reader = {.rest = *stream};
    uint32_t size = take_count(&reader);
    if (reader.failed)
        return false;
    *message = (RecordReader){.rest = {reader.rest.data, size}};
    *stream = (Bytes){reader.rest.data + size, reader.rest.size - size};
    return true;
}

void stream_keep(Buffer *stream, Bytes rest) {
    if (rest.size)
        memmove(stream->data, rest.data, rest.size);
    stream->size = rest.size;
}

bool message_send(uv_file file, const Buffer *record) {
    Buffer stream = {.arena = record->arena};
    size_t start = message_begin(&stream);
    buffer_append(&stream, record->data, record->size);
    message_end(&stream, start);
    return descriptor_write(file, buffer_bytes(&stream)) == 0;
}

RecordReader message_receive(Arena *arena, uv_file file) {
    uint32_t size;
    if (!descriptor_read_exactly(file, &size, sizeof size))
        return (RecordReader){.failed = true};
    char *data = arena_allocate_raw(arena, size);
    return (RecordReader){.rest = {data, size}, .failed = !descriptor_read_exactly(file, data, size)};
}

#include "spirv/raw_writer.h"

#include <assert.h>

Bytes in_native_byte_order(Arena *arena, Bytes binary) {
    const uint32_t swapped_magic = __builtin_bswap32(SpvMagicNumber);
    if (binary.size < sizeof swapped_magic || memcmp(binary.data, &swapped_magic, sizeof swapped_magic) != 0)
        return binary;
    uint32_t *words = arena_copy(arena, binary.data, binary.size);
    for (size_t i = 0; i < binary.size / sizeof *words; i++)
        words[i] = __builtin_bswap32(words[i]);
    return (Bytes){(const char *)words, binary.size};
}

Buffer raw_start_copy(Arena *arena, Bytes binary) {
    Buffer copy = {.arena = arena};
    buffer_reserve(&copy, binary.size);
    buffer_append(&copy, binary.data, HEADER_WORDS * sizeof(uint32_t));
    return copy;
}

void raw_append_text(Buffer *module, Bytes text) {
    buffer_append(module, text.data, text.size);
    buffer_append(module, &(uint32_t){0}, sizeof(uint32_t) - text.size % sizeof(uint32_t));
}

void raw_finish(Buffer *module, size_t start) {
    uint32_t *instruction = (uint32_t *)(module->data + start);
    size_t length = (module->size - start) / sizeof *instruction;
    assert(length <= UINT16_MAX);
    *instruction = (uint32_t)length << SpvWordCountShift | raw_opcode(instruction);
}

Bytes take_source_piece(Bytes *text) {
    size_t size = MIN(text->size, (size_t)LONGEST_SOURCE_PIECE);
    for (int i = 0; i < 3 && size < text->size && (text->data[size] & 0xC0) == 0x80; i++)
        size--;
    *text = (Bytes){text->data + size, text->size - size};
    return (Bytes){text->data - size, size};
}

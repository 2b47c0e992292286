// Builds a binary module from the words of another.
#pragma once

#include "spirv/raw.h"

enum { SOURCE_WORDS_BEFORE_TEXT = 4, LONGEST_SOURCE_PIECE = 0xFFF0 * 4 };

// The string that starts at a word of the instruction, which must end within it.
static inline const char *raw_text(const uint32_t *instruction, uint32_t word) {
    return (const char *)&instruction[word];
}

// The module itself, or a copy if its bytes must be swapped.
Bytes in_native_byte_order(Arena *arena, Bytes binary);

// Starts a module with the header of `binary`, and room for the rest of it.
Buffer raw_start_copy(Arena *arena, Bytes binary);
void raw_append_text(Buffer *module, Bytes text);
// Sets the length of the last instruction, which starts at the byte `start`.
void raw_finish(Buffer *module, size_t start);

// Takes as much text as one instruction holds, without splitting a UTF-8 character.
Bytes take_source_piece(Bytes *text);

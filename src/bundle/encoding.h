// Writes what src/runtime/cursor.h reads.
#pragma once

#include "base/text.h"
#include "runtime/format.h"

static inline void encode_byte(Buffer *bytes, uint32_t byte) {
    buffer_append_char(bytes, (char)byte);
}

static inline void encode_fixed(Buffer *bytes, uint64_t number, unsigned size) {
    for (unsigned i = 0; i < size; i++)
        encode_byte(bytes, (uint8_t)(number >> 8 * i));
}

static inline void encode_number(Buffer *bytes, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        encode_byte(bytes, (uint8_t)(number | 0x80));
    encode_byte(bytes, (uint32_t)number);
}

static inline void encode_text(Buffer *bytes, const char *text) {
    buffer_append(bytes, text, strlen(text) + 1);
}

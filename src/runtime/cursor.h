// Reads bytes that may be damaged. Running past the end sets `failed`, which sticks, and gives zeros and empty texts.
#ifndef KILN_RUNTIME_CURSOR_H
#define KILN_RUNTIME_CURSOR_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct ByteCursor {
    const uint8_t *at, *end;
    bool failed;
} ByteCursor;

static inline ByteCursor cursor_over(const void *data, size_t size) {
    ByteCursor cursor = {(const uint8_t *)data, (const uint8_t *)data + size, false};
    return cursor;
}

static inline size_t cursor_left(const ByteCursor *cursor) {
    return (size_t)(cursor->end - cursor->at);
}

static inline uint32_t cursor_fail(ByteCursor *cursor) {
    cursor->at = cursor->end;
    cursor->failed = true;
    return 0;
}

static inline uint32_t cursor_byte(ByteCursor *cursor) {
    return cursor->at < cursor->end ? *cursor->at++ : cursor_fail(cursor);
}

// Little-endian.
static inline uint64_t cursor_fixed(ByteCursor *cursor, unsigned size) {
    uint64_t number = 0;
    for (unsigned i = 0; i < size; i++)
        number |= (uint64_t)cursor_byte(cursor) << 8 * i;
    return number;
}

// LEB128.
static inline uint64_t cursor_wide_number(ByteCursor *cursor) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint32_t byte = cursor_byte(cursor);
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
    return cursor_fail(cursor);
}

static inline uint32_t cursor_number(ByteCursor *cursor) {
    return cursor->at < cursor->end && *cursor->at < 0x80 ? *cursor->at++ : (uint32_t)cursor_wide_number(cursor);
}

// The length of a list whose items take at least `item_size` of the bytes that are left.
static inline uint32_t cursor_count(ByteCursor *cursor, size_t item_size) {
    uint32_t count = cursor_number(cursor);
    return count <= cursor_left(cursor) / item_size ? count : cursor_fail(cursor);
}

static inline const char *cursor_text(ByteCursor *cursor) {
    const uint8_t *start = cursor->at, *nul = (const uint8_t *)memchr(start, 0, cursor_left(cursor));
    if (!nul) {
        cursor_fail(cursor);
        return "";
    }
    cursor->at = nul + 1;
    return (const char *)start;
}

#endif

// Strings in an arena, and a buffer to build them in.
#pragma once

#include "base/arena.h"

#include <stdarg.h>
#include <stdbool.h>

// A view of text or of binary data that somebody else owns.
typedef struct Bytes {
    const char *data;
    size_t size;
} Bytes;

static inline Bytes bytes_of(const char *text) {
    return (Bytes){text, strlen(text)};
}

// Of a variable that has no padding, as a map's key.
#define BYTES_OF(variable) ((Bytes){(const char *)&(variable), sizeof(variable)})

static inline bool bytes_equal(Bytes a, Bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool text_equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static inline bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool is_word_character(char c) {
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_';
}

bool text_ends_with(const char *text, const char *suffix);
bool text_equal_ignoring_case(const char *a, const char *b); // ASCII letters only
char *text_from_bytes(Arena *arena, Bytes bytes);
char *text_copy(Arena *arena, const char *text);
char *text_lower(Arena *arena, const char *text); // ASCII letters only
PRINTF_LIKE(2) char *text_format(Arena *arena, const char *format, ...);
char *text_format_list(Arena *arena, const char *format, va_list arguments);

static inline Bytes bytes_copy(Arena *arena, Bytes bytes) {
    return (Bytes){arena_copy(arena, bytes.data, bytes.size), bytes.size};
}

// `{.arena = arena}` is empty. Once anything is appended, `data` ends in a NUL that `size` does not count.
typedef struct Buffer {
    Arena *arena;
    char *data;
    size_t size, capacity;
} Buffer;

// Makes room for `added` more bytes.
void buffer_reserve(Buffer *buffer, size_t added);
void buffer_append_text(Buffer *buffer, const char *text);
PRINTF_LIKE(2) void buffer_format(Buffer *buffer, const char *format, ...);

static inline void buffer_append(Buffer *buffer, const void *data, size_t size) {
    if (size >= buffer->capacity - buffer->size)
        buffer_reserve(buffer, size);
    char *end = buffer->data + buffer->size;
    buffer->size += size;
    if (size)
        memcpy(end, data, size);
    end[size] = 0;
}

static inline void buffer_append_char(Buffer *buffer, char character) {
    buffer_append(buffer, &character, 1);
}

static inline const char *buffer_text(const Buffer *buffer) {
    return buffer->data ? buffer->data : "";
}

static inline Bytes buffer_bytes(const Buffer *buffer) {
    return (Bytes){buffer_text(buffer), buffer->size};
}

// Whether the word is in the text, and is not just part of a longer one.
bool text_has_word(const char *text, const char *word);

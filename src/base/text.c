#include "base/text.h"

#include <stdio.h>

bool text_ends_with(const char *text, const char *suffix) {
    size_t text_length = strlen(text), suffix_length = strlen(suffix);
    return text_length >= suffix_length && text_equal(text + text_length - suffix_length, suffix);
}

// Not tolower, which follows the locale of the program that links Kiln.
static int ascii_lower(char character) {
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

bool text_equal_ignoring_case(const char *a, const char *b) {
    while (*a && ascii_lower(*a) == ascii_lower(*b))
        a++, b++;
    return *a == *b;
}

char *text_lower(Arena *arena, const char *text) {
    char *lower = text_copy(arena, text);
    for (char *at = lower; *at; at++)
        *at = (char)ascii_lower(*at);
    return lower;
}

char *text_from_bytes(Arena *arena, Bytes bytes) {
    char *text = arena_allocate_raw(arena, bytes.size + 1);
    if (bytes.size)
        memcpy(text, bytes.data, bytes.size);
    text[bytes.size] = 0;
    return text;
}

char *text_copy(Arena *arena, const char *text) {
    return text_from_bytes(arena, bytes_of(text));
}

void buffer_reserve(Buffer *buffer, size_t added) {
    size_t wanted = buffer->size + added + 1;
    if (wanted <= buffer->capacity)
        return;
    size_t capacity = MAX(wanted, buffer->capacity * 2);
    buffer->data = arena_grow(buffer->arena, buffer->data, buffer->capacity, capacity);
    buffer->capacity = capacity;
}

static void buffer_format_list(Buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    char small[256];
    size_t length = (size_t)vsnprintf(small, sizeof small, format, arguments);
    if (length < sizeof small) {
        buffer_append(buffer, small, length);
    } else {
        buffer_reserve(buffer, length);
        vsnprintf(buffer->data + buffer->size, length + 1, format, again);
        buffer->size += length;
    }
    va_end(again);
}

char *text_format_list(Arena *arena, const char *format, va_list arguments) {
    Buffer buffer = {.arena = arena};
    buffer_format_list(&buffer, format, arguments);
    return buffer.data;
}

char *text_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

void buffer_append_text(Buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(buffer, format, arguments);
    va_end(arguments);
}

bool text_has_word(const char *text, const char *word) {
    for (const char *at = text; *word && (at = strstr(at, word)); at++)
        if ((at == text || !is_word_character(at[-1])) && !is_word_character(at[strlen(word)]))
            return true;
    return false;
}

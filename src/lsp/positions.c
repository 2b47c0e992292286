#include "lsp/positions.h"

#include "base/path.h"

#include <ctype.h>
#include <stdlib.h>

TextLines lines_of_text(Arena *arena, Bytes text) {
    TextLines lines = {.text = text};
    ARRAY_PUSH(arena, lines.starts, 0);
    for (const char *next = text.data; (next += strcspn(next, "\r\n")) < text.data + text.size; next++)
        if (*next == '\n' || (*next == '\r' && next[1] != '\n'))
            ARRAY_PUSH(arena, lines.starts, (uint32_t)(next + 1 - text.data));
    return lines;
}

Bytes line_text(const TextLines *lines, uint32_t line) {
    const char *text = lines->text.data;
    size_t start = line < lines->starts.count ? lines->starts.items[line] : lines->text.size;
    size_t end = line < lines->starts.count - 1 ? lines->starts.items[line + 1] : lines->text.size;
    while (end > start && (text[end - 1] == '\n' || text[end - 1] == '\r'))
        end--;
    return (Bytes){text + start, end - start};
}

// Moves past one character, and returns its length in UTF-16. A byte that is not UTF-8 is a character by itself.
static uint32_t step(const char **text) {
    size_t length = **text & 0x80 ? utf8_length(*text) : 1;
    *text += MAX(length, 1u);
    return length == 4 ? 2 : 1;
}

uint32_t utf16_length(Bytes text) {
    uint32_t length = 0;
    for (const char *next = text.data; next < text.data + text.size;)
        length += step(&next);
    return length;
}

TextPosition position_of_offset(const TextLines *lines, uint32_t offset) {
    const uint32_t *starts = lines->starts.items;
    uint32_t line = 0;
    offset = MIN(offset, (uint32_t)lines->text.size);
    for (uint32_t count = lines->starts.count; count > 1; count -= count / 2)
        if (starts[line + count / 2] <= offset)
            line += count / 2;
    return (TextPosition){line, utf16_length((Bytes){lines->text.data + starts[line], offset - starts[line]})};
}

uint32_t offset_of_position(const TextLines *lines, TextPosition position) {
    Bytes line = line_text(lines, position.line);
    const char *next = line.data;
    for (uint32_t length = 0; length < position.character && next < line.data + line.size;)
        length += step(&next);
    return (uint32_t)(next - lines->text.data);
}

static void write_position(JsonWriter *json, const char *key, TextPosition position) {
    json_open_object(json, key);
    json_write_number(json, "line", position.line);
    json_write_number(json, "character", position.character);
    json_close_object(json);
}

void write_range(JsonWriter *json, const char *key, TextPosition start, TextPosition end) {
    json_open_object(json, key);
    write_position(json, "start", start);
    write_position(json, "end", end);
    json_close_object(json);
}

void write_span(JsonWriter *json, const char *key, const TextLines *lines, uint32_t begin, uint32_t end) {
    write_range(json, key, position_of_offset(lines, begin), position_of_offset(lines, end));
}

const char *path_of_uri(Arena *arena, const char *uri) {
    if (!text_starts_with(uri, "file:/"))
        return NULL;
    uri += text_starts_with(uri, "file://localhost/") ? strlen("file://localhost")
           : text_starts_with(uri, "file:///")        ? strlen("file://")
                                                      : strlen("file:");
    Buffer path = {.arena = arena};
    for (; *uri; uri++) {
        bool is_escape = *uri == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]);
        buffer_append_char(&path, is_escape ? (char)strtol((char[]){uri[1], uri[2], 0}, NULL, 16) : *uri);
        uri += is_escape ? 2 : 0;
    }
    return path_tidy(arena, path.data + (HAS_DRIVES && path.size > 2 && path.data[2] == ':'));
}

const char *uri_of_path(Arena *arena, const char *path) {
    Buffer uri = {.arena = arena};
    buffer_append_text(&uri, text_starts_with(path, "//") ? "file:" : *path == '/' ? "file://" : "file:///");
    for (; *path; path++) {
        if (is_word_character(*path) || strchr("/.-~:", *path))
            buffer_append_char(&uri, *path);
        else
            buffer_format(&uri, "%%%02X", (unsigned char)*path);
    }
    return uri.data;
}

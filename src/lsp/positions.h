// The protocol's positions, which count UTF-16, and its names for files.
#pragma once

#include "base/array.h"
#include "base/json.h"

typedef struct TextPosition {
    uint32_t line, character; // both from 0
} TextPosition;

// The text is followed by a NUL. A line ends in LF, CRLF or CR.
typedef struct TextLines {
    Bytes text;
    Words starts;
} TextLines;

TextLines lines_of_text(Arena *arena, Bytes text);
// Without its ending. Past the last line it is empty.
Bytes line_text(const TextLines *lines, uint32_t line);
uint32_t utf16_length(Bytes text);
TextPosition position_of_offset(const TextLines *lines, uint32_t offset);
// A position past the end of its line, or of the text, stands for that end.
uint32_t offset_of_position(const TextLines *lines, TextPosition position);

void write_range(JsonWriter *json, const char *key, TextPosition start, TextPosition end);
void write_span(JsonWriter *json, const char *key, const TextLines *lines, uint32_t begin, uint32_t end);

// NULL unless it is a file's.
const char *path_of_uri(Arena *arena, const char *uri);
const char *uri_of_path(Arena *arena, const char *path);

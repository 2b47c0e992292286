// Writes JSON straight into a buffer: building a tree first would cost more than compiling a small shader.
#pragma once

#include "base/text.h"

#include <stdint.h>

// `{.text.arena = arena}` is an empty one. With `indented` it writes one item a line.
typedef struct JsonWriter {
    Buffer text;
    bool indented;
    uint32_t depth;
    uint32_t one_line_depth; // of the outermost container that is kept on one line, or 0
    bool has_item;           // the innermost container has one already
} JsonWriter;

// In each of these, `key` is NULL for an array's item and for the outermost value.
void json_open_object(JsonWriter *json, const char *key);
void json_open_array(JsonWriter *json, const char *key);
void json_close_object(JsonWriter *json);
void json_close_array(JsonWriter *json);
// Keeps the container that was just opened on one line, with all that is in it.
void json_keep_on_one_line(JsonWriter *json);

// NULL gives null. A byte that is not UTF-8 becomes U+FFFD.
void json_write_text(JsonWriter *json, const char *key, const char *text);
void json_write_number(JsonWriter *json, const char *key, uint64_t number);
void json_write_flag(JsonWriter *json, const char *key, bool flag);
// `value` is JSON already.
void json_write_raw(JsonWriter *json, const char *key, const char *value);

// Of the character that starts with this byte, which is not ASCII; 0 if it is not UTF-8.
size_t utf8_length(const char *character);

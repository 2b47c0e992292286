#include "base/json.h"

size_t utf8_length(const char *character) {
    const uint8_t *text = (const uint8_t *)character;
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = *text >= 0xF8 ? 0 : *text >= 0xF0 ? 4 : *text >= 0xE0 ? 3 : *text >= 0xC0 ? 2 : 0;
    uint32_t code = *text & (0x7F >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3F);
    }
    return code < least[length] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF) ? 0 : length;
}

static void append_string(Buffer *buffer, const char *text) {
    buffer_append_char(buffer, '"');
    for (const uint8_t *next = (const uint8_t *)text; *next;) {
        size_t length = 0;
        while (next[length] >= ' ' && next[length] < 0x80 && next[length] != '"' && next[length] != '\\')
            length++;
        if (length || (length = utf8_length((const char *)next)))
            buffer_append(buffer, next, length);
        else if (*next == '"' || *next == '\\' || *next == '\n')
            buffer_format(buffer, "\\%c", *next == '\n' ? 'n' : *next);
        else
            buffer_format(buffer, "\\u%04x", *next < ' ' ? *next : 0xFFFD);
        next += MAX(length, 1u);
    }
    buffer_append_char(buffer, '"');
}

static bool breaks_lines(const JsonWriter *json) {
    return json->indented && !json->one_line_depth;
}

static void break_line(JsonWriter *json) {
    static const char indent[] = "\n                                                                ";
    buffer_append(&json->text, indent, MIN(1 + 2 * (size_t)json->depth, sizeof indent - 1));
}

static void start_item(JsonWriter *json, const char *key) {
    if (json->has_item && json->depth)
        buffer_append(&json->text, ", ", json->one_line_depth && json->indented ? 2 : 1);
    if (breaks_lines(json) && json->depth)
        break_line(json);
    json->has_item = true;
    if (key) {
        append_string(&json->text, key);
        buffer_append(&json->text, ": ", json->indented ? 2 : 1);
    }
}

static void open_container(JsonWriter *json, const char *key, char bracket) {
    start_item(json, key);
    buffer_append_char(&json->text, bracket);
    json->depth++;
    json->has_item = false;
}

static void close_container(JsonWriter *json, char bracket) {
    json->depth--;
    if (json->has_item && breaks_lines(json))
        break_line(json);
    if (json->depth < json->one_line_depth)
        json->one_line_depth = 0;
    buffer_append_char(&json->text, bracket);
    json->has_item = true;
}

void json_open_object(JsonWriter *json, const char *key) {
    open_container(json, key, '{');
}

void json_open_array(JsonWriter *json, const char *key) {
    open_container(json, key, '[');
}

void json_close_object(JsonWriter *json) {
    close_container(json, '}');
}

void json_close_array(JsonWriter *json) {
    close_container(json, ']');
}

void json_keep_on_one_line(JsonWriter *json) {
    if (!json->one_line_depth)
        json->one_line_depth = json->depth;
}

void json_write_raw(JsonWriter *json, const char *key, const char *value) {
    start_item(json, key);
    buffer_append_text(&json->text, value);
}

void json_write_text(JsonWriter *json, const char *key, const char *text) {
    start_item(json, key);
    if (text)
        append_string(&json->text, text);
    else
        buffer_append_text(&json->text, "null");
}

void json_write_number(JsonWriter *json, const char *key, uint64_t number) {
    char digits[24] = {0}, *first = digits + sizeof digits - 1;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    json_write_raw(json, key, first);
}

void json_write_flag(JsonWriter *json, const char *key, bool flag) {
    json_write_raw(json, key, flag ? "true" : "false");
}

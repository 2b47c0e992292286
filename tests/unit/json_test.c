#include "base/json.h"
#include "check.h"

static const char *sample(Arena *arena, bool indented) {
    JsonWriter json = {.text.arena = arena, .indented = indented};
    json_open_object(&json, NULL);
    json_open_array(&json, "none");
    json_close_array(&json);
    json_open_array(&json, "list");
    json_keep_on_one_line(&json);
    json_write_number(&json, NULL, UINT64_MAX);
    json_write_text(&json, NULL, NULL);
    json_close_array(&json);
    json_write_flag(&json, "on", true);
    json_close_object(&json);
    return json.text.data;
}

static const char *quoted(Arena *arena, const char *text) {
    JsonWriter json = {.text.arena = arena};
    json_write_text(&json, NULL, text);
    return json.text.data;
}

int main(void) {
    Arena arena = {0};
    CHECK_TEXT(sample(&arena, false), "{\"none\":[],\"list\":[18446744073709551615,null],\"on\":true}");
    CHECK_TEXT(sample(&arena, true),
               "{\n  \"none\": [],\n  \"list\": [18446744073709551615, null],\n  \"on\": true\n}");
    CHECK_TEXT(quoted(&arena, "a\"\\\n\t\xC3\xA9\xF0\x9F\x94\xA5"), "\"a\\\"\\\\\\n\\u0009\xC3\xA9\xF0\x9F\x94\xA5\"");
    CHECK_TEXT(quoted(&arena, "\xE9 \xC0\x80 \xE2\x82"), "\"\\ufffd \\ufffd\\ufffd \\ufffd\\ufffd\"");
    arena_free(&arena);
    return 0;
}

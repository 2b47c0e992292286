#include "cost/report/page.h"

static const unsigned char html[] = {
#include "page.html.inc"
};

static const unsigned char style[] = {
#include "page.css.inc"
};

// All the scripts, in the order of CMakeLists.txt. Each uses only those before it.
static const unsigned char scripts[] = {
#include "project.js.inc"
};

// In JSON, a '<' can only be in a string. Without any, no name can end the element or start a comment.
static void append_data(Buffer *page, Bytes data) {
    for (const char *at = data.data; *at;) {
        size_t length = strcspn(at, "<");
        buffer_append(page, at, length);
        buffer_append_text(page, at[length] ? "\\u003c" : "");
        at += length + (at[length] != 0);
    }
}

// Appends the template up to the mark, and returns what follows that.
static const char *append_until(Buffer *page, const char *template, const char *mark) {
    const char *end = strstr(template, mark);
    buffer_append(page, template, (size_t)(end - template));
    return end + strlen(mark);
}

Bytes page_with_data(Arena *arena, Bytes data) {
    Buffer page = {.arena = arena};
    const char *rest = append_until(&page, (const char *)html, "/* style */");
    buffer_append_text(&page, (const char *)style);
    rest = append_until(&page, rest, "/* data */");
    append_data(&page, data);
    rest = append_until(&page, rest, "/* scripts */");
    buffer_append_text(&page, (const char *)scripts);
    buffer_append_text(&page, rest);
    return buffer_bytes(&page);
}

#include "base/strings.h"

#include "platform/system.h"

static bool is_space(char character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

char *text_trim(Arena *arena, Bytes text) {
    while (text.size && is_space(*text.data))
        text.data++, text.size--;
    while (text.size && is_space(text.data[text.size - 1]))
        text.size--;
    return text_from_bytes(arena, text);
}

Strings text_split(Arena *arena, const char *text, const char *separators) {
    Strings parts = {0};
    for (size_t length; *text; text += length + (text[length] != 0)) {
        length = strcspn(text, separators);
        const char *part = text_trim(arena, (Bytes){text, length});
        if (*part)
            ARRAY_PUSH(arena, parts, part);
    }
    return parts;
}

const char *take_line(Arena *arena, const char **text) {
    const char *line = *text;
    size_t length = strcspn(line, "\n");
    *text += length + (line[length] != 0);
    return text_from_bytes(arena, (Bytes){line, length - (length && line[length - 1] == '\r')});
}

Strings text_lines(Arena *arena, const char *text) {
    Strings lines = {0};
    while (*text)
        ARRAY_PUSH(arena, lines, take_line(arena, &text));
    return lines;
}

bool text_to_number(const char *text, uint32_t *number) {
    uint64_t value = 0;
    const char *at = text;
    for (; *at >= '0' && *at <= '9' && value <= UINT32_MAX; at++)
        value = value * 10 + (uint64_t)(*at - '0');
    *number = (uint32_t)value;
    return at != text && !*at && value <= UINT32_MAX;
}

const char *strings_join(Arena *arena, Strings strings, const char *separator) {
    Buffer joined = {.arena = arena};
    for (uint32_t i = 0; i < strings.count; i++) {
        if (i)
            buffer_append_text(&joined, separator);
        buffer_append_text(&joined, strings.items[i]);
    }
    return buffer_text(&joined);
}

void strings_append(Arena *arena, Strings *strings, Strings added) {
    FOR_EACH(const char *, text, added)
        ARRAY_PUSH(arena, *strings, *text);
}

int strings_find(Strings strings, const char *text) {
    for (uint32_t i = 0; i < strings.count; i++)
        if (text_equal(strings.items[i], text))
            return (int)i;
    return -1;
}

// Letters may be added, dropped, changed or swapped with their neighbours.
static size_t edit_distance(const char *a, const char *b) {
    enum { LONGEST = 64 };
    size_t rows[3][LONGEST + 1], height = strlen(a), width = strlen(b);
    if (height > LONGEST || width > LONGEST)
        return SIZE_MAX;
    for (size_t i = 0; i <= height; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= width; j++) {
            row[j] = i && j ? MIN(above[j - 1] + (a[i - 1] != b[j - 1]), MIN(above[j], row[j - 1]) + 1) : i + j;
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[height % 3][width];
}

bool is_misspelling(const char *text, const char *word) {
    return !text_equal(text, word) && (text_equal_ignoring_case(text, word) ||
                                       edit_distance(text, word) <= MAX(strlen(text) / 3, strlen(text) > 1));
}

const char *strings_nearest(Strings candidates, const char *text) {
    const char *nearest = NULL;
    size_t least = MAX(strlen(text) / 3, (size_t)2) + 1;
    FOR_EACH(const char *, candidate, candidates) {
        size_t distance = edit_distance(text, *candidate);
        if (distance < least) {
            least = distance;
            nearest = *candidate;
        }
    }
    return nearest;
}

bool split_words(Arena *arena, const char *text, Strings *words) {
    char quote = 0;
    while (*text) {
        if (is_space(*text)) {
            text++;
            continue;
        }
        Buffer word = {.arena = arena};
        for (; *text && (quote || !is_space(*text)); text++) {
            if (*text == '\\' && text[1] == '"' && quote != '\'')
                buffer_append_char(&word, *++text);
            else if (quote ? *text == quote : *text == '"' || (*text == '\'' && strchr(text + 1, '\'')))
                quote = quote ? 0 : *text;
            else
                buffer_append_char(&word, *text);
        }
        ARRAY_PUSH(arena, *words, buffer_text(&word));
    }
    return !quote;
}

// Backslashes count only before a quote, where two stand for one.
static void append_windows_word(Buffer *line, const char *word) {
    buffer_append_char(line, '"');
    for (; *word; word++) {
        char next = word[strspn(word, "\\")];
        if (next == '"' || !next)
            buffer_append_char(line, '\\');
        buffer_append_char(line, *word);
    }
    buffer_append_char(line, '"');
}

static void append_shell_word(Buffer *line, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
    if (*word && !word[strspn(word, plain)]) {
        buffer_append_text(line, word);
        return;
    }
    if (!HAS_POSIX_SHELL) {
        append_windows_word(line, word);
        return;
    }
    buffer_append_char(line, '\'');
    for (; *word; word++)
        buffer_append(line, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    buffer_append_char(line, '\'');
}

const char *shell_command(Arena *arena, Strings words) {
    Buffer line = {.arena = arena};
    FOR_EACH(const char *, word, words) {
        if (line.size)
            buffer_append_char(&line, ' ');
        append_shell_word(&line, *word);
    }
    return buffer_text(&line);
}

bool strings_add_once(Arena *arena, Strings *strings, const char *text) {
    bool is_new = strings_find(*strings, text) < 0;
    if (is_new)
        ARRAY_PUSH(arena, *strings, text);
    return is_new;
}

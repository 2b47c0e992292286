#include "glsl/withheld_values.h"

#include <assert.h>

#define WITHHELD "kiln_withheld_value"
#define DIGITS "0123456789"

enum { LONGEST_NAME = 256, MOST_DIGITS = 9, MOST_HEX_DIGITS = 8 };

// Each of these two returns the end of what starts at `text`, or NULL if glslang might find fault with it.
static const char *skip_number(const char *text) {
    bool is_hex = text_starts_with(text, "0x");
    const char *digits = is_hex ? text + 2 : text;
    size_t count = strspn(digits, is_hex ? DIGITS "abcdefABCDEF" : DIGITS);
    const char *end = digits + count;
    if (!count || count > (is_hex ? MOST_HEX_DIGITS : MOST_DIGITS) || (!is_hex && *text == '0' && count > 1))
        return NULL;
    if (*end == '.' && !is_hex) {
        end += 1 + MIN(strspn(end + 1, DIGITS), (size_t)MOST_DIGITS);
        end += *end == 'f';
    } else {
        end += *end == 'u';
    }
    return is_word_character(*end) || *end == '.' ? NULL : end;
}

static const char *skip_plain_token(const char *text) {
    if (strchr(DIGITS, *text))
        return skip_number(text);
    if (strchr(" +-*(),<>|&!", *text))
        return text + 1;
    size_t length = 0;
    while (is_word_character(text[length]))
        length++;
    return length && length <= LONGEST_NAME ? text + length : NULL;
}

bool is_plain_define(const char *define) {
    const char *text = define + strcspn(define, "=(");
    if (*text == '(')
        return false;
    for (text += *text == '='; text && *text;)
        text = skip_plain_token(text);
    return text != NULL;
}

static const char *name_of(Arena *arena, const char *define) {
    return text_from_bytes(arena, (Bytes){define, strcspn(define, "=")});
}

Strings withhold_values(Arena *arena, Strings defines, const bool *needed) {
    Strings changed = {0};
    bool withholds = false;
    for (uint32_t i = 0; i < defines.count; i++) {
        const char *define = defines.items[i];
        assert(needed[i] || is_plain_define(define));
        ARRAY_PUSH(arena, changed,
                   needed[i] ? define : text_format(arena, "%s=" WITHHELD "(0,0)", name_of(arena, define)));
        withholds |= !needed[i];
    }
    ARRAY_PUSH(arena, changed, WITHHELD "(x)");
    return withholds ? changed : (Strings){0};
}

// A wrong call is reported under the name that is called, and a second definition under the macro's own.
bool misses_withheld_value(Arena *arena, const char *messages, Strings defines, const bool *needed) {
    bool misses = strstr(messages, WITHHELD) != NULL;
    for (uint32_t i = 0; *messages && !misses && i < defines.count; i++)
        misses = !needed[i] && text_has_word(messages, name_of(arena, defines.items[i]));
    return misses;
}

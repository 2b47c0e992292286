#include "base/wide.h"

#include <stdint.h>

enum {
    HIGH_SURROGATES = 0xD800,
    LOW_SURROGATES = 0xDC00,
    SURROGATES_END = 0xE000,
    REPLACEMENT = 0xFFFD,
    FIRST_PAIRED = 0x10000,
    LAST_CHARACTER = 0x10FFFF,
};

static uint32_t character_or_replacement(uint32_t code) {
    return code > LAST_CHARACTER || (code >= HIGH_SURROGATES && code < SURROGATES_END) ? REPLACEMENT : code;
}

static int continuation_count(uint32_t code) {
    return (code >= 0x80) + (code >= 0x800) + (code >= FIRST_PAIRED);
}

static uint32_t unit_at(Bytes units, size_t unit_size, size_t offset) {
    uint32_t unit = 0;
    if (offset + unit_size <= units.size)
        memcpy(&unit, units.data + offset, unit_size);
    return unit;
}

Bytes text_from_units(Arena *arena, Bytes units, size_t unit_size) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    Buffer text = {.arena = arena};
    buffer_reserve(&text, units.size / unit_size);
    for (size_t at = 0; at + unit_size <= units.size; at += unit_size) {
        uint32_t code = unit_at(units, unit_size, at);
        uint32_t next = code >> 10 == HIGH_SURROGATES >> 10 ? unit_at(units, unit_size, at + unit_size) : 0;
        if (next >> 10 == LOW_SURROGATES >> 10) {
            code = FIRST_PAIRED + ((code - HIGH_SURROGATES) << 10 | (next - LOW_SURROGATES));
            at += unit_size;
        }
        code = character_or_replacement(code);
        int left = continuation_count(code);
        buffer_append_char(&text, (char)(leads[left] | code >> 6 * left));
        while (left--)
            buffer_append_char(&text, (char)(0x80 | (code >> 6 * left & 0x3F)));
    }
    buffer_append(&text, "", 0);
    return buffer_bytes(&text);
}

static uint32_t take_character(Bytes text, size_t *at) {
    uint32_t code = (uint8_t)text.data[(*at)++];
    if (code < 0x80)
        return code;
    if (code < 0xC0 || code >= 0xF8)
        return REPLACEMENT;
    int count = 1 + (code >= 0xE0) + (code >= 0xF0);
    code &= 0x3Fu >> count;
    for (int i = 0; i < count; i++) {
        if (*at == text.size || (text.data[*at] & 0xC0) != 0x80)
            return REPLACEMENT;
        code = code << 6 | (text.data[(*at)++] & 0x3F);
    }
    return continuation_count(code) == count ? character_or_replacement(code) : REPLACEMENT;
}

Bytes units_from_text(Arena *arena, Bytes text) {
    wchar_t *units = NEW_ARRAY(arena, wchar_t, text.size + 1);
    size_t count = 0;
    for (size_t at = 0; at < text.size;) {
        uint32_t code = take_character(text, &at);
        if (sizeof(wchar_t) == 2 && code >= FIRST_PAIRED) {
            units[count++] = (wchar_t)(HIGH_SURROGATES + ((code - FIRST_PAIRED) >> 10));
            code = LOW_SURROGATES + (code & 0x3FF);
        }
        units[count++] = (wchar_t)code;
    }
    return (Bytes){(const char *)units, count * sizeof *units};
}

const char *text_from_wide(Arena *arena, const wchar_t *wide) {
    size_t length = 0;
    while (wide[length])
        length++;
    return text_from_units(arena, (Bytes){(const char *)wide, length * sizeof *wide}, sizeof *wide).data;
}

const wchar_t *wide_from_text(Arena *arena, const char *text) {
    return (const wchar_t *)units_from_text(arena, bytes_of(text)).data;
}

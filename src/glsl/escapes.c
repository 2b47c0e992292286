#include "glsl/escapes.h"

#include "spirv/raw_writer.h"

#include <ctype.h>
#include <stdlib.h>

// A byte is escaped as LEAD plus its upper four bits, then a letter for its lower four. Bytes from 0x30 to 0x3F are
// never escaped. So their lead is free to stand for the backslash of "\xE9" or "\351", which would also bring in a byte
// above 127.
enum { LEAD = 0x10, FIRST_LETTER = 'a', NUMBER_BACKSLASH = LEAD | 3 };

static bool is_lead(char byte) {
    return (byte & 0xF0) == LEAD;
}

static bool needs_escape(char byte) {
    return (byte & 0x80) || is_lead(byte);
}

static bool starts_number(const char *text) {
    return (*text >= '0' && *text <= '7') || (*text == 'x' && isxdigit((unsigned char)text[1]));
}

static void put_escape(Buffer *buffer, char byte) {
    buffer_append(buffer, (char[]){(char)(LEAD | (uint8_t)byte >> 4), (char)(FIRST_LETTER + (byte & 15))}, 2);
}

// Nearly all of any source has nothing to escape, so it is passed over eight bytes at a time.
static const char *skip_printable(const char *text, const char *end) {
    const uint64_t ones = UINT64_MAX / 255;
    for (uint64_t word; end - text >= (ptrdiff_t)sizeof word; text += sizeof word) {
        memcpy(&word, text, sizeof word);
        uint64_t leads = (word & ones * 0xF0) ^ ones * LEAD, backslashes = word ^ ones * '\\';
        if ((word | (leads - ones) | (backslashes - ones)) & ones * 0x80)
            break;
    }
    return text;
}

// In the file name of a #line, a backslash is just that. Such a line is short, which bounds the search for its start.
static bool is_in_line_directive(const char *text, const char *at) {
    enum { LONGEST_DIRECTIVE = 2048 };
    const char *start = at;
    while (start > text && at - start < LONGEST_DIRECTIVE && start[-1] != '\n')
        start--;
    start += strspn(start, " \t");
    return *start == '#' && text_starts_with(start + 1 + strspn(start + 1, " \t"), "line");
}

Bytes escape_source(Escaper *escaper, Bytes text) {
    Buffer escaped = {.arena = escaper->arena};
    const char *copied = text.data, *end = text.data + text.size;
    for (const char *at = text.data; (at = skip_printable(at, end)) < end; at++) {
        bool is_number = *at == '\\' && starts_number(at + 1) && !is_in_line_directive(text.data, at);
        if (is_number || needs_escape(*at)) {
            buffer_append(&escaped, copied, (size_t)(at - copied));
            if (is_number)
                buffer_append_char(&escaped, NUMBER_BACKSLASH);
            else
                put_escape(&escaped, *at);
            copied = at + 1;
        } else if (*at == '\\' && at[1] == '\\') {
            at++;
        }
    }
    if (copied == text.data)
        return text;
    escaper->has_escaped = true;
    buffer_append(&escaped, copied, (size_t)(end - copied));
    return buffer_bytes(&escaped);
}

const char *escape_path(Escaper *escaper, const char *path) {
    Buffer escaped = {.arena = escaper->arena};
    for (const char *at = path; *at; at++) {
        if (needs_escape(*at) || strchr("\"\\\r\n", *at))
            put_escape(&escaped, *at);
        else
            buffer_append_char(&escaped, *at);
    }
    escaper->has_escaped |= escaped.size != strlen(path);
    return buffer_text(&escaped);
}

// Returns the last character of the number that starts at `text`.
static const char *put_number_as_byte(Buffer *buffer, const char *text) {
    char octal[4] = {0}, *end;
    unsigned long value = *text == 'x' ? strtoul(text + 1, &end, 16) : strtoul(strncpy(octal, text, 3), &end, 8);
    buffer_append_char(buffer, (char)value);
    return (*text == 'x' ? end : text + (end - octal)) - 1;
}

// A lead stands alone where a message quotes a stray character.
static Bytes unescape(Arena *arena, Bytes text, bool is_literal) {
    Buffer plain = {.arena = arena};
    for (const char *at = text.data, *end = text.data + text.size; at < end; at++) {
        if (!is_lead(*at)) {
            buffer_append_char(&plain, *at);
        } else if (*at != NUMBER_BACKSLASH) {
            bool has_letter = at + 1 < end && at[1] >= FIRST_LETTER && at[1] < FIRST_LETTER + 16;
            buffer_append_char(&plain, (char)((*at & 15) << 4 | (has_letter ? at[1] - FIRST_LETTER : 0)));
            at += has_letter;
        } else if (is_literal && starts_number(at + 1)) {
            at = put_number_as_byte(&plain, at + 1);
        } else {
            buffer_append_char(&plain, '\\');
        }
    }
    return buffer_bytes(&plain);
}

Bytes unescape_text(const Escaper *escaper, Bytes text) {
    return escaper->has_escaped ? unescape(escaper->arena, text, false) : text;
}

// The operands from `first` on are strings.
static void put_with_strings(Buffer *module, const uint32_t *instruction, uint32_t first) {
    size_t start = module->size;
    buffer_append(module, instruction, first * sizeof *instruction);
    for (uint32_t i = first; i < raw_length(instruction); i += (uint32_t)strlen(raw_text(instruction, i)) / 4 + 1)
        raw_append_text(module, bytes_of(unescape(module->arena, bytes_of(raw_text(instruction, i)), true).data));
    raw_finish(module, start);
}

// An escape may lie across two instructions, so the text is joined and cut anew.
static void put_source(Buffer *module, const uint32_t *source, const uint32_t *end) {
    Buffer whole = {.arena = module->arena};
    buffer_append_text(&whole, raw_text(source, SOURCE_WORDS_BEFORE_TEXT));
    for (const uint32_t *next = source; (next += raw_length(next)) < end && raw_opcode(next) == SpvOpSourceContinued;)
        buffer_append_text(&whole, raw_text(next, 1));
    Bytes text = unescape(module->arena, buffer_bytes(&whole), false);
    Bytes head = {(const char *)source, SOURCE_WORDS_BEFORE_TEXT * sizeof *source};
    const uint32_t continued = SpvOpSourceContinued;
    do {
        size_t start = module->size;
        buffer_append(module, head.data, head.size);
        raw_append_text(module, take_source_piece(&text));
        raw_finish(module, start);
        head = BYTES_OF(continued);
    } while (text.size);
}

Bytes unescape_module(const Escaper *escaper, Bytes module) {
    if (!escaper->has_escaped || !is_whole_spirv(module))
        return module;
    Buffer plain = raw_start_copy(escaper->arena, module);
    FOR_EACH_RAW(at, module) {
        switch (raw_opcode(at)) {
        case SpvOpString: put_with_strings(&plain, at, 2); break;
        case SpvOpDecorateString: put_with_strings(&plain, at, 3); break;
        case SpvOpMemberDecorateString: put_with_strings(&plain, at, 4); break;
        case SpvOpSourceContinued: break;
        default:
            if (raw_opcode(at) == SpvOpSource && raw_length(at) > SOURCE_WORDS_BEFORE_TEXT)
                put_source(&plain, at, (const uint32_t *)(module.data + module.size));
            else
                buffer_append(&plain, at, raw_length(at) * sizeof *at);
        }
    }
    return buffer_bytes(&plain);
}

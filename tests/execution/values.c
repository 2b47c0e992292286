// The numbers in directives. Each says its own type, as a literal in a shader does.
#include "test_file.h"

#include "ir/passes/types.h"

#include <math.h>
#include <stdlib.h>

static uint32_t size_of_suffix(char suffix) {
    switch (suffix) {
    case 'b': return 1;
    case 'h':
    case 's': return 2;
    case 'd':
    case 'l': return 8;
    default: return 0;
    }
}

// Returns the text after the value, or NULL.
static const char *read_value(const char *text, Value *value) {
    if (*text == '_') {
        uint32_t size = size_of_suffix(text[1]);
        *value = (Value){.kind = VALUE_ANY, .size = size ? size : 4};
        return text + 1 + !!size;
    }
    char *integer_end = NULL, *float_end = NULL;
    uint64_t integer = strtoull(text, &integer_end, 0);
    double real = strtod(text, &float_end);
    bool is_float = float_end > integer_end && !text_starts_with(integer_end, "..");
    const char *end = is_float ? float_end : integer_end;
    uint32_t size = size_of_suffix(*end) ? size_of_suffix(*end) : 4;
    *value =
        (Value){is_float ? VALUE_FLOAT : VALUE_INTEGER, size, is_float ? float_bits(real, size * 8) : integer, NULL};
    return end == text ? NULL : end + !!size_of_suffix(*end);
}

bool values_append(Arena *arena, Values *values, const char *word) {
    if (*word == '&') {
        ARRAY_PUSH(arena, *values, (Value){VALUE_ANY, sizeof(uint64_t), 0, word + 1});
        return true;
    }
    Value value, last;
    uint32_t count = 1;
    const char *rest = read_value(word, &value);
    bool counts_up = rest && text_starts_with(rest, "..");
    if (counts_up) {
        if (!(rest = read_value(rest + 2, &last)) || *rest || last.kind != VALUE_INTEGER)
            return false;
        count = (uint32_t)(last.bits - value.bits + 1);
    } else if (!rest || (*rest && (*rest != '*' || !text_to_number(rest + 1, &count)))) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++, value.bits += counts_up)
        ARRAY_PUSH(arena, *values, value);
    return true;
}

Bytes values_bytes(Arena *arena, Values values) {
    Buffer bytes = {.arena = arena};
    FOR_EACH(const Value, value, values)
        buffer_append(&bytes, &value->bits, value->size);
    return buffer_bytes(&bytes);
}

static bool matches(Value expected, uint64_t actual, double tolerance) {
    uint32_t width = expected.size * 8;
    if (expected.kind != VALUE_FLOAT)
        return expected.kind == VALUE_ANY || truncate_bits(expected.bits, width) == actual;
    double wanted = float_value(expected.bits, width), got = float_value(actual, width);
    return wanted == got || (isnan(wanted) && isnan(got)) ||
           (isfinite(wanted) && fabs(wanted - got) <= tolerance * fmax(1, fabs(wanted)));
}

static const char *spell(Arena *arena, Value value) {
    uint32_t width = value.size * 8;
    uint64_t bits = truncate_bits(value.bits, width);
    if (value.kind == VALUE_FLOAT)
        return text_format(arena, "%.9g", float_value(bits, width));
    return text_format(arena, "%lld (0x%llx)", (long long)signed_value(bits, width), (unsigned long long)bits);
}

const char *values_compare(Arena *arena, Values expected, Bytes actual, double tolerance) {
    size_t offset = 0;
    for (uint32_t i = 0; i < expected.count; offset += expected.items[i++].size) {
        Value got = {expected.items[i].kind, expected.items[i].size, 0, NULL};
        if (offset + got.size > actual.size)
            return text_format(arena, "it has only %zu bytes", actual.size);
        memcpy(&got.bits, actual.data + offset, got.size);
        if (!matches(expected.items[i], got.bits, tolerance))
            return text_format(arena, "value %u is %s, not %s", i, spell(arena, got), spell(arena, expected.items[i]));
    }
    return NULL;
}

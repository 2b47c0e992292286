// Numbers, characters and strings.
#include "hlsl/check/expressions.h"

#include "base/numbers.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

static bool has_conforming_literals(const Parser *parser) {
    return version_at_least(parser->program, 2022);
}

// A swizzle such as the end of `1.0.xxx` is part of the number's token.
static Expr *with_swizzles(Parser *parser, Expr *value, const char *rest) {
    while (*rest == '.' && !isdigit((unsigned char)rest[1])) {
        size_t length = strcspn(++rest, ".");
        value = access_swizzle(parser, value, text_from_bytes(parser->arena, (Bytes){rest, length}), value->location);
        rest += length;
    }
    if (*rest)
        fail_at(parser, value->location, "'%s' is not a valid end for a number [invalid-number]", rest);
    return value;
}

typedef struct IntegerSpelling {
    bool is_decimal, is_unsigned;
    size_t long_count;
} IntegerSpelling;

// Before HLSL 202x a suffix alone decides, and a number that is too large for it loses its high bits.
static Scalar integer_type(const Parser *parser, uint64_t value, IntegerSpelling spelling) {
    bool is_signed = !spelling.is_unsigned;
    if (!has_conforming_literals(parser)) {
        if (is_signed && !spelling.long_count)
            return SCALAR_LITERAL_INT;
        return spelling.long_count > 1 ? scalar_integer(64, is_signed)
                                       : scalar_integer(32, is_signed && spelling.is_decimal);
    }
    if (spelling.long_count || value > (spelling.is_decimal && is_signed ? INT32_MAX : UINT32_MAX))
        return scalar_integer(64, is_signed && value <= INT64_MAX);
    return scalar_integer(32, is_signed && value <= INT32_MAX);
}

static bool accept_letter(const char **text, char letter) {
    return (**text | 0x20) == letter && ++*text;
}

// integer := digits ['u'] ['l' | 'll'] ['u']
static Expr *parse_integer(Parser *parser, const char *text, Location location) {
    bool is_binary = text[0] == '0' && (text[1] | 0x20) == 'b' && (text[2] == '0' || text[2] == '1');
    char *digits_end;
    errno = 0;
    Constant value = {.bits = strtoull(is_binary ? text + 2 : text, &digits_end, is_binary ? 2 : 0)};
    if (errno)
        fail_at(parser, location, "the number does not fit in 64 bits [number-too-large]");
    const char *end = digits_end;
    bool is_unsigned = accept_letter(&end, 'u');
    size_t long_count = (*end | 0x20) != 'l' ? 0 : end[1] == end[0] ? 2 : 1;
    end += long_count;
    is_unsigned = is_unsigned || accept_letter(&end, 'u');
    Scalar scalar = integer_type(parser, value.bits, (IntegerSpelling){text[0] != '0', is_unsigned, long_count});
    return with_swizzles(parser, expr_number(parser, scalar, constant_convert(value, SCALAR_UINT64, scalar), location),
                         end);
}

// suffix := ['h' | 'f' | 'l' | 'f16' | 'f32' | 'f64']
static Scalar parse_real_suffix(Parser *parser, const char **text, Location location) {
    bool is_native = parser->program->options->native_16bit_types;
    if (accept_letter(text, 'h'))
        return is_native ? SCALAR_FLOAT16 : has_conforming_literals(parser) ? SCALAR_HALF : SCALAR_FLOAT;
    if (accept_letter(text, 'l'))
        return SCALAR_DOUBLE;
    if (!accept_letter(text, 'f'))
        return has_conforming_literals(parser) ? SCALAR_FLOAT : SCALAR_LITERAL_FLOAT;
    Scalar scalar = text_starts_with(*text, "16")   ? SCALAR_FLOAT16
                    : text_starts_with(*text, "64") ? SCALAR_DOUBLE
                                                    : SCALAR_FLOAT;
    if (scalar != SCALAR_FLOAT || text_starts_with(*text, "32")) {
        if (!has_conforming_literals(parser))
            warn(parser, "hlsl-202x-extensions", location, "the suffix f%.2s is from HLSL 202x", *text);
        *text += 2;
    }
    if (scalar == SCALAR_FLOAT16 && !is_native)
        fail_at(parser, location,
                "the suffix f16 needs native 16-bit types (-enable-16bit-types) [needs-16-bit-types]");
    return scalar;
}

static Expr *parse_real(Parser *parser, const char *text, Location location) {
    const char *end;
    double value = number_from_text(text, &end);
    bool is_infinity = text_starts_with(end, "#INF");
    if (is_infinity) {
        value = INFINITY;
        end += strlen("#INF");
    }
    Scalar scalar = parse_real_suffix(parser, &end, location);
    Constant rounded = constant_convert((Constant){.real = value}, SCALAR_DOUBLE, scalar);
    if (!is_infinity && (isinf(rounded.real) || (value != 0 && rounded.real == 0)))
        warn(parser, "literal-range", location, "this number is too %s for its type, and becomes %s",
             rounded.real == 0 ? "small" : "large", rounded.real == 0 ? "0" : "infinite");
    Expr *number = expr_number(parser, scalar, rounded, location);
    number->is_float_literal = !*end;
    return with_swizzles(parser, number, end);
}

static bool is_real(const char *text) {
    if (text[0] == '0' && (text[1] | 0x20) == 'x')
        return (text[2 + strspn(text + 2, "0123456789abcdefABCDEF.")] | 0x20) == 'p';
    text += strspn(text, "0123456789");
    return (*text == '.' && text[1] != 'x' && text[1] != 'r') || (*text | 0x20) == 'e';
}

Expr *parse_number_literal(Parser *parser) {
    const Token *token = parser->token++;
    const char *text = token->symbol->text;
    if (!text[1]) { // most numbers are one digit
        Constant digit = {.bits = (uint64_t)(*text - '0')};
        return expr_number(parser, integer_type(parser, digit.bits, (IntegerSpelling){.is_decimal = true}), digit,
                           token->location);
    }
    return (is_real(text) ? parse_real : parse_integer)(parser, text, token->location);
}

// Appends the text between the token's quotes, with its escapes replaced.
static void append_unescaped(const Parser *parser, Buffer *buffer, const Token *token) {
    const char *end = token->symbol->text + token->symbol->length - 1;
    for (const char *next = token->symbol->text + 1; next < end;) {
        char character = *next++;
        if (character == '\\') {
            static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
            const char *letter = strchr(letters, *next);
            char *after = NULL;
            if (*next == 'x' && !isxdigit((unsigned char)next[1]))
                fail_at(parser, token->location, "\\x needs hexadecimal digits after it [character-literal]");
            if (*next == 'x' || isdigit((unsigned char)*next))
                character = (char)(*next == 'x' ? strtoull(next + 1, &after, 16) : strtoull(next, &after, 8));
            else
                character = (char)(letter ? meanings[letter - letters] : *next);
            next = after && after > next ? after : next + 1;
        }
        buffer_append_char(buffer, character);
    }
}

static Constant character_value(char character) {
    return (Constant){.bits = (uint32_t)(int8_t)character};
}

Expr *parse_character(Parser *parser) {
    Buffer text = {.arena = parser->arena};
    append_unescaped(parser, &text, parser->token);
    if (text.size != 1)
        fail_at(parser, here(parser), "a character literal must hold one character [character-literal]");
    return expr_number(parser, SCALAR_UINT, character_value(text.data[0]), parser->token++->location);
}

Expr *parse_string(Parser *parser) {
    if (!at(parser, TOKEN_STRING))
        fail_expecting(parser, "a string");
    Expr *string = expr_create(parser, EXPR_STRING, &parser->types->string_type, here(parser), NULL, 0);
    Buffer text = {.arena = parser->arena};
    while (at(parser, TOKEN_STRING))
        append_unescaped(parser, &text, parser->token++);
    string->text = buffer_text(&text);
    return string;
}

Expr *as_characters(Parser *parser, Expr *expr) {
    if (expr->kind != EXPR_STRING)
        return expr;
    uint32_t length = (uint32_t)strlen(expr->text) + 1;
    Constant *values = NEW_ARRAY(parser->arena, Constant, length);
    for (uint32_t i = 0; i < length; i++)
        values[i] = character_value(expr->text[i]);
    return expr_constant(parser, type_array(parser->types, type_scalar(parser->types, SCALAR_UINT), length), values,
                         expr->location);
}

// Numbers, characters and strings.
#include "hlsl/check/parser.h"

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
    while (*rest == '.') {
        size_t length = strcspn(++rest, ".");
        value = access_swizzle(parser, value, text_from_bytes(parser->arena, (Bytes){rest, length}), value->location);
        rest += length;
    }
    if (*rest)
        fail_at(parser, value->location, "'%s' is not a valid end for a number", rest);
    return value;
}

static Scalar plain_integer_type(const Parser *parser, uint64_t value, bool is_decimal) {
    if (!has_conforming_literals(parser))
        return SCALAR_LITERAL_INT;
    if (value <= (is_decimal ? INT32_MAX : UINT32_MAX))
        return value <= INT32_MAX ? SCALAR_INT : SCALAR_UINT;
    return value <= INT64_MAX ? SCALAR_INT64 : SCALAR_UINT64;
}

static Expr *parse_integer(Parser *parser, const char *text, Location location) {
    bool is_binary = text[0] == '0' && (text[1] | 0x20) == 'b';
    char *end;
    errno = 0;
    uint64_t value = strtoull(is_binary ? text + 2 : text, &end, is_binary ? 2 : 0);
    if (errno)
        fail_at(parser, location, "the number does not fit in 64 bits");
    size_t suffix_length = strspn(end, "uUlL"), long_count = 0;
    for (size_t i = 0; i < suffix_length; i++)
        long_count += (end[i] | 0x20) == 'l';
    bool is_unsigned = long_count < suffix_length;
    Scalar scalar = plain_integer_type(parser, value, text[0] != '0');
    if (suffix_length) {
        bool is_wide = long_count > 1 || value > UINT32_MAX || (long_count && has_conforming_literals(parser));
        scalar = scalar_integer(is_wide ? 64 : 32, !is_unsigned && (is_wide || value <= INT32_MAX));
    }
    return with_swizzles(parser, expr_number(parser, scalar, (Constant){.bits = value}, location), end + suffix_length);
}

static Expr *parse_real(Parser *parser, const char *text, Location location) {
    const char *end;
    double value = number_from_text(text, &end);
    if (text_starts_with(end, "#INF")) {
        value = INFINITY;
        end += strlen("#INF");
    }
    Scalar scalar = has_conforming_literals(parser) ? SCALAR_FLOAT : SCALAR_LITERAL_FLOAT;
    int suffix = *end | 0x20;
    if (suffix == 'f' || suffix == 'l' || suffix == 'h') {
        Scalar half = parser->program->options->native_16bit_types ? SCALAR_FLOAT16 : SCALAR_HALF;
        scalar = suffix == 'f' ? SCALAR_FLOAT : suffix == 'l' ? SCALAR_DOUBLE : half;
        end++;
    }
    Constant rounded = constant_convert((Constant){.real = value}, SCALAR_DOUBLE, scalar);
    return with_swizzles(parser, expr_number(parser, scalar, rounded, location), end);
}

Expr *parse_number_literal(Parser *parser) {
    const Token *token = parser->token++;
    const char *text = token->symbol->text, *rest = text;
    while (isdigit((unsigned char)*rest))
        rest++;
    bool is_real = (*rest == '.' && !(rest[1] && strchr("xr", rest[1]))) || (*rest | 0x20) == 'e';
    return (is_real ? parse_real : parse_integer)(parser, text, token->location);
}

// Appends the text between the token's quotes, with its escapes replaced.
static void append_unescaped(Buffer *buffer, const Token *token) {
    const char *end = token->symbol->text + token->symbol->length - 1;
    for (const char *next = token->symbol->text + 1; next < end;) {
        char character = *next++;
        if (character == '\\') {
            static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
            const char *letter = strchr(letters, *next);
            char *after = NULL;
            if (*next == 'x' || isdigit((unsigned char)*next))
                character = (char)(*next == 'x' ? strtoul(next + 1, &after, 16) : strtoul(next, &after, 8));
            else
                character = (char)(letter ? meanings[letter - letters] : *next);
            next = after && after > next ? after : next + 1;
        }
        buffer_append_char(buffer, character);
    }
}

Expr *parse_character(Parser *parser) {
    Buffer text = {.arena = parser->arena};
    append_unescaped(&text, parser->token);
    if (text.size != 1)
        fail_at(parser, here(parser), "a character literal must hold one character");
    return expr_number(parser, SCALAR_UINT, (Constant){.bits = (unsigned char)text.data[0]}, parser->token++->location);
}

Expr *parse_string(Parser *parser) {
    if (!at(parser, TOKEN_STRING))
        fail_expecting(parser, "a string");
    Expr *string = expr_create(parser, EXPR_STRING, &parser->types->string_type, here(parser), NULL, 0);
    Buffer text = {.arena = parser->arena};
    while (at(parser, TOKEN_STRING))
        append_unescaped(&text, parser->token++);
    string->text = buffer_text(&text);
    return string;
}

#include "preprocess/lexer.h"

const char *token_spelling(const Token *token) {
    static const char *const punctuators[TOKEN_KIND_COUNT] = {[TOKEN_END] = "",
#define X(name, spelling) [TOKEN_##name] = (spelling),
                                                              PUNCTUATORS(X)
#undef X
    };
    return token->symbol ? token->symbol->text : punctuators[token->kind];
}

Bytes token_bytes(const Token *token) {
    return token->symbol ? symbol_bytes(token->symbol) : bytes_of(token_spelling(token));
}

Token make_token(SymbolTable *symbols, TokenKind kind, Bytes spelling) {
    return (Token){.kind = kind, .symbol = kind <= TOKEN_OTHER ? symbol_intern(symbols, spelling) : NULL};
}

size_t splice_length(const char *text) {
    if (*text != '\\')
        return 0;
    const char *end = text + 1;
    while (is_blank(*end))
        end++;
    return *end == '\n' ? (size_t)(end + 1 - text) : 0;
}

const char *skip_line_comment(const char *text) {
    for (;;) {
        const char *end = strchr(text, '\n');
        if (!end)
            return text + strlen(text);
        const char *last = end - 1;
        while (last >= text && is_blank(*last))
            last--;
        if (last < text || *last != '\\')
            return end;
        text = end + 1;
    }
}

const char *skip_block_comment(const char *text) {
    if (!text[2])
        return NULL;
    for (text += 3; (text = strchr(text, '/')); text++)
        if (text[-1] == '*')
            return text + 1;
    return NULL;
}

// Stops at the closing quote or at the line's end.
static const char *find_closing_quote(const char *text) {
    char quote = *text++;
    while (*text && *text != '\n' && *text != quote) {
        size_t splice = splice_length(text);
        text += splice ? splice : *text == '\\' && text[1] ? 2 : 1;
    }
    return text;
}

const char *skip_quoted(const char *text) {
    const char *end = find_closing_quote(text);
    return end + (*end == *text);
}

// Text pasted from a web page has these, and DXC reads them as spaces.
static bool is_no_break_space(const char *text) {
    return text[0] == '\xC2' && text[1] == '\xA0';
}

// Letters, digits, '_', '$' and the bytes of other scripts, but for the first byte of a no-break space.
static bool is_word_byte(char character) {
    static const char table[] = "                                "
                                "    w           wwwwwwwwww      "
                                " wwwwwwwwwwwwwwwwwwwwwwwwww    w"
                                " wwwwwwwwwwwwwwwwwwwwwwwwww     "
                                "wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww"
                                "wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww"
                                "ww wwwwwwwwwwwwwwwwwwwwwwwwwwwww"
                                "wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww";
    return table[(uint8_t)character] == 'w';
}

const char *skip_word(const char *text) {
    for (;; text++) {
        while (is_word_byte(*text))
            text++;
        if (*text != '\xC2' || is_no_break_space(text))
            return text;
    }
}

// C's preprocessing number, which takes in a swizzle as in 1.0.xx, and also HLSL's 1.#INF.
static const char *skip_number(const char *text) {
    bool hexadecimal = text[0] == '0' && (text[1] | 32) == 'x';
    for (text++;; text++) {
        char previous = (char)(text[-1] | 32);
        bool is_sign = (*text == '+' || *text == '-') && (previous == 'e' || (previous == 'p' && hexadecimal));
        if (!is_word_byte(*text) && *text != '.' && !is_sign && !(*text == '#' && text[1] == 'I'))
            return text;
    }
}

typedef struct OperatorForms {
    uint8_t alone, doubled, assigning, doubled_assigning;
} OperatorForms;

static const OperatorForms operator_forms[128] = {
    ['('] = {TOKEN_OPEN_PAREN, 0, 0, 0},
    [')'] = {TOKEN_CLOSE_PAREN, 0, 0, 0},
    ['['] = {TOKEN_OPEN_BRACKET, 0, 0, 0},
    [']'] = {TOKEN_CLOSE_BRACKET, 0, 0, 0},
    ['{'] = {TOKEN_OPEN_BRACE, 0, 0, 0},
    ['}'] = {TOKEN_CLOSE_BRACE, 0, 0, 0},
    [','] = {TOKEN_COMMA, 0, 0, 0},
    [';'] = {TOKEN_SEMICOLON, 0, 0, 0},
    ['?'] = {TOKEN_QUESTION, 0, 0, 0},
    ['~'] = {TOKEN_TILDE, 0, 0, 0},
    ['.'] = {TOKEN_DOT, 0, 0, 0},
    [':'] = {TOKEN_COLON, TOKEN_COLON_COLON, 0, 0},
    ['#'] = {TOKEN_HASH, TOKEN_HASH_HASH, 0, 0},
    ['='] = {TOKEN_ASSIGN, TOKEN_EQUAL, 0, 0},
    ['!'] = {TOKEN_NOT, 0, TOKEN_NOT_EQUAL, 0},
    ['*'] = {TOKEN_STAR, 0, TOKEN_STAR_ASSIGN, 0},
    ['/'] = {TOKEN_SLASH, 0, TOKEN_SLASH_ASSIGN, 0},
    ['%'] = {TOKEN_PERCENT, 0, TOKEN_PERCENT_ASSIGN, 0},
    ['^'] = {TOKEN_CARET, 0, TOKEN_CARET_ASSIGN, 0},
    ['+'] = {TOKEN_PLUS, TOKEN_INCREMENT, TOKEN_PLUS_ASSIGN, 0},
    ['-'] = {TOKEN_MINUS, TOKEN_DECREMENT, TOKEN_MINUS_ASSIGN, 0},
    ['&'] = {TOKEN_AMPERSAND, TOKEN_AND, TOKEN_AMPERSAND_ASSIGN, 0},
    ['|'] = {TOKEN_PIPE, TOKEN_OR, TOKEN_PIPE_ASSIGN, 0},
    ['<'] = {TOKEN_LESS, TOKEN_SHIFT_LEFT, TOKEN_LESS_EQUAL, TOKEN_SHIFT_LEFT_ASSIGN},
    ['>'] = {TOKEN_GREATER, TOKEN_SHIFT_RIGHT, TOKEN_GREATER_EQUAL, TOKEN_SHIFT_RIGHT_ASSIGN},
};

__attribute__((always_inline)) static inline const char *measure_punctuator(const char *text, TokenKind *kind) {
    OperatorForms forms = operator_forms[*text & 127];
    if (text[1] == text[0] && forms.doubled) {
        bool assigns = forms.doubled_assigning && text[2] == '=';
        *kind = assigns ? forms.doubled_assigning : forms.doubled;
        return text + 2 + assigns;
    }
    if (text[1] == '=' && forms.assigning) {
        *kind = forms.assigning;
        return text + 2;
    }
    if (text[0] == '-' && text[1] == '>') {
        *kind = TOKEN_ARROW;
        return text + 2;
    }
    if (text[0] == '.' && text[1] == '.' && text[2] == '.') {
        *kind = TOKEN_ELLIPSIS;
        return text + 3;
    }
    *kind = forms.alone ? forms.alone : TOKEN_OTHER;
    return text + 1;
}

__attribute__((always_inline)) static inline const char *measure(const char *text, TokenKind *kind) {
    if (is_digit(*text) || (*text == '.' && is_digit(text[1]))) {
        *kind = TOKEN_NUMBER;
        return skip_number(text);
    }
    if (is_word_byte(*text) || *text == '\xC2') {
        *kind = TOKEN_IDENTIFIER;
        return skip_word(text + 1);
    }
    if (*text != '"' && *text != '\'')
        return measure_punctuator(text, kind);
    const char *end = find_closing_quote(text);
    *kind = *end != *text ? TOKEN_OTHER : *text == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
    return end + (*end == *text);
}

const char *measure_token(const char *text, TokenKind *kind) {
    return measure(text, kind);
}

static const char *skip_splices(const char *text) {
    for (size_t length; (length = splice_length(text));)
        text += length;
    return text;
}

// The rare token that may have line splices in it is measured again, on a copy without them.
static const char *lex_spliced(Arena *arena, SymbolTable *symbols, const char *start, const char *end, Token *token) {
    Buffer joined = {.arena = arena};
    for (const char *text = start; *text && (text < end || is_word_byte(*text) || strchr(".+-=<>&|:#", *text));
         text = skip_splices(text + 1))
        buffer_append_char(&joined, *text);
    TokenKind kind;
    size_t length = (size_t)(measure_token(buffer_text(&joined), &kind) - joined.data);
    *token = make_token(symbols, kind, (Bytes){joined.data, length});
    while (length--)
        start = skip_splices(start) + 1;
    return start;
}

// Skips one comment, line splice or no-break space; returns `text` if there is none.
static const char *skip_gap(const char *text, uint8_t *flags) {
    const char *end = text;
    if (*text == '\\')
        return text + splice_length(text);
    if (is_no_break_space(text))
        end = text + 2;
    else if (*text == '/' && text[1] == '/')
        end = skip_line_comment(text);
    else if (*text == '/' && text[1] == '*' && !(end = skip_block_comment(text)))
        end = text + strlen(text);
    if (end != text)
        *flags = TOKEN_AFTER_SPACE;
    return end;
}

void lex(Arena *arena, SymbolTable *symbols, const char *text, uint32_t begin, uint32_t end, Tokens *tokens) {
    uint8_t flags = 0;
    for (const char *start = text + begin; start < text + end && tokens->count <= EXPANSION_LIMIT;) {
        if (*start == ' ' || (*start >= '\t' && *start <= '\r')) {
            flags = TOKEN_AFTER_SPACE;
            while (*++start == ' ') {
            }
            continue;
        }
        const char *stop;
        if ((*start == '/' || *start == '\\' || *start == '\xC2') && (stop = skip_gap(start, &flags)) != start) {
            start = stop;
            continue;
        }
        TokenKind kind;
        stop = measure(start, &kind);
        ARRAY_RESERVE(arena, *tokens, tokens->count + 1);
        Token *token = &tokens->items[tokens->count++];
        if (*stop == '\\' || (kind == TOKEN_STRING && memchr(start, '\n', (size_t)(stop - start))))
            stop = lex_spliced(arena, symbols, start, stop, token);
        else
            *token = make_token(symbols, kind, (Bytes){start, (size_t)(stop - start)});
        token->flags = flags;
        token->location = (Location)(start - text);
        flags = 0;
        start = stop;
    }
}

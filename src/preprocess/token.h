// Tokens, and the interned spellings that they point to.
#pragma once

#include "base/array.h"
#include "base/text.h"

// clang-format off
#define PUNCTUATORS(X) \
    X(OPEN_PAREN, "(") X(CLOSE_PAREN, ")") X(OPEN_BRACKET, "[") X(CLOSE_BRACKET, "]") X(OPEN_BRACE, "{") \
    X(CLOSE_BRACE, "}") X(COMMA, ",") X(SEMICOLON, ";") X(COLON, ":") X(COLON_COLON, "::") X(DOT, ".") \
    X(ELLIPSIS, "...") X(ARROW, "->") X(QUESTION, "?") X(HASH, "#") X(HASH_HASH, "##") X(PLUS, "+") X(MINUS, "-") \
    X(STAR, "*") X(SLASH, "/") X(PERCENT, "%") X(AMPERSAND, "&") X(PIPE, "|") X(CARET, "^") X(SHIFT_LEFT, "<<") \
    X(SHIFT_RIGHT, ">>") X(PLUS_ASSIGN, "+=") X(MINUS_ASSIGN, "-=") X(STAR_ASSIGN, "*=") X(SLASH_ASSIGN, "/=") \
    X(PERCENT_ASSIGN, "%=") X(AMPERSAND_ASSIGN, "&=") X(PIPE_ASSIGN, "|=") X(CARET_ASSIGN, "^=") \
    X(SHIFT_LEFT_ASSIGN, "<<=") X(SHIFT_RIGHT_ASSIGN, ">>=") X(ASSIGN, "=") X(LESS, "<") X(GREATER, ">") \
    X(LESS_EQUAL, "<=") X(GREATER_EQUAL, ">=") X(EQUAL, "==") X(NOT_EQUAL, "!=") X(AND, "&&") X(OR, "||") \
    X(NOT, "!") X(TILDE, "~") X(INCREMENT, "++") X(DECREMENT, "--")
// clang-format on

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_IDENTIFIER,
    TOKEN_NUMBER,    // a preprocessing number, not yet checked
    TOKEN_STRING,    // spelled with its quotes and escapes
    TOKEN_CHARACTER, // spelled with its quotes and escapes
    TOKEN_OTHER,     // a byte that starts no token
#define X(name, spelling) TOKEN_##name,
    PUNCTUATORS(X)
#undef X
        TOKEN_KIND_COUNT
} TokenKind;

// One per distinct spelling, so names compare as pointers. It outlives the job: see SourceCache.
typedef struct Symbol {
    struct Macro *macro; // the preprocessor's; NULL between jobs
    uint32_t meaning;    // the front end's note of a keyword or built-in; 0 until it has looked
    uint32_t length;
    uint64_t hash;     // of the text
    bool was_declared; // some job has declared this name; if none has, the front end need not search its scopes
    char text[];       // followed by a NUL
} Symbol;

// A place in one job's sources, macro expansions included; 0 is nowhere. SourceMap resolves it.
typedef uint32_t Location;

typedef struct Token {
    uint8_t kind;  // a TokenKind
    uint8_t flags; // the preprocessor's
    Location location;
    Symbol *symbol; // NULL for punctuators and the end
} Token;

typedef ARRAY(Token) Tokens;

const char *token_spelling(const Token *token);

static inline bool token_is(const Token *token, const char *identifier) {
    return token->kind == TOKEN_IDENTIFIER && text_equal(token->symbol->text, identifier);
}

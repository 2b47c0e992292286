// Text to tokens. All text here ends in a NUL and has no other.
#pragma once

#include "preprocess/symbols.h"

enum { EXPANSION_LIMIT = 1 << 23 }; // the tokens that one job may make, by including and by expanding

typedef enum TokenFlag {
    TOKEN_AFTER_SPACE = 1,
    TOKEN_NEVER_EXPANDS = 2, // a macro's name that was met while that macro was being expanded
} TokenFlag;

// Appends the tokens that start in text[begin, end). Each one's location is its offset in `text`. It stops once
// they are more than EXPANSION_LIMIT.
void lex(Arena *arena, SymbolTable *symbols, const char *text, uint32_t begin, uint32_t end, Tokens *tokens);

// The end of the token that starts at `text`. A line splice ends any token but a quoted one.
const char *measure_token(const char *text, TokenKind *kind);

Token make_token(SymbolTable *symbols, TokenKind kind, Bytes spelling);
Bytes token_bytes(const Token *token);

// The length of the backslash and line ending at `text`, or 0.
size_t splice_length(const char *text);

// Each takes the first character of what it skips.
const char *skip_line_comment(const char *text);  // stops at the line's end
const char *skip_block_comment(const char *text); // NULL if it is never closed
const char *skip_quoted(const char *text);        // stops at the line's end if it is never closed
const char *skip_word(const char *text);

static inline bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static inline bool is_blank(char character) {
    return character == ' ' || character == '\t' || character == '\r' || character == '\f' || character == '\v';
}

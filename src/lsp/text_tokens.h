// The tokens of a text as it is written: with its directives, and all its branches.
#pragma once

#include "preprocess/token.h"

typedef struct TextToken {
    TokenKind kind;
    uint32_t offset, end;
    uint32_t directive; // 1 + the index of the '#' that starts its directive; 0 outside of one
} TextToken;

typedef struct TextTokens {
    const char *text;
    ARRAY(TextToken) list;
    bool ends_in_comment;
} TextTokens;

// Those that start before `end`.
TextTokens text_tokens(Arena *arena, const char *text, uint32_t end);
// Past either end of the list, the kind is TOKEN_END.
TextToken text_token(const TextTokens *tokens, uint32_t index);
bool text_token_is(const TextTokens *tokens, uint32_t index, const char *spelling);
// Whether the token is part of a directive of that name.
bool is_in_directive(const TextTokens *tokens, uint32_t index, const char *name);

// The run of letters, digits and underscores that touches the offset. It may be empty.
Bytes word_around(Bytes text, uint32_t offset);

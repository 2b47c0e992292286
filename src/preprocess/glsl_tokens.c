// Limits the nesting of GLSL's tokens on glslang's behalf.
#include "preprocess/preprocessor.h"

// glslang's parser gives up on deeper nesting with "memory exhausted", and a longer chain overflows its stack.
enum { MOST_BRACKETS = 1024, MOST_CHAINED = 8192 };

typedef struct Nesting {
    uint32_t depth;
    uint32_t chained[MOST_BRACKETS + 2]; // at each depth, the operators so far in the expression at hand
} Nesting;

static void follow(Nesting *nesting, TokenKind kind) {
    uint32_t *chained = &nesting->chained[nesting->depth];
    *chained += kind >= TOKEN_PLUS || kind == TOKEN_DOT;
    if (kind == TOKEN_OPEN_PAREN || kind == TOKEN_OPEN_BRACKET || kind == TOKEN_OPEN_BRACE)
        nesting->chained[++nesting->depth] = chained[0];
    else if (kind == TOKEN_CLOSE_PAREN || kind == TOKEN_CLOSE_BRACKET || kind == TOKEN_CLOSE_BRACE)
        nesting->depth -= nesting->depth > 0;
    else if (kind == TOKEN_COMMA || kind == TOKEN_SEMICOLON)
        *chained = nesting->depth ? chained[-1] : 0;
}

void check_glsl_tokens(Preprocessor *preprocessor) {
    Nesting nesting = {0};
    for (const Token *token = preprocessor->result.tokens.items; token->kind != TOKEN_END && !preprocessor->stopped;
         token++) {
        follow(&nesting, token->kind);
        if (nesting.depth > MOST_BRACKETS)
            stop_at_limit(preprocessor, token->location, "levels of nesting", MOST_BRACKETS);
        else if (nesting.chained[nesting.depth] > MOST_CHAINED)
            stop_at_limit(preprocessor, token->location, "operations within each other", MOST_CHAINED);
    }
}

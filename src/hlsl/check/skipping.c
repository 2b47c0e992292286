// Finds the end of a piece of syntax without reading it.
#include "hlsl/check/parser.h"

static int bracket_step(const Token *token) {
    switch (token->kind) {
    case TOKEN_OPEN_PAREN:
    case TOKEN_OPEN_BRACKET:
    case TOKEN_OPEN_BRACE: return 1;
    case TOKEN_CLOSE_PAREN:
    case TOKEN_CLOSE_BRACKET:
    case TOKEN_CLOSE_BRACE: return -1;
    default: return 0;
    }
}

// In a block only braces count, so that a parenthesis too many or too few does not move its end.
const Token *past_brackets(const Token *token) {
    bool is_block = token->kind == TOKEN_OPEN_BRACE;
    for (int depth = 0; token->kind != TOKEN_END; token++) {
        depth += is_block ? brace_step(token) : bracket_step(token);
        if (depth <= 0)
            return token + 1;
    }
    return token;
}

static const Token *next_outside_brackets(const Token *token) {
    return bracket_step(token) > 0 ? past_brackets(token) : token + 1;
}

const Token *past_attributes(const Token *token) {
    while (token->kind == TOKEN_OPEN_BRACKET)
        token = past_brackets(token);
    return token;
}

// A `<` opens a list if a name comes before it and a `>` closes it before the declaration ends.
static const Token *closing_angle(const Token *token, int depth) {
    for (;; token = next_outside_brackets(token)) {
        switch (token->kind) {
        case TOKEN_LESS: depth += token[-1].kind == TOKEN_IDENTIFIER; break;
        case TOKEN_GREATER: depth--; break;
        case TOKEN_SHIFT_RIGHT: depth -= 2; break;
        case TOKEN_END:
        case TOKEN_OPEN_BRACE:
        case TOKEN_SEMICOLON:
        case TOKEN_CLOSE_PAREN:
        case TOKEN_CLOSE_BRACKET:
        case TOKEN_CLOSE_BRACE: return NULL;
        default: break;
        }
        if (depth <= 0)
            return token;
    }
}

const Token *past_angles(const Token *token) {
    const Token *close = closing_angle(token + 1, 1);
    return close ? close + 1 : token + 1;
}

const Token *end_of_item(const Token *token) {
    for (int depth = 0;; token = next_outside_brackets(token)) {
        switch (token->kind) {
        case TOKEN_LESS: depth += token[-1].kind == TOKEN_IDENTIFIER && closing_angle(token + 1, 1); break;
        case TOKEN_GREATER:
        case TOKEN_SHIFT_RIGHT:
            depth -= token->kind == TOKEN_GREATER ? 1 : 2;
            if (depth < 0)
                return token;
            break;
        case TOKEN_COMMA:
            if (!depth)
                return token;
            break;
        case TOKEN_END:
        case TOKEN_SEMICOLON:
        case TOKEN_CLOSE_PAREN:
        case TOKEN_CLOSE_BRACKET:
        case TOKEN_CLOSE_BRACE: return token;
        default: break;
        }
    }
}

// Only braces are counted, since the error may be a parenthesis too many or too few.
const Token *past_statement(const Token *token) {
    bool is_for = word_of(past_attributes(token)) == WORD_FOR;
    int semicolons = is_for ? 3 : 1;
    const Token *start = token;
    for (int depth = 0; token->kind != TOKEN_END; token++) {
        depth += brace_step(token);
        if (depth < 0)
            return token + (token == start);
        if (depth > 0)
            continue;
        bool ends = token->kind == TOKEN_SEMICOLON ? --semicolons <= 0 : token->kind == TOKEN_CLOSE_BRACE;
        if (ends && word_of(token + 1) != WORD_ELSE)
            return token + 1;
    }
    return token;
}

const Token *past_name(const Token *token) {
    return token[1].kind == TOKEN_LESS ? past_angles(token + 1) : token + 1;
}

bool is_bracketed(const Token *start, const Token *token) {
    while (start < token)
        start = start->kind == TOKEN_OPEN_PAREN || start->kind == TOKEN_OPEN_BRACKET ? past_brackets(start) : start + 1;
    return start != token;
}

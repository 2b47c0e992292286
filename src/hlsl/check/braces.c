// A missing or surplus brace shows only far from its place, often at the end of the file. The indentation tells which
// brace is without a partner: the one whose removal leaves most pairs equally indented.
#include "hlsl/check/recovery.h"

// The tokens in the direction in which a surplus brace opens a block: backwards, if it is a closing one.
typedef struct BraceSearch {
    Arena *arena;
    const Preprocessed *source;
    const Token *first, *end;
    int step;
    TokenKind opening;
} BraceSearch;

typedef struct OpenBrace {
    const Token *token;
    const Token *culprit; // this brace, or one within it, whose removal does most good
    int gain;
} OpenBrace;

static uint32_t indentation(const BraceSearch *search, const Token *token) {
    return place_of_token(search->source->sources, token).indentation;
}

static bool is_first_on_line(const BraceSearch *search, const Token *token) {
    return token == search->first || starts_line(search->source->sources, token);
}

// The brace that ends a head of several lines belongs with the first of them.
static uint32_t block_indentation(const BraceSearch *search, const Token *brace) {
    const Token *token = brace;
    if (brace->kind != TOKEN_OPEN_BRACE || is_first_on_line(search, brace))
        return indentation(search, brace);
    for (int depth = 0; token > search->first && (depth > 0 || !is_first_on_line(search, token));) {
        token--;
        depth += (token->kind == TOKEN_CLOSE_PAREN) - (token->kind == TOKEN_OPEN_PAREN);
        if (token->kind == TOKEN_OPEN_BRACE || token->kind == TOKEN_CLOSE_BRACE)
            break;
    }
    return indentation(search, token);
}

// Higher for braces that look more like a pair.
static int likeness(const BraceSearch *search, const Token *a, const Token *b) {
    const Token *closing = MAX(a, b);
    TokenPlace first = place_of_token(search->source->sources, a), second = place_of_token(search->source->sources, b);
    if (first.file != second.file)
        return -2;
    if (first.line == second.line)
        return 1;
    return is_first_on_line(search, closing) && block_indentation(search, a) == block_indentation(search, b);
}

// If a block's brace is removed, the block around it takes its partner. Of equal gains the innermost is the nearest to
// the mistake only if it is better, so ties go to the outer brace.
static const Token *find_unpaired(const BraceSearch *search) {
    ARRAY(OpenBrace) open = {0};
    for (const Token *token = search->step > 0 ? search->first : search->end - 1;; token += search->step) {
        if (token->kind == search->opening) {
            ARRAY_PUSH(search->arena, open, (OpenBrace){token, token, 0});
        } else if (open.count && (token->kind == TOKEN_OPEN_BRACE || token->kind == TOKEN_CLOSE_BRACE)) {
            OpenBrace inner = open.items[--open.count], *outer = open.count ? &ARRAY_LAST(open) : NULL;
            int gain =
                outer ? inner.gain + likeness(search, outer->token, token) - likeness(search, inner.token, token) : 0;
            if (outer && gain > outer->gain)
                *outer = (OpenBrace){outer->token, inner.culprit, gain};
        }
        if (token == (search->step > 0 ? search->end - 1 : search->first))
            return open.count ? ARRAY_LAST(open).culprit : NULL;
    }
}

typedef enum BraceEdit { BRACE_INSERTED, BRACE_REMOVED, BRACE_IN_PLACE } BraceEdit;

// The missing sort of brace is put before the token or in its place, or the token is taken out.
static BraceRepair repair_at(const BraceSearch *search, BraceEdit edit, const Token *place, const Token *partner) {
    Arena *arena = search->arena;
    uint32_t index = (uint32_t)(place - search->first), rest = index + (edit != BRACE_INSERTED);
    const Token *earlier = place - (index > 0);
    Token added = {.kind = search->step > 0 ? TOKEN_CLOSE_BRACE : TOKEN_OPEN_BRACE,
                   .location = (edit == BRACE_INSERTED ? earlier : place)->location};
    BraceRepair repair = {*search->source, added.location, .partner = partner ? partner->location : 0};
    uint32_t kept = search->source->tokens.count - rest, count = index + (edit != BRACE_REMOVED) + kept;
    Tokens tokens = {arena_allocate_raw(arena, count * sizeof added), count, count};
    memcpy(tokens.items, search->first, index * sizeof added);
    tokens.items[index] = added;
    memcpy(tokens.items + count - kept, search->first + rest, kept * sizeof added);
    repair.source.tokens = tokens;
    repair.message = edit == BRACE_REMOVED
                         ? text_format(arena, "this '%s' has no partner [syntax]", token_spelling(place))
                         : text_format(arena, "expected '%s' %s '%s' [syntax]", token_spelling(&added),
                                       edit == BRACE_INSERTED ? "after" : "in place of",
                                       token_spelling(edit == BRACE_INSERTED ? earlier : place));
    return repair;
}

static bool is_label(const Token *token) {
    return token_is(token, "case") || token_is(token, "default");
}

// A list ends with its statement, and a block where its lines stop being indented.
static const Token *place_for_closing(const BraceSearch *search, const Token *brace) {
    bool is_list = brace > search->first && (brace[-1].kind == TOKEN_ASSIGN || brace[-1].kind == TOKEN_COMMA ||
                                             brace[-1].kind == TOKEN_OPEN_BRACE);
    uint32_t outer = block_indentation(search, brace);
    const Token *token = brace + 1;
    for (int depth = 0; token < search->end; depth += brace_step(token++)) {
        bool ends_list = is_list && (token->kind == TOKEN_SEMICOLON || token->kind == TOKEN_OPEN_BRACE);
        if (!depth && (token->kind == TOKEN_CLOSE_BRACE || ends_list ||
                       (is_first_on_line(search, token) && indentation(search, token) <= outer && !is_label(token))))
            break;
    }
    return token;
}

// What is left of a struct's `};`, even if its members are not indented.
static const Token *lone_punctuator(const BraceSearch *search, const Token *brace) {
    for (const Token *token = brace + 1; token < search->end && !brace_step(token); token++)
        if (token[-1].kind == TOKEN_SEMICOLON && is_first_on_line(search, token) &&
            (token->kind == TOKEN_SEMICOLON || (token->kind > TOKEN_OTHER && token[1].kind == TOKEN_SEMICOLON)))
            return token;
    return NULL;
}

// After the head of the block: the last line before it that is not indented more, and what completes that line.
static const Token *place_for_opening(const BraceSearch *search, const Token *brace) {
    uint32_t outer = indentation(search, brace);
    bool is_list = !is_first_on_line(search, brace) ||
                   (brace > search->first && brace[-1].kind != TOKEN_SEMICOLON && brace[-1].kind != TOKEN_CLOSE_BRACE);
    const Token *token = brace;
    for (int depth = 0; token > search->first;) {
        depth -= brace_step(--token);
        if (depth < 0 || (!depth && is_list && token->kind == TOKEN_ASSIGN))
            return token + 1;
        if (!depth && is_first_on_line(search, token) && indentation(search, token) <= outer && !is_label(token))
            break;
    }
    for (int depth = 0; token < brace;) {
        depth += (token->kind == TOKEN_OPEN_PAREN) - (token->kind == TOKEN_CLOSE_PAREN);
        if (is_first_on_line(search, ++token) && depth <= 0 && token->kind != TOKEN_COLON)
            break;
    }
    return token;
}

// A semicolon that starts a line at the indentation of the block's head, and is not the one that must follow a struct.
static bool stands_for_brace(const BraceSearch *search, const Token *lone, const Token *brace) {
    bool may_end_struct =
        brace > search->first && brace[-1].kind == TOKEN_IDENTIFIER && lone[1].kind != TOKEN_SEMICOLON;
    return lone->kind == TOKEN_SEMICOLON && !may_end_struct &&
           indentation(search, lone) == block_indentation(search, brace);
}

// Lists open with two braces on one line, but blocks do not.
static bool is_doubled_block(const BraceSearch *search, const Token *brace) {
    if (brace->kind != TOKEN_OPEN_BRACE || brace == search->first)
        return false;
    const Token *first = brace - (brace[-1].kind == TOKEN_OPEN_BRACE);
    return first > search->first && first[1].kind == TOKEN_OPEN_BRACE && !is_first_on_line(search, first + 1) &&
           !IS_ANY_OF(first - 1, TOKEN_ASSIGN, TOKEN_COMMA, TOKEN_OPEN_BRACE);
}

BraceRepairs suggest_brace_repairs(Arena *arena, const Preprocessed *source) {
    BraceSearch search = {arena, source, .first = source->tokens.items, .end = source->tokens.items};
    int surplus = 0;
    for (; search.end->kind != TOKEN_END; search.end++)
        surplus += brace_step(search.end);
    BraceRepairs repairs = {0};
    if (!surplus || surplus > 2 || surplus < -2)
        return repairs;
    search.step = surplus > 0 ? 1 : -1;
    search.opening = surplus > 0 ? TOKEN_OPEN_BRACE : TOKEN_CLOSE_BRACE;
    const Token *brace = find_unpaired(&search);
    if (surplus != search.step) {
        ARRAY_PUSH(arena, repairs, repair_at(&search, BRACE_IN_PLACE, brace, NULL));
        return repairs;
    }
    const Token *place = (surplus > 0 ? place_for_closing : place_for_opening)(&search, brace);
    bool has_no_head =
        surplus < 0 && (place == search.first || place[-1].kind == TOKEN_SEMICOLON || brace_step(place - 1));
    const Token *lone = surplus > 0 ? lone_punctuator(&search, brace) : NULL;
    if (lone && stands_for_brace(&search, lone, brace))
        ARRAY_PUSH(arena, repairs, repair_at(&search, BRACE_IN_PLACE, lone, brace));
    if (place != brace + (surplus > 0) && !has_no_head && !is_doubled_block(&search, brace))
        ARRAY_PUSH(arena, repairs, repair_at(&search, BRACE_INSERTED, place, brace));
    ARRAY_PUSH(arena, repairs, repair_at(&search, BRACE_REMOVED, brace, NULL));
    for (const Token *token = place - (place > search.first); token <= place; token++)
        if (token->kind > TOKEN_OTHER && !brace_step(token))
            ARRAY_PUSH(arena, repairs, repair_at(&search, BRACE_IN_PLACE, token, brace));
    if (lone)
        ARRAY_PUSH(arena, repairs,
                   repair_at(&search, lone->kind == TOKEN_SEMICOLON ? BRACE_INSERTED : BRACE_IN_PLACE, lone, brace));
    return repairs;
}

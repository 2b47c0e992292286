// Where a statement or declaration that could not be read ends, and where its body begins. Any one token of it may be
// wrong, so these go by the layout as well as by brackets and semicolons.
#include "hlsl/check/recovery.h"

static bool is_first_on_line(const Parser *parser, const Token *token) {
    return starts_line(parser->program->sources, token);
}

bool is_new_statement(const Parser *parser, const Token *start, const Token *token) {
    return is_first_on_line(parser, token) && IS_ANY_OF(token, TOKEN_IDENTIFIER, TOKEN_OPEN_BRACKET, TOKEN_INCREMENT) &&
           !is_indented_more(parser->program->sources, token, start);
}

static bool may_end_expression(const Token *token) {
    return IS_ANY_OF(token, TOKEN_IDENTIFIER, TOKEN_NUMBER, TOKEN_CLOSE_PAREN);
}

// After a syntax error, a semicolon in the middle of a line, or the one that was not expected, may be the typo itself.
static bool is_stray_semicolon(const Parser *parser, const Token *head, const Token *semicolon, const Token *failed) {
    const Token *next = semicolon + 1;
    if (!parser->unit->has_syntax_failed || semicolon < failed || next->kind == TOKEN_END ||
        next->kind == TOKEN_CLOSE_BRACE || is_new_statement(parser, head, next))
        return false;
    return semicolon == failed || !is_first_on_line(parser, next);
}

// A list or a struct's definition is followed by more of its statement, and a block is not.
static bool ends_block(const Token *brace) {
    bool declares_variable = is_name(brace + 1) && brace[2].kind == TOKEN_SEMICOLON;
    return !declares_variable && !IS_ANY_OF(brace + 1, TOKEN_SEMICOLON, TOKEN_COMMA, TOKEN_CLOSE_PAREN);
}

static bool ends_statement(const Parser *parser, const Token *head, const Token *token, const Token *failed) {
    return token->kind == TOKEN_SEMICOLON ? !is_stray_semicolon(parser, head, token, failed)
                                          : token->kind == TOKEN_CLOSE_BRACE && ends_block(token);
}

// The semicolon may be missing, or a dot or the comma that failed may stand in its place.
static bool ends_before(const Parser *parser, const Token *head, const Token *token, const Token *failed) {
    if (!parser->function || token <= head)
        return false;
    const Token *last = token - 1;
    bool is_stray = last->kind == TOKEN_DOT || (last->kind == TOKEN_COMMA && last == failed);
    return (may_end_expression(last) || is_stray) && is_new_statement(parser, head, token);
}

const Token *end_of_statement(const Parser *parser, const Token *start, const Token *failed) {
    const Token *head = past_attributes(start), *token = start;
    head = head > failed ? start : head;
    for (int depth = 0; token->kind != TOKEN_END; token++) {
        if (!depth && token >= failed && ends_before(parser, head, token, failed))
            return token;
        depth += brace_step(token);
        if (depth < 0)
            return token + (token == start);
        if (!depth && token + 1 >= failed && ends_statement(parser, head, token, failed))
            return token + 1;
    }
    return token;
}

static bool is_control_keyword(const Token *token) {
    Word word = word_of(token);
    return word == WORD_IF || word == WORD_FOR || word == WORD_WHILE || word == WORD_SWITCH;
}

// Whether a body begins here on a line of its own, although the head's parenthesis may be open.
static bool begins_body_line(const Parser *parser, const Token *token) {
    return token->kind == TOKEN_IDENTIFIER && is_first_on_line(parser, token) &&
           (may_end_expression(token - 1) || token[-1].kind == TOKEN_INCREMENT);
}

// A semicolon may be part of a `for`, or a typo within a head. `depth` counts the parentheses around it.
static bool may_be_within_head(const Parser *parser, const Token *semicolon, bool is_control, int depth) {
    if (is_control && depth > 0)
        return true;
    bool ends_line = semicolon[1].kind == TOKEN_END || is_first_on_line(parser, semicolon + 1);
    return !ends_line && (is_control || depth > 0 || parser->unit->has_syntax_failed);
}

const Token *end_of_head(const Parser *parser, const Token *start, const Token *failed) {
    const Token *keyword = past_attributes(start), *token = keyword;
    if (keyword->kind == TOKEN_END || word_of(keyword) == WORD_DO)
        return NULL;
    bool is_control = is_control_keyword(keyword), has_semicolons = false;
    for (int depth = 0; !brace_step(token) && token->kind != TOKEN_END; token++) {
        if (is_control && token > keyword && token >= failed && begins_body_line(parser, token))
            return token;
        if (token->kind == TOKEN_SEMICOLON && !may_be_within_head(parser, token, is_control, depth))
            return is_control && token >= failed && token[1].kind == TOKEN_OPEN_BRACE ? token + 1 : NULL;
        has_semicolons |= token->kind == TOKEN_SEMICOLON;
        depth += (token->kind == TOKEN_OPEN_PAREN) - (token->kind == TOKEN_CLOSE_PAREN);
        if (token->kind != TOKEN_CLOSE_PAREN || depth || token + 1 < failed || token[1].kind != TOKEN_IDENTIFIER)
            continue;
        if (is_control || has_semicolons || token + 1 == past_brackets(keyword + 1)) // the last two: `fro (` and `fi (`
            return token + 1;
    }
    if (token->kind != TOKEN_OPEN_BRACE || token < failed || token == start)
        return NULL;
    bool opens_list = IS_ANY_OF(token - 1, TOKEN_ASSIGN, TOKEN_CLOSE_BRACKET);
    return opens_list ? NULL : token;
}

// The first token of a name such as `blend`, `operator+` or `Light::operator()`, if parameters follow it.
static bool is_function_name(const Token *token) {
    return word_of(token) == WORD_OPERATOR || (word_of(token) == WORD_PLAIN && token[1].kind == TOKEN_OPEN_PAREN);
}

LostFunction find_lost_function(const Token *start, const Token *failed, const Token *end) {
    const Token *token = past_attributes(start), *name = NULL;
    bool declares_type_or_block = word_of(token) >= WORD_STRUCT && word_of(token) <= WORD_TBUFFER;
    if (declares_type_or_block)
        return (LostFunction){0};
    for (; token < end && token->kind != TOKEN_OPEN_BRACE && token->kind != TOKEN_ASSIGN; token++)
        name = !name && is_function_name(token) ? token : name;
    bool has_body = name && token < end && token >= failed && token->kind == TOKEN_OPEN_BRACE;
    return has_body ? (LostFunction){name, token} : (LostFunction){0};
}

bool assume_semicolon(Parser *parser) {
    const Token *token = parser->token;
    if (parser->is_tentative || parser->unit->hides_syntax_errors || !parser->statement)
        return false;
    const Token *start = past_attributes(parser->statement);
    bool has_ended = at(parser, TOKEN_CLOSE_BRACE) || at(parser, TOKEN_END) || is_new_statement(parser, start, token);
    if (!has_ended || word_of(start) == WORD_FOR)
        return false;
    error_at(parser, token[-1].location, "expected ';' after '%s' [syntax]", token_spelling(token - 1));
    return true;
}

// Whether the name that has just been read follows `kind` at the end of a line, and seems to begin a statement.
static bool follows_stray(const Parser *parser, TokenKind kind) {
    const Token *name = parser->token - 1;
    return parser->statement && name > parser->statement && name[-1].kind == kind && !parser->is_tentative &&
           is_new_statement(parser, past_attributes(parser->statement), name);
}

void fail_if_dot_ends_line(Parser *parser) {
    if (!follows_stray(parser, TOKEN_DOT))
        return;
    parser->token--;
    fail_expecting(parser, "a member's name");
}

void fail_if_comma_ends_line(Parser *parser) {
    if (!follows_stray(parser, TOKEN_COMMA))
        return;
    parser->token -= 2;
    fail_syntax(parser, here(parser), "expected ';' in place of ',' [syntax]", NULL);
}

bool lacks_semicolon_after_struct(const Parser *parser) {
    const Token *token = parser->token;
    if (token[-1].kind != TOKEN_CLOSE_BRACE || at(parser, TOKEN_SEMICOLON) || parser->is_tentative)
        return false;
    bool is_variable_name = is_name(token) && !IS_ANY_OF(token + 1, TOKEN_IDENTIFIER, TOKEN_LESS, TOKEN_COLON_COLON);
    return !is_variable_name;
}

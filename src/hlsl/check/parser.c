// Expecting tokens, reporting errors and recovering from them.
#include "hlsl/check/parser.h"
#include "hlsl/check/mentions.h"
#include "hlsl/check/recovery.h"

// A line with a syntax error gets no other error, since it may have been misread.
static bool follows_from_last_error(const Parser *parser, Location location, const char *message) {
    Unit *unit = parser->unit;
    KilnLocation place = source_map_resolve(parser->program->sources, location), last = unit->last_error;
    bool is_syntax = text_ends_with(message, "[syntax]");
    if (place.line && place.line == last.line && place.file == last.file && (is_syntax || unit->was_last_error_syntax))
        return true;
    unit->last_error = place;
    unit->was_last_error_syntax = is_syntax;
    return false;
}

static void report_list(const Parser *parser, KilnSeverity severity, Location location, const char *format,
                        va_list arguments) {
    if (parser->is_tentative || parser->program->diagnostics->error_count >= MOST_ERRORS)
        return;
    const char *message = text_format_list(parser->arena, format, arguments);
    if (severity != KILN_SEVERITY_NOTE)
        parser->unit->is_hiding_notes =
            severity >= KILN_SEVERITY_ERROR &&
            (repeats_other_instance(parser, message) || follows_from_last_error(parser, location, message));
    if (!parser->unit->is_hiding_notes)
        report(parser->program, severity, location, "%s", message);
}

#define REPORT(severity)                                                                                               \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    report_list(parser, severity, location, format, arguments);                                                        \
    va_end(arguments)

void pass_on_failure(const Parser *parser) {
    longjmp(*parser->recovery, 1);
}

static _Noreturn void give_up(const Parser *parser, bool is_syntax) {
    parser->unit->failed_at = parser->token;
    parser->unit->has_syntax_failed = is_syntax;
    pass_on_failure(parser);
}

void abandon(const Parser *parser) {
    give_up(parser, false);
}

// A syntax error right where reading went on after another is a part of that one.
void fail_syntax(const Parser *parser, Location location, const char *message, const Token *opening) {
    const Unit *unit = parser->unit;
    bool is_same_mistake = parser->token == unit->resumed_at && !at(parser, TOKEN_END);
    if (!unit->hides_syntax_errors && !is_same_mistake) {
        error_at(parser, location, "%s", message);
        if (opening)
            note_at(parser, opening->location, "to pair with this '%s'", token_spelling(opening));
    }
    give_up(parser, true);
}

void note_at(const Parser *parser, Location location, const char *format, ...) {
    REPORT(KILN_SEVERITY_NOTE);
}

void fail_at(const Parser *parser, Location location, const char *format, ...) {
    REPORT(KILN_SEVERITY_ERROR);
    abandon(parser);
}

void unsupported(const Parser *parser, Location location, const char *format, ...) {
    REPORT(KILN_SEVERITY_UNSUPPORTED);
    abandon(parser);
}

void fail_for_limit(const Parser *parser, Location location, const char *what, int limit) {
    report(parser->program, KILN_SEVERITY_ERROR, location ? location : here(parser),
           "this is past the limit of %d %s [limit]", limit, what);
    parser->unit->is_past_limit = true;
    abandon(parser);
}

void error_at(const Parser *parser, Location location, const char *format, ...) {
    REPORT(KILN_SEVERITY_ERROR);
    if (parser->is_tentative)
        abandon(parser);
}

void refuse_as_dxc(const Parser *parser, Location location, const char *format, ...) {
    if (parser->program->options->beyond_dxc)
        return;
    REPORT(KILN_SEVERITY_ERROR);
    if (parser->is_tentative)
        abandon(parser);
    if (!parser->unit->has_named_beyond_dxc)
        note_at(parser, location, "DXC refuses this; Kiln compiles it with the option beyond_dxc");
    parser->unit->has_named_beyond_dxc = true;
}

// What is missing at the end of a line is reported there, and not at the start of the next.
static _Noreturn void fail_before_token(const Parser *parser, const char *what, const Token *opening) {
    const Token *token = parser->token;
    if (parser->is_tentative)
        abandon(parser);
    Location location = here(parser) ? here(parser) : token[-1].location;
    const char *message = text_format(parser->arena, "expected %s before '%s' [syntax]", what, token_spelling(token));
    if (at(parser, TOKEN_END)) {
        message = text_format(parser->arena, "expected %s at the end of the file [syntax]", what);
    } else if (word_of(token) == WORD_RESERVED) {
        message = text_format(parser->arena, "'%s' is a reserved word in HLSL [reserved-word]", token->symbol->text);
    } else if (text_equal(what, "';'") ||
               (parser->statement && token > parser->statement && starts_line(parser->program->sources, token) &&
                (at(parser, TOKEN_IDENTIFIER) || at(parser, TOKEN_OPEN_BRACE) || at(parser, TOKEN_CLOSE_BRACE)))) {
        location = token[-1].location;
        message = text_format(parser->arena, "expected %s after '%s' [syntax]", what, token_spelling(token - 1));
    }
    fail_syntax(parser, location, message, opening);
}

void fail_expecting(const Parser *parser, const char *what) {
    fail_before_token(parser, what, NULL);
}

// The bracket that `closing` would close here, if that is on another line. Otherwise NULL.
static const Token *distant_opening(const Parser *parser, TokenKind closing) {
    if (parser->is_tentative || (closing != TOKEN_CLOSE_PAREN && closing != TOKEN_CLOSE_BRACKET))
        return NULL;
    bool is_distant = false;
    int depth = 0;
    for (const Token *token = parser->token; parser->statement && token-- > parser->statement;) {
        depth += (token->kind == closing) - (token->kind == closing - 1);
        if (depth < 0)
            return is_distant ? token : NULL;
        is_distant |= token > parser->statement && starts_line(parser->program->sources, token);
    }
    return NULL;
}

// Whether more was read after the opening bracket's line, from a line that is not indented as if it were within it.
static bool is_meant_for_one_line(const Parser *parser, const Token *opening) {
    const Token *token = opening + 1;
    while (token < parser->token && !starts_line(parser->program->sources, token))
        token++;
    return token < parser->token && !is_indented_more(parser->program->sources, token, opening);
}

void fail_redefinition(const Parser *parser, const Symbol *name, Location location, Location earlier) {
    error_at(parser, location, "redefinition of '%s' [redefinition]", name->text);
    if (earlier)
        note_at(parser, earlier, "the earlier definition is here");
    abandon(parser);
}

void expect(Parser *parser, TokenKind kind) {
    if (accept(parser, kind) || (kind == TOKEN_SEMICOLON && assume_semicolon(parser)))
        return;
    const Token *opening = distant_opening(parser, kind);
    if (opening && is_meant_for_one_line(parser, opening))
        fail_syntax(parser, opening->location,
                    text_format(parser->arena, "this '%s' is not closed [syntax]", token_spelling(opening)), NULL);
    fail_before_token(parser, text_format(parser->arena, "'%s'", token_spelling(&(Token){.kind = kind})), opening);
}

Symbol *expect_name(Parser *parser) {
    if (!is_name(parser->token)) {
        bool follows_type = parser->statement && parser->token > parser->statement &&
                            (parser->token[-1].kind == TOKEN_IDENTIFIER || parser->token[-1].kind == TOKEN_GREATER);
        parser->unit->nameless_count += follows_type && !parser->is_tentative;
        fail_expecting(parser, "a name");
    }
    if (word_of(parser->token) == WORD_STRICT_MODIFIER)
        refuse_as_dxc(parser, here(parser), "'%s' is a reserved word in HLSL [reserved-word]",
                      parser->token->symbol->text);
    return parser->token++->symbol;
}

Symbol *expect_declared_name(Parser *parser) {
    Symbol *name = expect_name(parser);
    bool is_type = at(parser, TOKEN_LESS) && word_of(parser->token - 1) == WORD_OBJECT_TYPE;
    if (is_type || (at(parser, TOKEN_IDENTIFIER) && !starts_line(parser->program->sources, parser->token))) {
        fail_if_comma_ends_line(parser);
        fail_expecting(parser, "';'");
    }
    return name;
}

Symbol *intern(const Parser *parser, const char *text) {
    return source_map_intern(parser->program->sources, bytes_of(text));
}

void nest_deeper(Parser *parser) {
    if (++parser->depth > MOST_NESTING)
        fail_for_limit(parser, here(parser), "levels of nesting", MOST_NESTING);
}

bool attempt(Parser *parser, void (*parse)(Parser *, void *), void *context) {
    jmp_buf recovery;
    uint32_t pending = parser->unit->pending.count;
    if (setjmp(recovery)) {
        parser->unit->pending.count = pending;
        if (parser->unit->is_past_limit && parser->recovery)
            abandon(parser);
        return false;
    }
    Parser copy = *parser;
    copy.recovery = &recovery;
    parse(&copy, context);
    parser->token = copy.token;
    return true;
}

void parse_or_skip(Parser *parser, void (*parse)(Parser *, void *), void *context) {
    const Token *outer = parser->statement, *start = parser->token;
    parser->statement = parser->token;
    bool has_passed = attempt(parser, parse, context);
    parser->statement = outer;
    if (!has_passed && (parser->is_tentative || parser->program->diagnostics->error_count >= MOST_ERRORS))
        abandon(parser);
    if (!has_passed)
        recover(parser);
    if (parser->token > start)
        mention_context(parser, MENTION_SCOPE, parser->scope);
}

Parser parser_at(const Parser *parser, const Token *token, Scope *scope) {
    return (Parser){.token = token,
                    .program = parser->program,
                    .target = parser->target,
                    .arena = parser->arena,
                    .types = parser->types,
                    .unit = parser->unit,
                    .scope = scope,
                    .recovery = parser->recovery,
                    .depth = parser->depth,
                    .instance_depth = parser->instance_depth,
                    .is_tentative = parser->is_tentative};
}

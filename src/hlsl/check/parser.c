// Expecting tokens, reporting errors and recovering from them.
#include "hlsl/check/parser.h"

#include "base/warning_names.h"

static void report_list(const Parser *parser, KilnSeverity severity, Location location, const char *format,
                        va_list arguments) {
    if (!parser->is_tentative && parser->program->diagnostics->error_count < MOST_ERRORS)
        report(parser->program, severity, location, "%s", text_format_list(parser->arena, format, arguments));
}

#define REPORT(severity)                                                                                               \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    report_list(parser, severity, location, format, arguments);                                                        \
    va_end(arguments)

void abandon(const Parser *parser) {
    longjmp(*parser->recovery, 1);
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
        report(parser->program, KILN_SEVERITY_NOTE, location,
               "DXC refuses this; Kiln compiles it with the option beyond_dxc");
    parser->unit->has_named_beyond_dxc = true;
}

bool is_silenced(const Parser *parser, const char *name) {
    WarningLevel level = pragma_warning_level(parser, name);
    if (level != WARNING_UNSET)
        return level == WARNING_OFF;
    return is_warning_disabled(parser->program->options->disabled_warnings, name);
}

void warn(const Parser *parser, const char *name, Location location, const char *format, ...) {
    if (is_silenced(parser, name))
        return;
    const char *named_format = text_format(parser->arena, "%s [-W%s]", format, name);
    va_list arguments;
    va_start(arguments, format);
    bool is_error = pragma_warning_level(parser, name) == WARNING_AS_ERROR;
    report_list(parser, is_error ? KILN_SEVERITY_ERROR : KILN_SEVERITY_WARNING, location, named_format, arguments);
    va_end(arguments);
}

void fail_expecting(const Parser *parser, const char *what) {
    if (at(parser, TOKEN_END))
        fail_at(parser, here(parser) ? here(parser) : parser->token[-1].location,
                "expected %s at the end of the file [syntax]", what);
    if (word_of(parser->token) == WORD_RESERVED)
        fail_at(parser, here(parser), "'%s' is a reserved word in HLSL [reserved-word]", parser->token->symbol->text);
    fail_at(parser, here(parser), "expected %s before '%s' [syntax]", what, token_spelling(parser->token));
}

void fail_redefinition(const Parser *parser, const Symbol *name, Location location, Location earlier) {
    error_at(parser, location, "redefinition of '%s' [redefinition]", name->text);
    if (earlier)
        report(parser->program, KILN_SEVERITY_NOTE, earlier, "the earlier definition is here");
    abandon(parser);
}

void expect(Parser *parser, TokenKind kind) {
    if (accept(parser, kind))
        return;
    if (kind == TOKEN_SEMICOLON && word_of(parser->token) != WORD_RESERVED)
        fail_at(parser, parser->token[-1].location, "expected ';' after '%s' [syntax]",
                token_spelling(parser->token - 1));
    fail_expecting(parser, text_format(parser->arena, "'%s'", token_spelling(&(Token){.kind = kind})));
}

Symbol *expect_name(Parser *parser) {
    if (!is_name(parser->token))
        fail_expecting(parser, "a name");
    if (word_of(parser->token) == WORD_STRICT_MODIFIER)
        refuse_as_dxc(parser, here(parser), "'%s' is a reserved word in HLSL [reserved-word]",
                      parser->token->symbol->text);
    return parser->token++->symbol;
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
    if (attempt(parser, parse, context))
        return;
    if (parser->is_tentative || parser->program->diagnostics->error_count >= MOST_ERRORS)
        abandon(parser);
    parser->token = past_statement(parser->token);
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

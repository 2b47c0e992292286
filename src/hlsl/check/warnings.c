// Giving a warning, as far as flags and pragmas allow.
#include "hlsl/check/templates.h"

#include "base/hash.h"

static WarningLevel level_of(const Parser *parser, const char *name) {
    WarningLevel level = pragma_warning_level(parser, name);
    return level != WARNING_UNSET ? level : warning_level_in(parser->program->options->disabled_warnings, name);
}

bool is_silenced(const Parser *parser, const char *name) {
    return level_of(parser, name) == WARNING_OFF;
}

bool is_asked_for(const Parser *parser, const char *name) {
    return parser->unit->has_opt_in_warnings && level_of(parser, name) >= WARNING_ON;
}

bool repeats_other_instance(const Parser *parser, const char *message) {
    if (!is_in_instance(parser->scope))
        return false;
    uint64_t key[] = {(uintptr_t)parser->token, hash_for_table(bytes_of(message))};
    MapEntry *entry = map_entry(&parser->unit->instance_warnings, BYTES_OF(key));
    entry->value = entry->value ? entry->value : parser->scope;
    return entry->value != parser->scope;
}

// `function` is NULL, or the one that must be reached.
static void give_warning(const Parser *parser, const char *name, ProgramMessage warning, FunctionDecl *function,
                         va_list arguments) {
    WarningLevel level = level_of(parser, name);
    if (level == WARNING_OFF || parser->is_tentative || parser->program->diagnostics->error_count >= MOST_ERRORS)
        return;
    warning.severity = level == WARNING_AS_ERROR ? KILN_SEVERITY_ERROR : KILN_SEVERITY_WARNING;
    warning.message =
        text_format(parser->arena, "%s [-W%s]", text_format_list(parser->arena, warning.message, arguments), name);
    if (function)
        ARRAY_PUSH(parser->arena, function->warnings, warning);
    else if (!repeats_other_instance(parser, warning.message))
        report_message(parser->program, warning);
}

void warn(const Parser *parser, const char *name, Location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    give_warning(parser, name, (ProgramMessage){.location = location, .message = format}, NULL, arguments);
    va_end(arguments);
}

void warn_if_reached(const Parser *parser, const char *name, Location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (parser->function)
        give_warning(parser, name, (ProgramMessage){.location = location, .message = format}, parser->function,
                     arguments);
    va_end(arguments);
}

void warn_where(const Parser *parser, const char *name, WritingTest *test, const Token *subject, const Token *other,
                const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    give_warning(parser, name, (ProgramMessage){.location = subject->location, format, test, subject, other}, NULL,
                 arguments);
    va_end(arguments);
}

const Token *token_at(const Parser *parser, Location location) {
    const Token *token = parser->token - 1;
    while (parser->statement && token > parser->statement && token->location != location)
        token--;
    return token;
}

Parser parser_after(const Parser *parser, Location location) {
    Parser copy = *parser;
    copy.token = token_at(parser, location) + 1;
    return copy;
}

Parser parser_anywhere_after(const Parser *parser, Location location) {
    Parser whole = *parser;
    whole.statement = parser->unit->tokens.items;
    return parser_after(&whole, location);
}

// Macro definitions, and the macros that are built in.
#include "preprocess/preprocessor.h"

enum { PARAMETER_LIMIT = 1024 };

static Location location_in(Line line, uint32_t index) {
    return line.tokens.count ? line.tokens.items[MIN(index, line.tokens.count - 1)].location + line.bias : line.start;
}

static TokenKind kind_in(Line line, uint32_t index) {
    return index < line.tokens.count ? line.tokens.items[index].kind : TOKEN_END;
}

bool check_macro_name(Preprocessor *preprocessor, Line line) {
    if (kind_in(line, 0) == TOKEN_IDENTIFIER)
        return true;
    report_error(preprocessor, location_in(line, 0), "expected the name of a macro [macro-definition]");
    return false;
}

static uint16_t parameter_number(const MacroDefinition *definition, const Symbol *name) {
    for (uint32_t i = 0; i < definition->parameter_count; i++)
        if (definition->parameters[i] == name)
            return (uint16_t)(i + 1);
    return 0;
}

// parameters: "(" ")" | "(" (name ",")* (name | name? "...") ")"
// `*index` moves from the token after the "(" to the body, or to the mistake that the result describes.
static const char *parse_parameters(Preprocessor *preprocessor, Line line, MacroDefinition *definition,
                                    uint32_t *index) {
    while (kind_in(line, *index) != TOKEN_CLOSE_PAREN) {
        if (definition->parameter_count && (definition->variadic || kind_in(line, (*index)++) != TOKEN_COMMA))
            return "expected ',' or ')' in the macro's parameters";
        Symbol *name;
        if (kind_in(line, *index) == TOKEN_IDENTIFIER)
            name = line.tokens.items[(*index)++].symbol;
        else if (kind_in(line, *index) == TOKEN_ELLIPSIS)
            name = symbol_intern(preprocessor->symbols, bytes_of("__VA_ARGS__"));
        else
            return "expected the name of a macro parameter";
        if (parameter_number(definition, name))
            return text_format(preprocessor->scratch, "the macro has two parameters called '%s'", name->text);
        if (definition->parameter_count == PARAMETER_LIMIT)
            return text_format(preprocessor->scratch, "this is past the limit of %d parameters of a macro",
                               PARAMETER_LIMIT);
        definition->parameters[definition->parameter_count++] = name;
        definition->beyond_glsl = definition->variadic = kind_in(line, *index) == TOKEN_ELLIPSIS;
        *index += definition->variadic;
    }
    ++*index;
    return NULL;
}

static const char *parse_body(Arena *arena, Line line, MacroDefinition *definition, uint32_t *index) {
    const Token *body = definition->body = line.tokens.items + *index;
    uint32_t count = definition->body_count = line.tokens.count - *index;
    uint16_t *parameter_at = definition->function_like ? NEW_ARRAY(arena, uint16_t, count + 1) : NULL;
    for (uint32_t i = 0; parameter_at && i < count; i++)
        parameter_at[i] = body[i].symbol ? parameter_number(definition, body[i].symbol) : 0;
    definition->parameter_at = parameter_at;
    definition->is_verbatim = true;
    for (uint32_t i = 0; i < count; i++, ++*index) {
        if (body[i].kind == TOKEN_HASH_HASH && (i == 0 || i + 1 == count || body[i + 1].kind == TOKEN_HASH_HASH))
            return "'##' needs a token on each side";
        if (body[i].kind == TOKEN_HASH && parameter_at && !parameter_at[i + 1])
            return "'#' must be followed by a macro parameter";
        definition->is_verbatim &= body[i].kind != TOKEN_HASH_HASH && !(parameter_at && parameter_at[i]);
        definition->beyond_glsl |= body[i].kind == TOKEN_HASH;
    }
    return NULL;
}

static uint32_t count_before_close(Line line) {
    uint32_t count = 0;
    while (count < line.tokens.count && kind_in(line, count) != TOKEN_CLOSE_PAREN)
        count++;
    return count;
}

const MacroDefinition *parse_definition(Preprocessor *preprocessor, Arena *arena, Line line) {
    if (!check_macro_name(preprocessor, line))
        return NULL;
    MacroDefinition *definition = NEW(arena, MacroDefinition);
    definition->name = line.tokens.items[0];
    uint32_t index = 0;
    const char *mistake = token_is(&definition->name, "defined") ? "'defined' cannot be the name of a macro" : NULL;
    if (!mistake && kind_in(line, ++index) == TOKEN_OPEN_PAREN && !(line.tokens.items[1].flags & TOKEN_AFTER_SPACE)) {
        definition->function_like = true;
        definition->parameters = NEW_ARRAY(arena, Symbol *, count_before_close(line) / 2);
        index++;
        mistake = parse_parameters(preprocessor, line, definition, &index);
    }
    if (!mistake)
        mistake = parse_body(arena, line, definition, &index);
    if (mistake)
        report_error(preprocessor, location_in(line, index), "%s [macro-definition]", mistake);
    return mistake ? NULL : definition;
}

static bool definitions_equal(const MacroDefinition *a, const MacroDefinition *b) {
    if (!a || a->function_like != b->function_like || a->variadic != b->variadic ||
        a->parameter_count != b->parameter_count || a->body_count != b->body_count)
        return false;
    for (uint32_t i = 0; i < a->parameter_count; i++)
        if (a->parameters[i] != b->parameters[i])
            return false;
    for (uint32_t i = 0; i < a->body_count; i++)
        if (a->body[i].kind != b->body[i].kind || a->body[i].symbol != b->body[i].symbol ||
            (i && a->body[i].flags != b->body[i].flags))
            return false;
    return true;
}

static Macro *add_macro(Preprocessor *preprocessor, Symbol *name) {
    Macro *macro = NEW(preprocessor->arena, Macro);
    macro->name = name;
    macro->next = preprocessor->macros;
    return preprocessor->macros = name->macro = macro;
}

Macro *define_macro(Preprocessor *preprocessor, const MacroDefinition *definition, Location bias) {
    Symbol *name = definition->name.symbol;
    Macro *old = name->macro, *macro = add_macro(preprocessor, name);
    macro->definition = definition;
    macro->bias = bias;
    mention_macro(preprocessor, name, definition->name.location + bias);
    if (definition->beyond_glsl || text_starts_with(name->text, "GL_"))
        mark_uncertain(preprocessor);
    if (!old)
        return macro;
    old->consulted = macro->consulted = true;
    if (!definitions_equal(old->definition, definition) &&
        report_warning(preprocessor, "macro-redefined", definition->name.location + bias,
                       "macro '%s' is redefined [macro-redefined]", name->text) &&
        old->definition)
        source_map_diagnose(preprocessor->result.sources, preprocessor->diagnostics, KILN_SEVERITY_NOTE,
                            old->definition->name.location + old->bias, "the previous definition is here");
    return macro;
}

void define_builtin_macros(Preprocessor *preprocessor) {
    static const struct {
        const char *name;
        BuiltinMacro builtin;
    } builtins[] = {
        {"__LINE__", BUILTIN_LINE},
        {"__FILE__", BUILTIN_FILE},
        {"__BASE_FILE__", BUILTIN_BASE_FILE},
        {"__COUNTER__", BUILTIN_COUNTER},
        {"__INCLUDE_LEVEL__", BUILTIN_INCLUDE_LEVEL},
        {"__DATE__", BUILTIN_CLOCK},
        {"__TIME__", BUILTIN_CLOCK},
        {"__TIMESTAMP__", BUILTIN_CLOCK},
        {"_Pragma", BUILTIN_PRAGMA},
        {"__has_include", BUILTIN_HAS_INCLUDE},
        {"__has_feature", BUILTIN_HAS_FEATURE},
        {"__has_extension", BUILTIN_HAS_FEATURE},
        {"__has_builtin", BUILTIN_HAS_FEATURE},
        {"__has_attribute", BUILTIN_HAS_FEATURE},
        {"__has_cpp_attribute", BUILTIN_HAS_FEATURE},
        {"__has_declspec_attribute", BUILTIN_HAS_FEATURE},
        {"__has_warning", BUILTIN_HAS_FEATURE},
    };
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (!is_glsl(preprocessor) || builtins[i].builtin <= BUILTIN_FILE)
            add_macro(preprocessor, symbol_intern(preprocessor->symbols, bytes_of(builtins[i].name)))->builtin =
                builtins[i].builtin;
}

static Token make_number_token(Preprocessor *preprocessor, uint32_t value) {
    return make_token(preprocessor->symbols, TOKEN_NUMBER, bytes_of(text_format(preprocessor->scratch, "%u", value)));
}

static bool expect_around_operand(Preprocessor *preprocessor, const Token *name, Token token, TokenKind kind) {
    if (token.kind != kind)
        report_error(preprocessor, name->location, "'%s' needs one operand in parentheses [macro-arguments]",
                     name->symbol->text);
    return token.kind == kind;
}

static bool has_include(Preprocessor *preprocessor, const Token *name) {
    if (!expect_around_operand(preprocessor, name, read_unexpanded(preprocessor), TOKEN_OPEN_PAREN))
        return false;
    bool angled;
    Token first = read_expanded(preprocessor);
    first.location = first.location ? first.location : name->location;
    const char *header = read_header_name(preprocessor, first, &angled);
    return header && expect_around_operand(preprocessor, name, read_unexpanded(preprocessor), TOKEN_CLOSE_PAREN) &&
           resolver_find(&preprocessor->resolver, header, angled, preprocessor->include_stack.items,
                         preprocessor->include_stack.count);
}

static void skip_operand(Preprocessor *preprocessor, const Token *name) {
    Token token = read_unexpanded(preprocessor);
    if (!expect_around_operand(preprocessor, name, token, TOKEN_OPEN_PAREN))
        return;
    while (token.kind != TOKEN_CLOSE_PAREN && token.kind != TOKEN_END)
        token = read_unexpanded(preprocessor);
    expect_around_operand(preprocessor, name, token, TOKEN_CLOSE_PAREN);
}

static void obey_pragma_operator(Preprocessor *preprocessor, const Token *name) {
    if (!expect_around_operand(preprocessor, name, read_expanded(preprocessor), TOKEN_OPEN_PAREN))
        return;
    Token string = read_expanded(preprocessor);
    if (!expect_around_operand(preprocessor, name, string, TOKEN_STRING) ||
        !expect_around_operand(preprocessor, name, read_expanded(preprocessor), TOKEN_CLOSE_PAREN))
        return;
    count_text(preprocessor, string.symbol->length, name->location);
    const char *text = unquote(preprocessor->scratch, &string);
    Tokens tokens = {0};
    lex(preprocessor->scratch, preprocessor->symbols, text, 0, (uint32_t)strlen(text), &tokens);
    FOR_EACH(Token, token, tokens)
        token->location = name->location;
    obey_pragma(preprocessor, (Line){{tokens.items, tokens.count}, 0, name->location});
}

static Token builtin_value(Preprocessor *preprocessor, BuiltinMacro builtin, const Token *name) {
    SourceMap *sources = preprocessor->result.sources;
    switch (builtin) {
    case BUILTIN_LINE: return make_number_token(preprocessor, source_map_resolve_end(sources, name->location).line);
    case BUILTIN_FILE:
        return make_string_token(preprocessor, bytes_of(source_map_resolve(sources, name->location).file));
    case BUILTIN_BASE_FILE: return make_string_token(preprocessor, bytes_of(preprocessor->job->path));
    case BUILTIN_COUNTER: return make_number_token(preprocessor, preprocessor->counter++);
    case BUILTIN_INCLUDE_LEVEL: return make_number_token(preprocessor, MAX(preprocessor->files.count, 1u) - 1);
    // Outputs must not depend on when they were made.
    case BUILTIN_CLOCK: return make_string_token(preprocessor, bytes_of("unknown"));
    case BUILTIN_HAS_INCLUDE: return make_number_token(preprocessor, has_include(preprocessor, name));
    default: skip_operand(preprocessor, name); return make_number_token(preprocessor, 0);
    }
}

bool expand_builtin(Preprocessor *preprocessor, BuiltinMacro builtin, Token *token) {
    mark_uncertain(preprocessor);
    // In a macro's argument, _Pragma waits until it has reached its place in the output.
    if ((builtin == BUILTIN_PRAGMA && preprocessor->nesting) || !enter_nesting(preprocessor, token->location))
        return true;
    if (builtin == BUILTIN_PRAGMA) {
        obey_pragma_operator(preprocessor, token);
    } else {
        Token value = builtin_value(preprocessor, builtin, token);
        count_text(preprocessor, value.symbol->length, token->location);
        token->kind = value.kind;
        token->symbol = value.symbol;
    }
    preprocessor->nesting--;
    return builtin != BUILTIN_PRAGMA;
}

// The declarations of a file, a namespace, a cbuffer or a function, and the check of a whole program.
#include "hlsl/check/declarations.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/mentions.h"
#include "hlsl/check/recovery.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/statements.h"
#include "hlsl/check/templates.h"
#include "hlsl/check/type_names.h"
#include "hlsl/check/warnings.h"

static void declare_alias(Parser *parser, Declared declared) {
    check_modifiers(parser, &declared, DECLARING_ALIAS);
    Scope *scope = declaring_scope(parser);
    const Binding *earlier = scope_find_own(parser, scope, declared.name);
    if (earlier && earlier->kind == BINDING_TYPE && earlier->type == declared.type)
        return;
    if (scope == parser->unit->global && built_in_alias(parser, declared.name) == declared.type)
        return;
    Binding *binding = scope_declare(parser, scope, declared.name, declared.location, BINDING_TYPE);
    binding->type = declared.type;
    binding->is_alias = true;
    Record *record = declared.type->record;
    if (parser->target->links_by_name && record && text_equal(record->name, "anonymous"))
        record->name = declared.name->text; // the linker knows it by this name
    if (record)
        record->is_anonymous = false;
    binding->modifiers = declared.modifiers;
    if (scope->kind == SCOPE_BLOCK)
        warn_of_unused_alias(parser, &declared);
}

// 'typedef' type name lengths (',' name lengths)* ';'
static void parse_typedef(Parser *parser) {
    if (parser->scope->kind == SCOPE_STRUCT)
        refuse_as_dxc(parser, parser->token[-1].location,
                      "a struct cannot hold a typedef; write 'using name = type;' [not-in-hlsl]");
    Declared base = {.attributes = parse_attributes(parser, NULL)};
    parse_type(parser, &base);
    do {
        Declared alias = base;
        alias.location = here(parser);
        alias.name = expect_name(parser);
        alias.type = parse_array_lengths(parser, base.type);
        skip_effect_annotations(parser);
        declare_alias(parser, alias);
    } while (accept(parser, TOKEN_COMMA));
}

static void parse_using_namespace(Parser *parser) {
    Name name = parse_name(parser);
    if (!name.binding || name.binding->kind != BINDING_NAMESPACE)
        fail_at(parser, name.location, "'%s' is not a namespace [not-a-scope]", name.symbol->text);
    scope_import(parser, declaring_scope(parser), name.binding->namespace);
}

static void parse_using_name(Parser *parser) {
    accept_word(parser, WORD_TYPENAME);
    Name name = parse_name(parser);
    if (!name.binding)
        fail_at(parser, name.location, "'%s' is not declared [undeclared]", name.symbol->text);
    Scope *scope = declaring_scope(parser);
    for (const Binding *set = name.binding; set; set = set->next_set) {
        Binding *copy = arena_copy(parser->arena, set, sizeof *copy);
        copy->next_set = NULL;
        copy->position = scope->kind == SCOPE_NAMESPACE ? parser->token : NULL;
        copy->horizon = set->horizon ? set->horizon : parser->token;
        scope_borrow(parser, scope, copy);
    }
}

// 'using' ('namespace' name | name '=' type | name) ';'
static void parse_using(Parser *parser) {
    if (accept_word(parser, WORD_NAMESPACE)) {
        parse_using_namespace(parser);
    } else if (is_name(parser->token) && past_attributes(parser->token + 1)->kind == TOKEN_ASSIGN) {
        Declared alias = {.location = here(parser)};
        alias.name = expect_name(parser);
        alias.attributes = parse_attributes(parser, NULL);
        parser->token++;
        parse_type(parser, &alias);
        alias.type = parse_array_lengths(parser, alias.type);
        declare_alias(parser, alias);
        note_requirements(parser, alias.attributes);
    } else {
        parse_using_name(parser);
    }
}

static void parse_assertion(Parser *parser) {
    Location location = parser->token[-1].location;
    expect(parser, TOKEN_OPEN_PAREN);
    bool holds = parse_integer_constant(parser) != 0;
    const char *message = accept(parser, TOKEN_COMMA) ? parse_string(parser)->text : "";
    expect(parser, TOKEN_CLOSE_PAREN);
    if (!holds)
        error_at(parser, location, "static assertion failed: %s [static-assertion]", message);
}

bool try_alias_or_assertion(Parser *parser) {
    if (accept_word(parser, WORD_TYPEDEF))
        parse_typedef(parser);
    else if (accept_word(parser, WORD_USING))
        parse_using(parser);
    else if (accept_word(parser, WORD_STATIC_ASSERT))
        parse_assertion(parser);
    else
        return false;
    expect(parser, TOKEN_SEMICOLON);
    return true;
}

void parse_declarations(Parser *parser, void (*parse)(Parser *, void *), void *context) {
    expect(parser, TOKEN_OPEN_BRACE);
    mention_context(parser, MENTION_SCOPE, parser->scope);
    nest_deeper(parser);
    while (!at(parser, TOKEN_CLOSE_BRACE) && !at(parser, TOKEN_END))
        parse_or_skip(parser, parse, context);
    parser->depth--;
    expect(parser, TOKEN_CLOSE_BRACE);
}

Scope *open_namespace(Parser *parser, Symbol *name, Location location) {
    Binding *binding = scope_find_own(parser, parser->scope, name);
    if (!binding || binding->kind != BINDING_NAMESPACE) {
        binding = scope_declare(parser, parser->scope, name, location, BINDING_NAMESPACE);
        binding->namespace = scope_create(parser, parser->scope, SCOPE_NAMESPACE);
        binding->namespace->name = name;
    } else {
        mention_declaration(parser, MENTION_BINDING, name, location, binding);
    }
    return binding->namespace;
}

// 'namespace' [name] '{' declaration* '}'
static void parse_namespace(Parser *parser) {
    Scope *outer = parser->scope;
    Location location = here(parser);
    if (at(parser, TOKEN_OPEN_BRACE))
        refuse_as_dxc(parser, location, "a namespace must have a name [not-in-hlsl]");
    else
        parser->scope = open_namespace(parser, expect_name(parser), location);
    parser->unit->has_namespaces = true;
    parse_declarations(parser, parse_declaration, NULL);
    parser->scope = outer;
}

// Looking ahead for `::` cannot tell a template from a name that only has `<` after it.
static Name parse_qualified_name(Parser *parser) {
    Name name = parse_name(parser);
    if (!name.qualifier || at(parser, TOKEN_COLON_COLON))
        fail_at(parser, name.location, "'%s' is not a namespace, a struct or the template of one [not-a-scope]",
                name.symbol->text);
    return name;
}

static void parse_trailing_attributes(Parser *parser, Declared *declared) {
    if (at(parser, TOKEN_OPEN_BRACKET) && parser->token[1].kind == TOKEN_OPEN_BRACKET)
        declared->attributes = parse_attributes(parser, declared->attributes);
}

Scope *parse_declarator_name(Parser *parser, Declared *declared) {
    declared->location = here(parser);
    const Token *next = is_name(parser->token) ? past_name(parser->token) : parser->token;
    if (!is_name(parser->token) || next->kind != TOKEN_COLON_COLON) {
        declared->name = is_name(parser->token) ? expect_declared_name(parser) : parse_function_name(parser);
        parse_trailing_attributes(parser, declared);
        return declaring_scope(parser);
    }
    Name name = parse_qualified_name(parser);
    if (!name.binding) {
        abandon_if_lost(parser, name.symbol, NULL);
        abandon_if_members_lost(parser, name.qualifier->owner);
        fail_at(parser, name.location, "'%s' is not declared in that scope [undeclared]", name.symbol->text);
    }
    declared->name = name.symbol;
    declared->location = name.location;
    return name.qualifier;
}

bool accept_declaration_end(Parser *parser) {
    if (accept(parser, TOKEN_COMMA))
        return accept(parser, TOKEN_SEMICOLON);
    expect(parser, TOKEN_SEMICOLON);
    return true;
}

bool accept_end_after_type(Parser *parser) {
    if (!lacks_semicolon_after_struct(parser))
        return accept(parser, TOKEN_SEMICOLON);
    error_at(parser, parser->token[-1].location, "expected ';' after '}' [syntax]");
    return true;
}

// `start` is the first token of the type.
static void check_lone_type(const Parser *parser, const Token *start, const Type *type) {
    if (!at(parser, TOKEN_SEMICOLON))
        return;
    warn_of_empty_declaration(parser, start);
    if (!type || type->kind != TYPE_STRUCT || !type->record->is_anonymous)
        return;
    refuse_as_dxc(parser, type->record->location,
                  "a struct with neither a name nor a variable must be inside another [unnamed-struct]");
    parser->unit->nameless_count += !parser->program->options->beyond_dxc;
}

// declarators := type (name (function | variable) ',')* ';' | type name function body
static void parse_declarators(Parser *parser, Declared base) {
    const Token *start = parser->token;
    base.modifiers = parse_modifiers(parser);
    base.attributes = parse_attributes(parser, base.attributes);
    if (try_subobjects(parser))
        return;
    if (!accept_word(parser, WORD_AUTO) && !try_type(parser, &base)) {
        if (skip_technique(parser) || skip_effect_object(parser))
            return;
        fail_for_type(parser);
    }
    check_lone_type(parser, start, base.type);
    for (bool has_ended = accept_end_after_type(parser); !has_ended; has_ended = accept_declaration_end(parser)) {
        Declared declared = base;
        Scope *scope = parse_declarator_name(parser, &declared);
        if (!base.type || !at(parser, TOKEN_OPEN_PAREN))
            parse_variable(parser, declared, scope);
        else if (parse_function(parser, declared, scope))
            return;
    }
}

// declaration := attributes (namespace | cbuffer | template | alias | declarators)
void parse_declaration(Parser *parser, void *unused) {
    (void)unused;
    if (accept(parser, TOKEN_SEMICOLON))
        return;
    Declared base = {.attributes = parse_attributes(parser, NULL)};

    Word word = word_of(parser->token);
    if (accept_word(parser, WORD_NAMESPACE))
        parse_namespace(parser);
    else if (word == WORD_CBUFFER || word == WORD_TBUFFER)
        parse_constant_buffer(parser, base.attributes);
    else if (word == WORD_TEMPLATE)
        parse_template(parser);
    else if (!try_alias_or_assertion(parser))
        parse_declarators(parser, base);
}

static void parse_local_prototype(Parser *parser, Declared declared) {
    Parser outer = parser_at(parser, parser->token, parser->scope);
    while (outer.scope->kind != SCOPE_NAMESPACE)
        outer.scope = outer.scope->parent;
    if (past_brackets(parser->token)->kind != TOKEN_SEMICOLON)
        fail_at(parser, declared.location, "a function cannot be defined inside another [nested-function]");
    parse_function(&outer, declared, outer.scope);
    parser->token = outer.token;
    expect(parser, TOKEN_SEMICOLON);
}

typedef enum LocalStart { STARTS_EXPRESSION, STARTS_DECLARATION, STARTS_EFFECT_OBJECT } LocalStart;

static LocalStart try_local_type(Parser *parser, Declared *base) {
    const Token *start = parser->token;
    base->modifiers = parse_modifiers(parser);
    if (accept_word(parser, WORD_AUTO))
        return STARTS_DECLARATION;
    bool is_certain = parser->token != start || (is_name(start) && is_name(start + 1));
    if (try_type(parser, base) && (is_certain || !at(parser, TOKEN_OPEN_PAREN)))
        return STARTS_DECLARATION;
    if (is_certain && skip_effect_object(parser))
        return STARTS_EFFECT_OBJECT;
    if (is_certain)
        fail_for_type(parser);
    parser->token = start;
    return STARTS_EXPRESSION;
}

Statement *try_local_declaration(Parser *parser, Attribute *attributes) {
    Location location = here(parser);
    if (try_alias_or_assertion(parser))
        return statement_create(parser, STATEMENT_BLOCK, location);
    Declared base = {.attributes = attributes};
    const Token *first_token = parser->token;
    LocalStart start = try_local_type(parser, &base);
    if (start == STARTS_EXPRESSION)
        return NULL;
    check_lone_type(parser, first_token, base.type);
    if (start == STARTS_EFFECT_OBJECT || accept_end_after_type(parser))
        return statement_create(parser, STATEMENT_BLOCK, location);
    Statement *first = NULL, **link = &first;
    do {
        Declared declared = base;
        declared.location = here(parser);
        declared.name = expect_declared_name(parser);
        parse_trailing_attributes(parser, &declared);
        if (at(parser, TOKEN_OPEN_PAREN) && base.type && !first) {
            parse_local_prototype(parser, declared);
            return statement_create(parser, STATEMENT_BLOCK, location);
        }
        *link = statement_create(parser, STATEMENT_DECLARATION, declared.location);
        (*link)->variable = parse_variable(parser, declared, parser->scope);
        link = &(*link)->next;
    } while (accept(parser, TOKEN_COMMA));
    if (!parser->in_condition)
        expect(parser, TOKEN_SEMICOLON);
    return first;
}

// The declarations of templates.
#include "hlsl/check/templates.h"

#include "hlsl/check/declarations.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/type_names.h"

// A failure in a function's instance only rules that one out, so a misspelled `typename` must be found here.
static void check_parameter_type(Parser *parser) {
    if (word_of(parser->token) != WORD_PLAIN || !parser->statement ||
        look_up_unseen(parser, NULL, parser->token->symbol))
        return;
    for (const Token *token = parser->statement; token < parser->token; token++)
        if (token->symbol == parser->token->symbol) // it may be an earlier parameter
            return;
    parse_type(parser, &(Declared){0});
}

// parameter := (['template' '<' parameters '>'] ('typename' | 'class') | type) [name] ['=' default]
static TemplateParameter parse_template_parameter(Parser *parser) {
    bool is_template = word_of(parser->token) == WORD_TEMPLATE && parser->token[1].kind == TOKEN_LESS;
    if (is_template)
        parser->token = past_angles(parser->token + 1);
    const Token *start = parser->token, *end = end_of_item(start), *equals = start;
    while (equals < end && equals->kind != TOKEN_ASSIGN)
        equals = equals->kind == TOKEN_LESS ? past_angles(equals) : equals + 1;
    equals = MIN(equals, end);
    bool is_type = (word_of(start) == WORD_TYPENAME || word_of(start) == WORD_CLASS) && equals - start <= 2;
    if (start == end || (is_template && !is_type))
        fail_expecting(parser, "a template parameter");
    if (start[1].kind == TOKEN_ELLIPSIS)
        fail_at(parser, start->location, "HLSL has no packs of template parameters [not-in-hlsl]");
    bool is_named = equals - start > 1 && is_name(equals - 1) && equals[-2].kind != TOKEN_COLON_COLON;
    if (is_named && equals - start == 2 && is_name(start))
        check_parameter_type(parser);
    parser->token = end;
    return (TemplateParameter){is_named ? equals[-1].symbol : NULL, is_type ? NULL : start,
                               equals < end ? equals + 1 : NULL, is_template};
}

static TemplateParameters parse_template_parameters(Parser *parser) {
    TemplateParameters parameters = {0};
    expect(parser, TOKEN_LESS);
    if (!at(parser, TOKEN_GREATER)) {
        do {
            TemplateParameter parameter = parse_template_parameter(parser);
            ARRAY_PUSH(parser->arena, parameters, parameter);
        } while (accept(parser, TOKEN_COMMA));
    }
    if (!accept(parser, TOKEN_SHIFT_RIGHT)) // the first `>` of a `>>` closes a default argument
        expect(parser, TOKEN_GREATER);
    return parameters;
}

// Moves to the end of the declaration. Returns its opening brace, or NULL.
static const Token *skip_declaration(Parser *parser) {
    while (!at(parser, TOKEN_OPEN_BRACE) && !at(parser, TOKEN_SEMICOLON) && !at(parser, TOKEN_END))
        parser->token = at(parser, TOKEN_OPEN_PAREN) ? past_brackets(parser->token) : parser->token + 1;
    const Token *body = at(parser, TOKEN_OPEN_BRACE) ? parser->token : NULL;
    if (body)
        parser->token = past_brackets(body);
    else
        expect(parser, TOKEN_SEMICOLON);
    return body;
}

Template *built_in_template(Parser *parser, Symbol *name) {
    if (meaning_of(name).word != WORD_OBJECT_TYPE && !text_equal(name->text, "vector") &&
        !text_equal(name->text, "matrix"))
        return NULL;
    MapEntry *entry = map_entry(&parser->types->derived, BYTES_OF(name));
    if (!entry->value)
        entry->value =
            arena_copy(parser->arena, &(Template){.kind = TEMPLATE_BUILT_IN, .name = name}, sizeof(Template));
    return entry->value;
}

Template *template_at(Parser *parser, Scope *scope, const Token **token) {
    Parser reader = parser_at(parser, *token, scope);
    Scope *qualifier = accept(&reader, TOKEN_COLON_COLON) ? parser->unit->global : NULL;
    for (; is_name(reader.token); reader.token += 2) {
        Symbol *name = reader.token->symbol;
        const Binding *binding = qualifier ? scope_find(parser, qualifier, name) : look_up(&reader, name);
        *token = reader.token;
        if (!binding)
            return built_in_template(parser, name);
        bool is_type = binding->kind == BINDING_TYPE;
        if (reader.token[1].kind != TOKEN_COLON_COLON)
            return is_type || binding->kind == BINDING_TEMPLATE ? binding->template : NULL;
        qualifier = binding->kind == BINDING_NAMESPACE ? binding->namespace
                    : is_type && binding->type->record ? binding->type->record->scope
                                                       : NULL;
        if (!qualifier)
            break;
    }
    return NULL;
}

// Moves to the last part of the name.
static Template *require_template(Parser *parser, Scope *scope, const Token **name) {
    Template *template = template_at(parser, scope, name);
    if (!template || template->kind == TEMPLATE_BUILT_IN)
        fail_at(parser, (*name)->location, "'%s' is not the template of a struct [not-a-template]",
                token_spelling(*name));
    return template;
}

// If the qualifiers at `token` hold a template's name, makes `member` one of that template's.
static bool try_outside_member(Parser *parser, Template *member, const Token *token) {
    const Token *name = token;
    while (name < member->name_token && name[1].kind != TOKEN_LESS)
        name++;
    if (name == member->name_token || !member->parameters.count)
        return false;
    Template *owner = require_template(parser, parser->scope, &token);
    member->qualifier = token;
    member->next = owner->members;
    owner->members = member;
    return true;
}

// Makes the template one of the scope that the qualifiers at `token` name, if there are any.
static void enter_qualifiers(Parser *parser, Template *template, const Token *token) {
    if (token == template->name_token)
        return;
    Parser reader = parser_at(parser, token, parser->scope);
    template->scope = parse_qualifiers(&reader, template->name_token);
}

// Makes the binding visible from `start`. A template is declared after its body is skipped, but that body may name it.
static void show_from(Binding *binding, const Token *start) {
    if (binding->position && binding->position > start)
        binding->position = start;
}

static void declare_type_template(Parser *parser, Template *template) {
    Binding *earlier = scope_find_own(parser, template->scope, template->name);
    if (earlier && earlier->kind == BINDING_TEMPLATE && earlier->template->kind == TEMPLATE_ALIAS &&
        template->kind == TEMPLATE_ALIAS)
        return; // an alias may be declared again
    bool gives_value = template->kind == TEMPLATE_VARIABLE && template->scope != declaring_scope(parser);
    if (!earlier || earlier->kind != BINDING_TEMPLATE || (earlier->template->body && template->body && !gives_value)) {
        Binding *binding = scope_declare(parser, template->scope, template->name, template->location, BINDING_TEMPLATE);
        binding->template = template;
        show_from(binding, template->start);
    } else if (template->body) {
        Template *declaration = earlier->template;
        for (uint32_t i = 0; i < MIN(template->parameters.count, declaration->parameters.count); i++) {
            if (!template->parameters.items[i].fallback)
                template->parameters.items[i].fallback = declaration->parameters.items[i].fallback;
        }
        template->specializations = declaration->specializations;
        template->members = declaration->members;
        *declaration = *template;
    }
}

// Reads a struct, alias or variable template, starting at its name or the name's qualifiers.
static void parse_type_template(Parser *parser, Template *template) {
    const Token *qualifier = parser->token;
    accept(parser, TOKEN_COLON_COLON);
    for (const Token *next; is_name(parser->token) && (next = past_name(parser->token))->kind == TOKEN_COLON_COLON;)
        parser->token = next + 1;
    template->name_token = parser->token;
    template->location = here(parser);
    template->name = expect_name(parser);
    bool is_specialization = at(parser, TOKEN_LESS);
    const Token *after_name = parser->token = past_name(template->name_token);
    if (skip_declaration(parser) || template->kind != TEMPLATE_STRUCT)
        template->body = after_name;
    if (try_outside_member(parser, template, qualifier))
        return;
    enter_qualifiers(parser, template, qualifier);
    if (!is_specialization) {
        declare_type_template(parser, template);
        return;
    }
    Template *primary = require_template(parser, template->scope, &(const Token *){template->name_token});
    if (primary->kind != template->kind)
        fail_at(parser, template->location, "'%s' is another kind of template [not-a-template]", template->name->text);
    if (try_specializing_instance(parser, primary, template))
        return;
    template->next = primary->specializations;
    primary->specializations = template;
}

// The name that the declaration at `token` declares: the last one outside any brackets before `(`, `=` or the end.
static const Token *find_declared_name(const Parser *parser, const Token *token, bool *is_function) {
    const Token *name = NULL;
    while (token->kind != TOKEN_END && token->kind != TOKEN_SEMICOLON && token->kind != TOKEN_OPEN_BRACE &&
           token->kind != TOKEN_ASSIGN) {
        *is_function = word_of(token) == WORD_OPERATOR || (token->kind == TOKEN_OPEN_PAREN && name && is_name(name));
        if (*is_function)
            return token->kind == TOKEN_OPEN_PAREN ? name : token;
        if (token->kind == TOKEN_IDENTIFIER)
            name = token;
        bool opens = token->kind == TOKEN_OPEN_PAREN || token->kind == TOKEN_OPEN_BRACKET;
        token = opens ? past_brackets(token) : token->kind == TOKEN_LESS ? past_angles(token) : token + 1;
    }
    if (!name)
        fail_expecting(parser, "a declaration");
    return name;
}

// The first token of the qualifiers before `name`, as in `Box<T>::get`.
static const Token *first_qualifier(const Token *start, const Token *name) {
    const Token *first = NULL;
    for (const Token *token = past_attributes(start); token < name;) {
        const Token *next = past_name(token);
        first = first ? first : token;
        if (next->kind != TOKEN_COLON_COLON)
            first = NULL;
        token = next + (next->kind == TOKEN_COLON_COLON);
    }
    return first ? first : name;
}

FunctionDecl *parse_instance_signature(Parser *parser, const Template *template, const Scope *owner) {
    Declared declared = {.attributes = parse_attributes(parser, NULL)};
    declared.modifiers = parse_modifiers(parser);
    declared.attributes = parse_attributes(parser, declared.attributes);
    parse_type(parser, &declared);
    parser->token = template->name_token;
    declared.location = here(parser);
    declared.name = parse_function_name(parser);
    if (at(parser, TOKEN_LESS))
        parser->token = past_angles(parser->token);
    return parse_signature(parser, declared, owner);
}

// template <> result name [<arguments>] (parameters) body
static void parse_explicit_specialization(Parser *parser, const Template *template) {
    Parser reader = parser_at(parser, first_qualifier(template->start, template->name_token), parser->scope);
    Name name = parse_name(&reader);
    TemplateArguments given = parse_template_arguments(&reader);
    if (!name.binding || name.binding->kind != BINDING_FUNCTIONS)
        fail_at(parser, name.location, "'%s' is not a function template [not-a-template]", name.symbol->text);
    Scope *owner = name.qualifier ? name.qualifier : template->scope;
    reader = parser_at(parser, template->start, owner);
    FunctionDecl *definition = parse_instance_signature(&reader, template, owner), *function = name.binding->functions;
    Type **types = NEW_ARRAY(parser->arena, Type *, definition->parameters.count);
    for (uint32_t i = 0; i < definition->parameters.count; i++)
        types[i] = definition->parameters.items[i]->declared.type;
    while (function && (given.count || !name.qualifier || !same_parameters(function, definition)))
        function = function->next_overload;
    for (Template *primary = name.binding->function_templates; primary && !function; primary = primary->next) {
        TemplateArgument result = {.type = definition->declared.type};
        function = instantiate_function(parser, primary, given, types, definition->parameters.count);
        if (!function && !given.count)
            function = instantiate_function(parser, primary, (TemplateArguments){&result, 1, 1}, types,
                                            definition->parameters.count);
        if (function && (!same_parameters(function, definition) || function->declared.type != result.type))
            function = NULL;
    }
    if (!function)
        fail_at(parser, name.location, "no template '%s' fits this specialization [unmatched-specialization]",
                name.symbol->text);
    if (function->body)
        fail_at(parser, name.location, "'%s' is specialized after it has been used or defined [late-specialization]",
                name.symbol->text);
    if (template->body) {
        keep_body(&reader, function, definition);
        if (!parser->struct_depth)
            check_kept_body(parser, function, 0);
    }
}

static void parse_variable_template(Parser *parser, Template *template, const Token *qualifier) {
    template->kind = TEMPLATE_VARIABLE;
    if (template->parameters.count && qualifier == template->name_token)
        warn(parser, "c++14-extensions", template->name_token->location, "the template of a variable is an extension");
    bool is_plain_member =
        !template->parameters.count && qualifier != template->name_token && template->name_token[1].kind != TOKEN_LESS;
    parser->token = is_plain_member ? template->start : qualifier;
    if (is_plain_member) // it specializes a member of one instance
        parse_declaration(parser, NULL);
    else
        parse_type_template(parser, template);
}

static void parse_function_or_variable(Parser *parser, Template *template) {
    bool is_function = false;
    template->name_token = parser->token = find_declared_name(parser, parser->token, &is_function);
    const Token *qualifier = first_qualifier(template->start, template->name_token);
    if (!is_function) {
        parse_variable_template(parser, template, qualifier);
        return;
    }
    template->location = here(parser);
    template->name = parse_function_name(parser);
    if (template->parameters.count && at(parser, TOKEN_LESS))
        fail_at(parser, template->location,
                "a function template cannot be specialized in part [partial-specialization]");
    template->body = skip_declaration(parser);
    if (!template->parameters.count) {
        parse_explicit_specialization(parser, template);
        return;
    }
    if (!template->is_replacement && try_outside_member(parser, template, qualifier))
        return;
    enter_qualifiers(parser, template, qualifier);
    Binding *binding = function_binding(parser, template->scope, template->name, template->location);
    show_from(binding, template->start);
    Template **link = &binding->function_templates;
    while (*link)
        link = &(*link)->next;
    *link = template;
}

// template := ('template' '<' parameters '>')+ (struct | alias | function | variable)
void parse_template(Parser *parser) {
    if (!version_at_least(parser->program, 2021))
        fail_at(parser, here(parser), "templates need HLSL 2021 [language-version]");
    parser->token++;
    if (!at(parser, TOKEN_LESS)) { // an explicit instantiation: instances are made when they are used
        skip_declaration(parser);
        return;
    }
    Template *template = NEW(parser->arena, Template);
    template->scope = declaring_scope(parser);
    template->parameters = parse_template_parameters(parser);
    while (accept_word(parser, WORD_TEMPLATE)) {
        template->is_replacement = !template->parameters.count;
        *(template->is_replacement ? &template->parameters : &template->own_parameters) =
            parse_template_parameters(parser);
    }
    template->start = parser->token;
    Word word = word_of(parser->token);
    if (word != WORD_STRUCT && word != WORD_CLASS && word != WORD_USING) {
        parse_function_or_variable(parser, template);
        return;
    }
    template->kind = word_of(parser->token++) == WORD_USING ? TEMPLATE_ALIAS : TEMPLATE_STRUCT;
    note_requirements(parser, parse_attributes(parser, NULL));
    parse_type_template(parser, template);
}

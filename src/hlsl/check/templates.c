// The declarations of templates.
#include "hlsl/check/templates.h"

// parameter := ('typename' | 'class' | type) [name] ['=' default]
static TemplateParameter parse_template_parameter(Parser *parser) {
    const Token *start = parser->token, *end = end_of_item(start), *equals = start;
    while (equals < end && equals->kind != TOKEN_ASSIGN)
        equals = equals->kind == TOKEN_LESS ? past_angles(equals) : equals + 1;
    equals = MIN(equals, end);
    bool is_type = (word_of(start) == WORD_TYPENAME || word_of(start) == WORD_CLASS) && equals - start <= 2;
    if (start == end)
        fail_expecting(parser, "a template parameter");
    if (word_of(start) == WORD_TEMPLATE || start[1].kind == TOKEN_ELLIPSIS)
        unsupported(parser, start->location, "template parameters that are templates or packs");
    bool is_named = equals - start > 1 && is_name(equals - 1) && equals[-2].kind != TOKEN_COLON_COLON;
    parser->token = end;
    return (TemplateParameter){is_named ? equals[-1].symbol : NULL, is_type ? NULL : start,
                               equals < end ? equals + 1 : NULL};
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
    if (!accept(parser, TOKEN_SHIFT_RIGHT)) // its first half closes a default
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

static Template *template_named(Parser *parser, const Token *name) {
    Parser reader = parser_at(parser, name, parser->scope);
    const Binding *binding = look_up(parser, expect_name(&reader));
    if (!binding || (binding->kind != BINDING_TEMPLATE && binding->kind != BINDING_TYPE) || !binding->template)
        fail_at(parser, name->location, "'%s' is not the template of a struct", name->symbol->text);
    return binding->template;
}

static void declare_type_template(Parser *parser, Template *template) {
    Binding *earlier = scope_find_own(parser, template->scope, template->name);
    if (!earlier || earlier->kind != BINDING_TEMPLATE || (earlier->template->body && template->body)) {
        scope_declare(parser, template->scope, template->name, template->location, BINDING_TEMPLATE)->template =
            template;
    } else if (template->body) {
        Template *declaration = earlier->template;
        for (uint32_t i = 0; i < MIN(template->parameters.count, declaration->parameters.count); i++) {
            if (!template->parameters.items[i].fallback)
                template->parameters.items[i].fallback = declaration->parameters.items[i].fallback;
        }
        template->specializations = declaration->specializations;
        *declaration = *template;
    }
}

// From the name on.
static void parse_type_template(Parser *parser, Template *template) {
    template->name_token = parser->token;
    template->location = here(parser);
    template->name = expect_name(parser);
    bool is_specialization = at(parser, TOKEN_LESS);
    if (is_specialization)
        parser->token = past_angles(parser->token);
    const Token *after_name = parser->token;
    if (skip_declaration(parser) || template->kind != TEMPLATE_STRUCT)
        template->body = after_name;
    if (!is_specialization) {
        declare_type_template(parser, template);
        return;
    }
    Template *primary = template_named(parser, template->name_token);
    if (primary->kind != template->kind)
        fail_at(parser, template->location, "'%s' is another kind of template", template->name->text);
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
        const Token *next = token[1].kind == TOKEN_LESS ? past_angles(token + 1) : token + 1;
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
        fail_at(parser, name.location, "'%s' is not a function template", name.symbol->text);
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
        fail_at(parser, name.location, "no template '%s' fits this specialization", name.symbol->text);
    if (function->body)
        fail_at(parser, name.location, "'%s' is specialized after it has been used or defined", name.symbol->text);
    if (template->body) {
        keep_body(&reader, function, definition);
        if (!parser->struct_depth)
            check_kept_body(parser, function, 0);
    }
}

static void parse_function_or_variable(Parser *parser, Template *template) {
    bool is_function = false;
    template->name_token = parser->token = find_declared_name(parser, parser->token, &is_function);
    const Token *qualifier = first_qualifier(template->start, template->name_token);
    template->kind = is_function ? TEMPLATE_FUNCTION : TEMPLATE_VARIABLE;
    if (!is_function && qualifier == template->name_token) {
        parse_type_template(parser, template);
        return;
    }
    if (!is_function && !template->parameters.count) { // a static member of one instance
        parser->token = template->start;
        parse_declaration(parser, NULL);
        return;
    }
    template->location = here(parser);
    template->name = parse_function_name(parser);
    template->body = skip_declaration(parser);
    if (!template->parameters.count) {
        parse_explicit_specialization(parser, template);
        return;
    }
    if (qualifier != template->name_token && qualifier[1].kind == TOKEN_LESS) {
        Template *owner = template_named(parser, qualifier);
        template->next = owner->members;
        owner->members = template;
        return;
    }
    if (!is_function)
        unsupported(parser, template->location, "a variable template that is defined outside its scope");
    if (qualifier != template->name_token) {
        Parser reader = parser_at(parser, qualifier, parser->scope);
        template->scope = parse_qualified_name(&reader).qualifier;
    }
    Template **link =
        &function_binding(parser, template->scope, template->name, template->location)->function_templates;
    while (*link)
        link = &(*link)->next;
    *link = template;
}

// template := 'template' '<' parameters '>' (struct | alias | function | variable)
void parse_template(Parser *parser) {
    if (!version_at_least(parser->program, 2021))
        fail_at(parser, here(parser), "templates need HLSL 2021");
    parser->token++;
    if (!at(parser, TOKEN_LESS)) { // an explicit instantiation: instances are made when they are used
        skip_declaration(parser);
        return;
    }
    Template *template = NEW(parser->arena, Template);
    template->scope = declaring_scope(parser);
    template->parameters = parse_template_parameters(parser);
    template->start = parser->token;
    Word word = word_of(parser->token);
    if (word == WORD_TEMPLATE)
        unsupported(parser, here(parser), "a member template that is defined outside a struct's template");
    if (word != WORD_STRUCT && word != WORD_CLASS && word != WORD_USING) {
        parse_function_or_variable(parser, template);
        return;
    }
    template->kind = word_of(parser->token++) == WORD_USING ? TEMPLATE_ALIAS : TEMPLATE_STRUCT;
    note_requirements(parser, parse_attributes(parser, NULL));
    parse_type_template(parser, template);
}

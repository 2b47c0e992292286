// Qualified names, and the names of operators.
#include "hlsl/check/mentions.h"
#include "hlsl/check/recovery.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/templates.h"
#include "hlsl/check/type_names.h"

Symbol *operator_name(const Parser *parser, const char *spelling) {
    return intern(parser, text_format(parser->arena, "operator%s", spelling));
}

bool is_operator_name(const Symbol *name) {
    return strpbrk(name->text, "([,+-*/%&|^<>=!~") != NULL;
}

static Symbol *parse_operator_name(Parser *parser) {
    if (!version_at_least(parser->program, 2021))
        fail_at(parser, parser->token[-1].location,
                "operators can be overloaded only from HLSL 2021 on [language-version]");
    if (accept(parser, TOKEN_OPEN_PAREN)) {
        expect(parser, TOKEN_CLOSE_PAREN);
        return operator_name(parser, "()");
    }
    if (accept(parser, TOKEN_OPEN_BRACKET)) {
        expect(parser, TOKEN_CLOSE_BRACKET);
        return operator_name(parser, "[]");
    }
    TokenKind kind = parser->token->kind;
    if (kind != TOKEN_COMMA && kind < TOKEN_PLUS)
        fail_expecting(parser, "an operator");
    if ((kind >= TOKEN_PLUS_ASSIGN && kind <= TOKEN_ASSIGN) || kind == TOKEN_INCREMENT || kind == TOKEN_DECREMENT)
        fail_at(parser, here(parser), "operator%s cannot be overloaded in HLSL [operator-overload]",
                token_spelling(parser->token));
    if (kind == TOKEN_SHIFT_LEFT || kind == TOKEN_SHIFT_RIGHT)
        refuse_as_dxc(parser, here(parser), "operator%s cannot be overloaded in HLSL [operator-overload]",
                      token_spelling(parser->token));
    return operator_name(parser, token_spelling(parser->token++));
}

Symbol *parse_function_name(Parser *parser) {
    return accept_word(parser, WORD_OPERATOR) ? parse_operator_name(parser) : expect_name(parser);
}

// As in DXC, `<>` may be left out after the name of a type's template.
static void resolve_template(Parser *parser, Name *name, Template *template) {
    if (template->kind == TEMPLATE_BUILT_IN) {
        name->type = parse_built_in_type(parser, &(Name){.symbol = template->name, .location = name->location});
        return;
    }
    if (!at(parser, TOKEN_LESS) && !takes_no_arguments(template))
        fail_at(parser, name->location, "the template '%s' needs arguments [missing-template-arguments]",
                name->symbol->text);
    name->type = instantiate_type(parser, template, parse_template_arguments(parser), name->location);
    if (template->kind == TEMPLATE_VARIABLE) {
        name->binding = instance_variable(parser, name->type, name->location);
        name->type = NULL;
    }
}

void refuse_unseen(const Parser *parser, const Symbol *name, Location location) {
    refuse_as_dxc(parser, location,
                  "the template cannot see '%s', which is declared after it or in a base that depends on its "
                  "parameters [unseen-name]",
                  name->text);
}

// A function that is called without a qualifier may yet be found through its arguments.
static void resolve_unseen(Parser *parser, Name *name) {
    Binding *unseen = is_in_instance(parser->scope) ? look_up_unseen(parser, name->qualifier, name->symbol) : NULL;
    if (!unseen || (unseen->kind == BINDING_FUNCTIONS && !name->qualifier && at(parser, TOKEN_OPEN_PAREN)))
        return;
    refuse_unseen(parser, name->symbol, name->location);
    name->binding = unseen;
}

static void resolve(Parser *parser, Name *name) {
    Unit *unit = parser->unit;
    name->binding = name->qualifier ? scope_find(parser, name->qualifier, name->symbol) : look_up(parser, name->symbol);
    if (!name->binding && (!name->qualifier || name->qualifier == unit->global || name->qualifier == unit->vk ||
                           name->qualifier == unit->dx || name->qualifier == unit->std)) {
        name->type = parse_built_in_type(parser, name);
        if (!name->type && name->symbol->text[0] <= 'Z' && name->qualifier != unit->std && name->qualifier != unit->dx)
            name->binding = declare_predeclared(parser, name->qualifier ? name->qualifier : unit->global, name->symbol);
        if (!name->type && !name->binding && !name->qualifier && sees_namespace(parser, unit->vk))
            name->binding = declare_predeclared(parser, unit->vk, name->symbol);
    }
    if (!name->binding && !name->type)
        resolve_unseen(parser, name);
    const Binding *binding = name->binding;
    mention_use(parser, MENTION_BINDING, name->symbol, name->location, binding);
    if (binding && unit->failure_count)
        abandon_if_lost(parser, name->symbol, binding);
    if (binding && binding->kind == BINDING_VARIABLE && binding->scope->kind == SCOPE_STRUCT)
        require_initializer(parser, binding);
    if (!binding || (binding->kind != BINDING_TYPE && binding->kind != BINDING_TEMPLATE))
        return;
    if (binding->kind == BINDING_TEMPLATE && name->qualifier && at(parser, TOKEN_SEMICOLON))
        return; // a using-declaration names the template itself
    if (binding->kind == BINDING_TEMPLATE || (binding->template && at(parser, TOKEN_LESS))) {
        resolve_template(parser, name, binding->template);
    } else {
        name->type = binding->type;
        name->modifiers = binding->modifiers;
    }
}

static Scope *scope_named(Parser *parser, const Name *name) {
    if (name->type && type_is_object(name->type, OBJECT_HIT_OBJECT))
        return parser->unit->hit_object;
    if (name->type && name->type->record && name->type->record->scope) {
        complete_instance(parser, name->type, name->location);
        return name->type->record->scope;
    }
    const Binding *binding = name->binding;
    // A variable or function does not hide a scope.
    while (binding && binding->kind != BINDING_NAMESPACE && binding->kind != BINDING_TYPE && binding->scope->parent) {
        Parser outer = parser_at(parser, parser->token, binding->scope->parent);
        binding = name->qualifier ? NULL : look_up(&outer, name->symbol);
    }
    if (binding && binding->kind == BINDING_NAMESPACE)
        return binding->namespace;
    if (binding && binding->kind == BINDING_TYPE && binding->type->record && binding->type->record->scope)
        return binding->type->record->scope;
    if (!name->binding && !parser->is_tentative) {
        abandon_if_lost(parser, name->symbol, NULL);
        parser->unit->failure_count++;
        lose_name(parser, name->symbol, false);
    }
    fail_at(parser, name->location, "'%s' is not a namespace, struct or enumeration [not-a-scope]", name->symbol->text);
}

bool at_decltype_qualifier(const Parser *parser) {
    return word_of(parser->token) == WORD_DECLTYPE && past_brackets(parser->token + 1)->kind == TOKEN_COLON_COLON;
}

static Scope *parse_outermost_qualifier(Parser *parser) {
    if (!at_decltype_qualifier(parser))
        return accept(parser, TOKEN_COLON_COLON) ? parser->unit->global : NULL;
    Name name = {.symbol = parser->token->symbol, .location = here(parser)};
    name.type = parse_decltype(parser, &(Declared){0});
    expect(parser, TOKEN_COLON_COLON);
    accept_word(parser, WORD_TEMPLATE);
    return scope_named(parser, &name);
}

Scope *parse_qualifiers(Parser *parser, const Token *end) {
    Scope *qualifier = accept(parser, TOKEN_COLON_COLON) ? parser->unit->global : NULL;
    while (parser->token < end) {
        Name name = {.location = here(parser), .qualifier = qualifier};
        name.symbol = expect_name(parser);
        resolve(parser, &name);
        expect(parser, TOKEN_COLON_COLON);
        qualifier = scope_named(parser, &name);
    }
    return qualifier;
}

// name := [[decltype] '::'] (part '::' ['template'])* part      part := identifier ['<' arguments '>'] | 'operator'
// symbol
Name parse_name(Parser *parser) {
    Scope *qualifier = parse_outermost_qualifier(parser);
    for (;;) {
        Name name = {.location = here(parser), .qualifier = qualifier};
        name.symbol = parse_function_name(parser);
        resolve(parser, &name);
        if (!at(parser, TOKEN_COLON_COLON) ||
            (name.type && !name.type->record && !type_is_object(name.type, OBJECT_HIT_OBJECT)))
            return name;
        parser->token++;
        qualifier = scope_named(parser, &name);
        mention_context(parser, MENTION_QUALIFIER, qualifier);
        accept_word(parser, WORD_TEMPLATE);
    }
}

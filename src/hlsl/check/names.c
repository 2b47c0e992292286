// Qualified names, and the names of operators.
#include "hlsl/check/templates.h"

Symbol *operator_name(const Parser *parser, const char *spelling) {
    return intern(parser, text_format(parser->arena, "operator%s", spelling));
}

bool is_operator_name(const Symbol *name) {
    return strpbrk(name->text, "([,+-*/%&|^<>=!~") != NULL;
}

static Symbol *parse_operator_name(Parser *parser) {
    if (!version_at_least(parser->program, 2021))
        fail_at(parser, parser->token[-1].location, "operators can be overloaded only from HLSL 2021 on");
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
        fail_at(parser, here(parser), "operator%s cannot be overloaded in HLSL", token_spelling(parser->token));
    return operator_name(parser, token_spelling(parser->token++));
}

Symbol *parse_function_name(Parser *parser) {
    return accept_word(parser, WORD_OPERATOR) ? parse_operator_name(parser) : expect_name(parser);
}

static void resolve(Parser *parser, Name *name) {
    Unit *unit = parser->unit;
    name->binding = name->qualifier ? scope_find(parser, name->qualifier, name->symbol) : look_up(parser, name->symbol);
    if (!name->binding && (!name->qualifier || name->qualifier == unit->global || name->qualifier == unit->vk)) {
        name->type = parse_built_in_type(parser, name);
        if (!name->type && name->symbol->text[0] <= 'Z')
            name->binding = declare_predeclared(parser, name->qualifier ? name->qualifier : unit->global, name->symbol);
    }
    const Binding *binding = name->binding;
    if (binding && binding->kind == BINDING_VARIABLE && binding->scope->kind == SCOPE_STRUCT)
        require_initializer(parser, binding);
    if (!binding || (binding->kind != BINDING_TYPE && binding->kind != BINDING_TEMPLATE))
        return;
    if (binding->template && at(parser, TOKEN_LESS)) {
        name->type = instantiate_type(parser, binding->template, parse_template_arguments(parser), name->location);
        if (binding->template->kind == TEMPLATE_VARIABLE) {
            name->binding = instance_variable(parser, name->type, name->location);
            name->type = NULL;
        }
    } else if (binding->kind == BINDING_TEMPLATE) {
        fail_at(parser, name->location, "the template '%s' needs arguments", name->symbol->text);
    } else {
        name->type = binding->type;
        name->modifiers = binding->modifiers;
    }
}

static Scope *scope_named(Parser *parser, const Name *name) {
    if (name->type && name->type->record && name->type->record->scope) {
        complete_instance(parser, name->type, name->location);
        return name->type->record->scope;
    }
    if (name->binding && name->binding->kind == BINDING_NAMESPACE)
        return name->binding->namespace;
    fail_at(parser, name->location, "'%s' is not a namespace, struct or enumeration", name->symbol->text);
}

// name := ['::'] (part '::' ['template'])* part      part := identifier ['<' arguments '>'] | 'operator' symbol
Name parse_name(Parser *parser) {
    Scope *qualifier = accept(parser, TOKEN_COLON_COLON) ? parser->unit->global : NULL;
    for (;;) {
        Name name = {.location = here(parser), .qualifier = qualifier};
        name.symbol = parse_function_name(parser);
        resolve(parser, &name);
        if (!at(parser, TOKEN_COLON_COLON) || (name.type && !name.type->record))
            return name;
        parser->token++;
        qualifier = scope_named(parser, &name);
        accept_word(parser, WORD_TEMPLATE);
    }
}

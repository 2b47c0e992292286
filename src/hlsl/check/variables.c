// Variables of every kind.
#include "hlsl/check/parser.h"

Variable *variable_create(Parser *parser, Declared declared, VariableKind kind) {
    Variable *variable = NEW(parser->arena, Variable);
    variable->declared = declared;
    variable->kind = kind;
    variable->is_declared_in_block = parser->constant_buffer;
    if (kind == VARIABLE_PUSH_CONSTANT && parser->unit->push_constant_count++ &&
        parser->program->job->stage != KILN_STAGE_LIBRARY)
        error_at(parser, declared.location, "there can be only one block of push constants");
    if (kind != VARIABLE_LOCAL)
        ARRAY_PUSH(parser->arena, parser->program->globals, variable);
    return variable;
}

static VariableKind kind_of(const Parser *parser, const Declared *declared, const Scope *scope) {
    const Attribute *attributes = declared->attributes;
    if (declared->type->kind == TYPE_STRING)
        return VARIABLE_STATIC;
    if (attributes) {
        if (find_attribute(attributes, "vk::constant_id"))
            return VARIABLE_SPECIALIZATION;
        if (find_attribute(attributes, "vk::ext_builtin_input") ||
            find_attribute(attributes, "vk::ext_builtin_output") || find_attribute(attributes, "vk::ext_storage_class"))
            return VARIABLE_BUILT_IN;
    }
    if (declared->modifiers & MODIFIER_GROUPSHARED)
        return VARIABLE_GROUPSHARED;
    if (declared->modifiers & MODIFIER_STATIC || scope->kind == SCOPE_STRUCT)
        return VARIABLE_STATIC;
    return parser->function ? VARIABLE_LOCAL : buffer_kind(attributes);
}

// The annotations and state blocks of effect files mean nothing to a compiler.
static void skip_effect_syntax(Parser *parser) {
    if (at(parser, TOKEN_LESS)) {
        while (!at(parser, TOKEN_END) && !accept(parser, TOKEN_GREATER))
            parser->token++;
    }
    if (at(parser, TOKEN_ASSIGN) && token_is(parser->token + 1, "sampler_state"))
        parser->token += 2;
    if (at(parser, TOKEN_OPEN_BRACE))
        parser->token = past_brackets(parser->token);
}

// Either may be an array that leaves its length out.
static bool is_same_but_for_length(const Type *a, const Type *b) {
    return a == b ||
           (a->kind == TYPE_ARRAY && b->kind == TYPE_ARRAY && a->element == b->element && (!a->length || !b->length));
}

// A static member is declared in its struct, and may get its value outside.
static Variable *declare_variable(Parser *parser, Declared declared, VariableKind kind, Scope *scope) {
    const Binding *member = scope != declaring_scope(parser) ? scope_find_own(parser, scope, declared.name) : NULL;
    if (member && member->kind == BINDING_VARIABLE && !member->variable->initializer) {
        if (!is_same_but_for_length(member->variable->declared.type, declared.type))
            fail_at(parser, declared.location, "'%s' is declared as '%s'", declared.name->text,
                    name_of(parser, member->variable->declared.type));
        return member->variable;
    }
    Binding *binding = scope_declare(parser, scope, declared.name, declared.location, BINDING_VARIABLE);
    binding->variable = variable_create(parser, declared, kind);
    binding->variable->is_member = scope->kind == SCOPE_STRUCT;
    binding->variable->is_in_function = parser->function != NULL;
    return binding->variable;
}

void set_initializer(Parser *parser, Variable *variable, Type *type) {
    variable->is_initializing = true;
    variable->initializer = parse_initializer(parser, type);
    variable->is_initializing = false;
    variable->declared.type = variable->initializer->type;
    if (variable->kind == VARIABLE_STATIC && variable->initializer->kind != EXPR_CONSTANT)
        ARRAY_PUSH(parser->arena, parser->program->initialized, variable);
}

static Variable *parse_auto_variable(Parser *parser, Declared declared, Scope *scope) {
    expect(parser, TOKEN_ASSIGN);
    Expr *value = parse_assignment(parser);
    declared.type = concrete_type(parser, value->type);
    require_complete(parser, declared.type, declared.location);
    check_modifiers(parser, &declared);
    Variable *variable = declare_variable(parser, declared, kind_of(parser, &declared, scope), scope);
    variable->initializer = convert(parser, value, declared.type);
    check_variable(parser, variable, scope);
    return variable;
}

// variable := lengths annotations ['=' initializer]
Variable *parse_variable(Parser *parser, Declared declared, Scope *scope) {
    if (!declared.type)
        return parse_auto_variable(parser, declared, scope);
    declared.attributes = at(parser, TOKEN_OPEN_BRACKET) && parser->token[1].kind == TOKEN_OPEN_BRACKET
                              ? parse_attributes(parser, declared.attributes)
                              : declared.attributes;
    declared.type = parse_array_lengths(parser, declared.type);
    require_complete(parser, declared.type, declared.location);
    parse_annotations(parser, &declared);
    check_modifiers(parser, &declared);
    VariableKind kind = kind_of(parser, &declared, scope);
    if (kind == VARIABLE_RESOURCE || (declared.type->kind == TYPE_STRING && !parser->function))
        skip_effect_syntax(parser);
    if (kind == VARIABLE_RESOURCE && !declared.type->has_objects) {
        if (accept(parser, TOKEN_ASSIGN)) {
            declared.type = parse_initializer(parser, declared.type)->type;
            warn(parser, "ignored-initializer", declared.location,
                 "'%s' is not static, so it is a uniform and its initializer is ignored", declared.name->text);
        }
        if (type_is_unsized(declared.type))
            fail_at(parser, declared.location, "the array '%s' needs a length", declared.name->text);
        add_uniform(parser, declared, scope);
        return NULL;
    }
    Variable *variable = declare_variable(parser, declared, kind, scope);
    if (accept(parser, TOKEN_ASSIGN))
        set_initializer(parser, variable, declared.type);
    check_variable(parser, variable, scope);
    if (kind == VARIABLE_RESOURCE && parser->program->options->direct3d)
        add_numbers(parser, variable);
    return variable;
}

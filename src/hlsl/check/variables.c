// Variables of every kind, and the constant buffers that some of them are members of.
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

static VariableKind buffer_kind(const Attribute *attributes) {
    if (find_attribute(attributes, "vk::shader_record_ext") || find_attribute(attributes, "vk::shader_record_nv"))
        return VARIABLE_SHADER_RECORD;
    return find_attribute(attributes, "vk::push_constant") ? VARIABLE_PUSH_CONSTANT : VARIABLE_RESOURCE;
}

static Variable *block_create_variable(Parser *parser, Declared declared, const char *object) {
    Type *members = struct_create(parser, declared.name->text, declared.location, parser->scope);
    members->record->is_complete = members->record->is_block = true;
    declared.type = type_object(parser->types, object_named(object), members, 0, false);
    check_register_class(parser, &declared);
    Variable *block = variable_create(parser, declared, buffer_kind(declared.attributes));
    block->is_block = true;
    return block;
}

// ('cbuffer' | 'tbuffer') name annotations '{' declaration* '}'
void parse_constant_buffer(Parser *parser, Attribute *attributes) {
    const char *object = word_of(parser->token++) == WORD_CBUFFER ? "ConstantBuffer" : "TextureBuffer";
    Declared declared = {.attributes = attributes, .location = here(parser)};
    declared.name = expect_name(parser);
    parse_annotations(parser, &declared);
    Variable *outer = parser->constant_buffer, *block = block_create_variable(parser, declared, object);
    uint32_t position = parser->program->globals.count - 1;
    parser->constant_buffer = block;
    parse_declarations(parser, parse_declaration, NULL);
    parser->constant_buffer = outer;
    // The resources in it are given their bindings first.
    Variables *globals = &parser->program->globals;
    memmove(globals->items + position, globals->items + position + 1, (globals->count - position - 1) * sizeof block);
    ARRAY_LAST(*globals) = block;
}

static Variable *current_block(Parser *parser, Location location) {
    Unit *unit = parser->unit;
    if (!parser->constant_buffer && !unit->loose_uniforms)
        unit->loose_uniforms = block_create_variable(
            parser, (Declared){.name = intern(parser, "$Globals"), .location = location}, "ConstantBuffer");
    return parser->constant_buffer ? parser->constant_buffer : unit->loose_uniforms;
}

// NULL if nothing is left.
static Type *without_resources(Parser *parser, Type *type) {
    if (!type->has_objects || !type_is_aggregate(type))
        return type->has_objects ? NULL : type;
    if (type->kind == TYPE_ARRAY) {
        Type *element = without_resources(parser, type->element);
        return element ? type_array(parser->types, element, type->length) : NULL;
    }
    Type *rest = struct_create(parser, type->record->name, type->record->location, parser->scope);
    rest->record->is_complete = true;
    FOR_EACH(Field *const, field, type->record->fields) {
        Declared declared = (*field)->declared;
        if ((declared.type = without_resources(parser, declared.type)))
            struct_add_field(parser, rest, declared, (*field)->bit_width);
    }
    return rest->record->fields.count ? rest : NULL;
}

static void add_numbers(Parser *parser, Variable *variable) {
    Declared declared = variable->declared;
    if (!declared.type->has_objects || !(declared.type = without_resources(parser, declared.type)))
        return;
    declared.slot = declared.slot.is_packoffset ? declared.slot : (Register){0};
    variable->block = current_block(parser, declared.location);
    variable->numbers = struct_add_field(parser, variable->block->declared.type->element, declared, 0);
}

static void add_uniform(Parser *parser, Declared declared, Scope *scope) {
    Variable *block = current_block(parser, declared.location);
    if (find_attribute(declared.attributes, "vk::binding"))
        fail_at(parser, declared.location, "'%s' is in a constant buffer, so it cannot have a binding",
                declared.name->text);
    if (declared.slot.class != 'c' || (parser->constant_buffer && !declared.slot.is_packoffset))
        declared.slot = (Register){0};
    Binding *binding = scope_declare(parser, scope, declared.name, declared.location, BINDING_FIELD);
    binding->variable = block;
    binding->field = struct_add_field(parser, block->declared.type->element, declared, 0);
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
        if (declared.type->kind == TYPE_ARRAY && !declared.type->length)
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

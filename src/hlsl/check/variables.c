// Variables of every kind, and the constant buffers that some of them are members of.
#include "hlsl/check/parser.h"

Variable *variable_create(Parser *parser, Declared declared, VariableKind kind) {
    Variable *variable = NEW(parser->arena, Variable);
    variable->declared = declared;
    variable->kind = kind;
    if (kind != VARIABLE_LOCAL)
        ARRAY_PUSH(parser->arena, parser->program->globals, variable);
    return variable;
}

static VariableKind buffer_kind(const Attribute *attributes) {
    if (find_attribute(attributes, "vk::shader_record_ext") || find_attribute(attributes, "vk::shader_record_nv"))
        return VARIABLE_SHADER_RECORD;
    return find_attribute(attributes, "vk::push_constant") ? VARIABLE_PUSH_CONSTANT : VARIABLE_RESOURCE;
}

static void check_register_class(const Parser *parser, const Declared *declared) {
    const Type *type = type_without_arrays(declared->type);
    char written = declared->slot.class;
    // Direct3D 9 had one register for a texture and its sampler.
    bool is_combined = type->kind == TYPE_OBJECT && type->object->class <= OBJECT_IMAGE &&
                       type->object->register_class != 'u' && type->object->form != SpvDimBuffer &&
                       (written == 't' || written == 's');
    if (written && type_is_resource(type) && written != type->object->register_class && !is_combined)
        error_at(parser, declared->location, "'%s' needs a '%c' register, not '%c'", declared->name->text,
                 type->object->register_class, written);
}

static Variable *block_create_variable(Parser *parser, Declared declared, const char *object) {
    Type *members = struct_create(parser, declared.name->text, declared.location, parser->scope);
    members->record->is_complete = true;
    declared.type = type_object(parser->types, object_named(object), members, 0, false);
    check_register_class(parser, &declared);
    Variable *block = variable_create(parser, declared, buffer_kind(declared.attributes));
    block->is_block = true;
    return block;
}

// ('cbuffer' | 'tbuffer') name annotations '{' declaration* '}'
void parse_constant_buffer(Parser *parser, Attribute *attributes) {
    const char *object = word_of(parser->token++) == WORD_CBUFFER ? "ConstantBuffer" : "TextureBuffer";
    Declared declared = {.attributes = attributes, .location = here(parser), .name = expect_name(parser)};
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

static void add_uniform(Parser *parser, Declared declared, Scope *scope) {
    Unit *unit = parser->unit;
    if (!parser->constant_buffer && !unit->loose_uniforms)
        unit->loose_uniforms = block_create_variable(
            parser, (Declared){.name = intern(parser, "$Globals"), .location = declared.location}, "ConstantBuffer");
    if (find_attribute(declared.attributes, "vk::binding"))
        fail_at(parser, declared.location, "'%s' is in a constant buffer, so it cannot have a binding",
                declared.name->text);
    Variable *block = parser->constant_buffer ? parser->constant_buffer : unit->loose_uniforms;
    if (declared.slot.class != 'c' || (parser->constant_buffer && !declared.slot.is_packoffset))
        declared.slot = (Register){0};
    Binding *binding = scope_declare(parser, scope, declared.name, declared.location, BINDING_FIELD);
    binding->variable = block;
    binding->field = struct_add_field(parser, block->declared.type->element, declared, 0);
}

static VariableKind kind_of(const Parser *parser, const Declared *declared, const Scope *scope) {
    const Attribute *attributes = declared->attributes;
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

static void check_modifiers(const Parser *parser, const Declared *declared) {
    uint32_t modifiers = declared->modifiers;
    if (modifiers & (MODIFIER_IN | MODIFIER_OUT))
        fail_at(parser, declared->location, "only a parameter can be 'in' or 'out'");
    if (parser->function && modifiers & (MODIFIER_GROUPSHARED | MODIFIER_UNIFORM | MODIFIER_EXTERN))
        fail_at(parser, declared->location, "a local variable cannot be groupshared, uniform or extern");
    if (modifiers & MODIFIER_STATIC && modifiers & (MODIFIER_UNIFORM | MODIFIER_EXTERN))
        fail_at(parser, declared->location, "a static variable cannot be uniform or extern");
    if (parser->function && (declared->semantic || declared->slot.class))
        fail_at(parser, declared->location, "a local variable cannot have a semantic or a register");
}

static void check_specialization_constant(const Parser *parser, const Variable *variable) {
    const Declared *declared = &variable->declared;
    if (declared->type->kind != TYPE_SCALAR || scalar_info[declared->type->scalar].is_min_precision ||
        parser->function || declared->modifiers & MODIFIER_STATIC)
        fail_at(parser, declared->location, "a specialization constant must be a global scalar that is not static");
    if (!variable->initializer || variable->initializer->kind != EXPR_CONSTANT)
        fail_at(parser, declared->location, "a specialization constant needs a constant as its default");
}

static void check_built_in(const Parser *parser, const Declared *declared) {
    bool is_input = find_attribute(declared->attributes, "vk::ext_builtin_input");
    bool is_output = find_attribute(declared->attributes, "vk::ext_builtin_output");
    if ((is_input || is_output) && (!(declared->modifiers & MODIFIER_STATIC) || is_input == is_output ||
                                    is_input != !!(declared->modifiers & MODIFIER_CONST)))
        fail_at(parser, declared->location, "a built-in must be either a static const input or a static output");
}

static void check_variable(const Parser *parser, const Variable *variable, const Scope *scope) {
    const Declared *declared = &variable->declared;
    const Type *type = declared->type;
    if (type->kind == TYPE_ARRAY && !type->length && variable->kind != VARIABLE_RESOURCE && scope->kind != SCOPE_STRUCT)
        fail_at(parser, declared->location, "the array '%s' needs a length or an initializer", declared->name->text);
    switch (variable->kind) {
    case VARIABLE_SPECIALIZATION: check_specialization_constant(parser, variable); break;
    case VARIABLE_RESOURCE: check_register_class(parser, declared); break;
    case VARIABLE_PUSH_CONSTANT:
    case VARIABLE_SHADER_RECORD:
        if (type->kind != TYPE_STRUCT && !type_is_object(type, OBJECT_CONSTANT_BUFFER))
            fail_at(parser, declared->location, "'%s' must be a struct or a ConstantBuffer", declared->name->text);
        if (find_attribute(declared->attributes, "vk::binding"))
            fail_at(parser, declared->location, "'%s' is not a descriptor, so it cannot have a binding",
                    declared->name->text);
        break;

    case VARIABLE_BUILT_IN: check_built_in(parser, declared); break;
    default: break;
    }
    const Type *element = type_without_arrays(declared->type);
    if (variable->kind == VARIABLE_STATIC && type_is_object(element, OBJECT_IMAGE) &&
        element->object->form == SpvDimSubpassData)
        fail_at(parser, declared->location, "a subpass input cannot be static");
    if (type->kind == TYPE_STRING && !variable->initializer)
        fail_at(parser, declared->location, "the string '%s' needs a value", declared->name->text);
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

// A static member is declared in its struct, and may get its value outside.
static Variable *declare_variable(Parser *parser, Declared declared, VariableKind kind, Scope *scope) {
    const Binding *member = scope != declaring_scope(parser) ? scope_find_own(parser, scope, declared.name) : NULL;
    if (member && member->kind == BINDING_VARIABLE && !member->variable->initializer)
        return member->variable;
    Binding *binding = scope_declare(parser, scope, declared.name, declared.location, BINDING_VARIABLE);
    binding->variable = variable_create(parser, declared, kind);
    binding->variable->is_in_function = parser->function != NULL;
    return binding->variable;
}

void set_initializer(Parser *parser, Variable *variable, Type *type) {
    variable->is_initializing = true;
    variable->initializer = parse_initializer(parser, type);
    variable->is_initializing = false;
    variable->declared.type = variable->initializer->type;
}

static Variable *parse_auto_variable(Parser *parser, Declared declared, Scope *scope) {
    expect(parser, TOKEN_ASSIGN);
    Expr *value = parse_assignment(parser);
    declared.type = concrete_type(parser, value->type);
    require_complete(parser, declared.type, declared.location);
    Variable *variable = declare_variable(parser, declared, kind_of(parser, &declared, scope), scope);
    variable->initializer = convert(parser, value, declared.type);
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
    if (kind == VARIABLE_RESOURCE)
        skip_effect_syntax(parser);
    if (kind == VARIABLE_RESOURCE && !declared.type->has_objects && declared.type->kind != TYPE_STRING) {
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
    if (declared.type->kind == TYPE_STRING)
        kind = VARIABLE_STATIC;
    Variable *variable = declare_variable(parser, declared, kind, scope);
    if (accept(parser, TOKEN_ASSIGN))
        set_initializer(parser, variable, declared.type);
    check_variable(parser, variable, scope);
    return variable;
}

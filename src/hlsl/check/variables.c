// Variables of every kind.
#include "hlsl/check/conversions.h"
#include "hlsl/check/declarations.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/type_names.h"
#include "hlsl/check/warnings.h"

Variable *variable_create(Parser *parser, Declared declared, VariableKind kind) {
    Variable *variable = NEW(parser->arena, Variable);
    variable->declared = declared;
    variable->kind = kind;
    variable->number = parser->program->variable_count++;
    variable->is_declared_in_block = parser->constant_buffer;
    if (kind == VARIABLE_PUSH_CONSTANT && parser->unit->push_constant_count++ &&
        parser->program->job->stage != KILN_STAGE_LIBRARY)
        error_at(parser, declared.location, "there can be only one block of push constants [second-push-constant]");
    if (kind != VARIABLE_LOCAL)
        ARRAY_PUSH(parser->arena, parser->program->globals, variable);
    return variable;
}

static VariableKind kind_of(const Parser *parser, const Declared *declared, const Scope *scope) {
    const Attribute *attributes = declared->attributes;
    bool is_inline_type = declared->type->kind == TYPE_SPIRV && text_equal(declared->type->record->name, "ext_type");
    if (declared->type->kind == TYPE_STRING || (is_inline_type && !parser->function))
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
            fail_at(parser, declared.location, "'%s' is declared as '%s' [conflicting-declaration]",
                    declared.name->text, name_of(parser, member->variable->declared.type));
        return member->variable;
    }
    if (scope->is_body && scope_find_own(parser, scope->parent, declared.name))
        refuse_as_dxc(parser, declared.location, "'%s' is already declared by this statement [redefinition]",
                      declared.name->text);
    if (parser->unit->has_opt_in_warnings && parser->function && scope->kind == SCOPE_BLOCK)
        warn_of_shadowing(parser, &declared);
    Binding *binding = scope_declare(parser, scope, declared.name, declared.location, BINDING_VARIABLE);
    binding->variable = variable_create(parser, declared, kind);
    binding->variable->is_member = scope->kind == SCOPE_STRUCT;
    binding->variable->is_in_function = parser->function != NULL;
    if (parser->switch_statement && kind == VARIABLE_LOCAL)
        ARRAY_PUSH(parser->arena, parser->switch_statement->since_case, binding);
    return binding->variable;
}

void give_initializer(Parser *parser, Variable *variable, Expr *value) {
    variable->initializer = value;
    variable->declared.type = value->type;
    if (variable->kind == VARIABLE_STATIC && value->kind != EXPR_CONSTANT)
        ARRAY_PUSH(parser->arena, parser->program->initialized, variable);
}

void set_initializer(Parser *parser, Variable *variable, Type *type) {
    variable->is_initializing = true;
    give_initializer(parser, variable, parse_initializer(parser, type));
    variable->is_initializing = false;
    if (variable->reads_itself)
        warn_of_self_reference(parser, variable);
    if (type->has_objects)
        warn_of_coherence(parser, variable->initializer, &variable->declared);
}

static void check_declaration(Parser *parser, const Declared *declared) {
    ScopeKind scope = declaring_scope(parser)->kind;
    check_modifiers(parser, declared,
                    scope == SCOPE_BLOCK    ? DECLARING_LOCAL
                    : scope == SCOPE_STRUCT ? DECLARING_STATIC_MEMBER
                                            : DECLARING_GLOBAL);
    if (parser->function && declared->semantic)
        fail_at(parser, declared->location, "a local variable cannot have a semantic [misplaced-annotation]");
    if (declared->has_payload_access)
        refuse_as_dxc(parser, declared->location,
                      "only a member of a payload can have read() or write() [payload-access]");
}

static Variable *parse_uniform(Parser *parser, Declared declared, Scope *scope, bool has_value) {
    if (has_value) {
        declared.type = parse_initializer(parser, declared.type)->type;
        warn(parser, "ignored-initializer", declared.location,
             "'%s' is not static, so it is a uniform and its initializer is ignored", declared.name->text);
    }
    if (type_is_unsized(declared.type))
        fail_at(parser, declared.location, "the array '%s' needs a length [missing-array-length]", declared.name->text);
    check_register_class(parser, &declared);
    add_uniform(parser, declared, scope);
    return NULL;
}

static Variable *parse_auto_variable(Parser *parser, Declared declared, Scope *scope) {
    if (!version_at_least(parser->program, 2022))
        warn(parser, "c++11-extensions", declared.location, "'auto' is from HLSL 202x");
    expect(parser, TOKEN_ASSIGN);
    Expr *value = parse_assignment(parser);
    declared.type = concrete_type(parser, value->type);
    require_complete(parser, declared.type, declared.location);
    check_declaration(parser, &declared);
    VariableKind kind = kind_of(parser, &declared, scope);
    if (kind == VARIABLE_RESOURCE && !declared.type->has_objects) {
        add_uniform(parser, declared, scope);
        return NULL;
    }
    if (type_is_object(declared.type, OBJECT_HEAP_ELEMENT) || type_is_object(declared.type, OBJECT_HEAP))
        fail_at(parser, declared.location, "'auto' cannot tell which resource a heap holds [auto-type]");
    Variable *variable = declare_variable(parser, declared, kind, scope);
    give_initializer(parser, variable, convert(parser, value, declared.type));
    check_variable(parser, variable, scope);
    return variable;
}

// A ConstantBuffer<T> whose T holds resources is a T in a cbuffer of its own.
static Variable *declare_mixed_buffer(Parser *parser, Declared declared, VariableKind kind, Scope *scope) {
    if (kind != VARIABLE_RESOURCE || declared.type->kind == TYPE_ARRAY)
        unsupported(parser, declared.location,
                    "a constant buffer that holds resources and is not a single global [buffer-element]");
    Parser inner = *parser;
    inner.constant_buffer = create_block(parser, declared, declared.type->object->name);
    declared.type = declared.type->element;
    declared.slot = (Register){0};
    Variable *variable = declare_variable(&inner, declared, kind, scope);
    add_numbers(&inner, variable);
    return variable;
}

// variable := lengths annotations ['=' initializer]
Variable *parse_variable(Parser *parser, Declared declared, Scope *scope) {
    if (!declared.type)
        return parse_auto_variable(parser, declared, scope);
    declared.type = parse_array_lengths(parser, declared.type);
    bool is_only_declared = parser->struct_depth && at(parser, TOKEN_SEMICOLON) && declared.type->kind == TYPE_STRUCT;
    if (!is_only_declared)
        require_complete(parser, declared.type, declared.location);
    parse_annotations(parser, &declared);
    check_declaration(parser, &declared);
    VariableKind kind = kind_of(parser, &declared, scope);
    bool has_value = !skip_state_block(parser) && accept(parser, TOKEN_ASSIGN);
    if (has_value && declared.modifiers & MODIFIER_EXTERN)
        warn(parser, "extern-initializer", declared.location, "'%s' is extern, but has an initializer",
             declared.name->text);
    if (kind == VARIABLE_RESOURCE && type_is_object(declared.type, OBJECT_PATCH) && parser->target->has_direct3d_stages)
        declared.type = array_of_length(parser, declared.type->element, declared.type->length, declared.location);
    if (kind == VARIABLE_RESOURCE && !declared.type->has_objects)
        return parse_uniform(parser, declared, scope, has_value);
    if (has_value && parser->struct_depth &&
        (!(declared.modifiers & MODIFIER_CONST) || declared.type->kind != TYPE_SCALAR))
        refuse_as_dxc(parser, declared.location,
                      "only a const scalar can get its value inside its struct [member-default]");
    else if (has_value && parser->struct_depth && scalar_is_float(declared.type->scalar))
        warn(parser, "gnu-static-float-init", declared.location,
             "only an integer should get its value inside its struct");
    if (declared.slot.is_packoffset && type_is_resource(type_without_arrays(declared.type)))
        declared.slot = (Register){0};
    const Type *element = type_without_arrays(declared.type);
    if (type_is_object(element, OBJECT_CONSTANT_BUFFER) && element->element->has_objects)
        return declare_mixed_buffer(parser, declared, kind, scope);
    Variable *variable = declare_variable(parser, declared, kind, scope);
    if (has_value)
        set_initializer(parser, variable, declared.type);
    check_variable(parser, variable, scope);
    if (kind == VARIABLE_RESOURCE && parser->target->splits_resource_structs)
        add_numbers(parser, variable);
    return variable;
}

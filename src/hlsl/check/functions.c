// Declarations and definitions of functions.
#include "hlsl/check/declarations.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/mentions.h"
#include "hlsl/check/recovery.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/statements.h"
#include "hlsl/check/templates.h"
#include "hlsl/check/type_names.h"
#include "hlsl/check/warnings.h"

// parameter := attributes type [name] lengths annotations ['=' initializer]
static Variable *parse_parameter(Parser *parser) {
    Declared declared = {.attributes = parse_attributes(parser, NULL)};
    declared.modifiers = parse_modifiers(parser);
    declared.attributes = parse_attributes(parser, declared.attributes);
    declared.location = here(parser);
    parse_type(parser, &declared);
    if (is_name(parser->token)) {
        declared.location = here(parser);
        declared.name = expect_name(parser);
    }
    declared.type = parse_array_lengths(parser, declared.type);
    if (declared.type->kind == TYPE_VOID)
        fail_at(parser, declared.location, "a parameter cannot be void [invalid-parameter]");
    complete_instance(parser, declared.type, declared.location);
    parse_annotations(parser, &declared);
    check_modifiers(parser, &declared, DECLARING_PARAMETER);
    check_private_type(parser, &declared);
    if (declared.modifiers & MODIFIER_GROUPSHARED && !version_at_least(parser->program, 2022))
        warn(parser, "hlsl-groupshared-202x", declared.location, "a groupshared parameter is from HLSL 202x");
    if (!(declared.modifiers & MODIFIER_OUT))
        declared.modifiers |= MODIFIER_IN;
    declared.modifiers = with_matrix_order(parser, declared.modifiers);
    Variable *parameter = variable_create(parser, declared, VARIABLE_LOCAL);
    if (declared.name)
        mention_declaration(parser, MENTION_VARIABLE, declared.name, declared.location, parameter);
    if (!accept(parser, TOKEN_ASSIGN))
        return parameter;
    if (at(parser, TOKEN_OPEN_BRACE))
        refuse_as_dxc(parser, here(parser), "a default argument cannot be a list [not-in-hlsl]");
    if (is_in_instance(parser->scope)) {
        parameter->unchecked_default = parser->token;
        parser->token = end_of_item(parser->token);
    } else {
        parameter->initializer = parse_initializer(parser, declared.type);
    }
    return parameter;
}

static void check_signature(const Parser *parser, const FunctionDecl *function) {
    const Declared *declared = &function->declared;
    if (is_operator_name(declared->name)) {
        bool takes_any = text_equal(declared->name->text, "operator()");
        if (declared->modifiers & MODIFIER_STATIC || (function->parameters.count > 1 && !takes_any))
            refuse_as_dxc(parser, declared->location,
                          "this operator must take its object and at most one more operand [operator-overload]");
    }
    bool stays_apart = declared->modifiers & MODIFIER_EXPORT || find_attribute(declared->attributes, "noinline");
    for (uint32_t i = 0; stays_apart && i < function->parameters.count; i++) {
        if (function->parameters.items[i]->declared.modifiers & MODIFIER_GROUPSHARED)
            refuse_as_dxc(parser, declared->location,
                          "a function with a groupshared parameter must be inlined [groupshared-parameter]");
    }
}

FunctionDecl *function_decl_create(Parser *parser) {
    FunctionDecl *function = NEW(parser->arena, FunctionDecl);
    function->number = parser->program->function_count++;
    return function;
}

// signature := '(' ['void' | parameter (',' parameter)*] ')' lengths ['const'] annotations
FunctionDecl *parse_signature(Parser *parser, Declared declared, const Scope *scope) {
    FunctionDecl *function = function_decl_create(parser);
    declared.modifiers = with_matrix_order(parser, declared.modifiers);
    expect(parser, TOKEN_OPEN_PAREN);
    if (word_of(parser->token) == WORD_VOID && parser->token[1].kind == TOKEN_CLOSE_PAREN)
        parser->token++;
    if (!at(parser, TOKEN_CLOSE_PAREN)) {
        do {
            Variable *parameter = parse_parameter(parser);
            ARRAY_PUSH(parser->arena, function->parameters, parameter);
            if (function->parameters.count > MOST_LISTED)
                fail_for_limit(parser, parameter->declared.location, "parameters", MOST_LISTED);
        } while (accept(parser, TOKEN_COMMA));
    }
    expect(parser, TOKEN_CLOSE_PAREN);
    declared.type = parse_array_lengths(parser, declared.type);
    complete_instance(parser, declared.type, declared.location);
    if (type_is_unsized(declared.type))
        fail_at(parser, declared.location, "the array that '%s' returns needs a length [missing-array-length]",
                declared.name->text);
    uint32_t self_modifiers = parse_modifiers(parser) & MODIFIER_CONST;
    if (self_modifiers)
        refuse_as_dxc(parser, parser->token[-1].location, "HLSL has no const member functions [not-in-hlsl]");
    parse_annotations(parser, &declared);
    check_modifiers(parser, &declared, scope->kind == SCOPE_STRUCT ? DECLARING_METHOD : DECLARING_FUNCTION);
    if (find_attribute(declared.attributes, "vk::ext_decorate_string") ||
        find_attribute(declared.attributes, "vk::ext_decorate_id"))
        fail_at(parser, declared.location, "a function can have only vk::ext_decorate [function-decoration]");
    function->declared = declared;
    function->scope = parser->scope;
    if (scope->kind == SCOPE_STRUCT && !(declared.modifiers & MODIFIER_STATIC)) {
        Declared self = {.name = intern(parser, "this"), .type = scope->owner, .modifiers = self_modifiers};
        function->self = variable_create(parser, self, VARIABLE_LOCAL);
    }
    check_signature(parser, function);
    return function;
}

bool same_parameters(const FunctionDecl *a, const FunctionDecl *b) {
    if (a->parameters.count != b->parameters.count)
        return false;
    for (uint32_t i = 0; i < a->parameters.count; i++) {
        const Declared *first = &a->parameters.items[i]->declared, *second = &b->parameters.items[i]->declared;
        if (first->type != second->type ||
            (first->modifiers ^ second->modifiers) & (MODIFIER_IN | MODIFIER_OUT | MODIFIER_GROUPSHARED))
            return false;
    }
    return !a->self || !b->self || a->self->declared.modifiers == b->self->declared.modifiers;
}

Binding *function_binding(Parser *parser, Scope *scope, Symbol *name, Location location) {
    Binding *binding = scope_find_own(parser, scope, name);
    if (binding && binding->kind == BINDING_FUNCTIONS)
        return binding;
    return scope_declare(parser, scope, name, location, BINDING_FUNCTIONS);
}

// Mixes a parameter's type into a hash. Shapes of one size, such as float and float1, hash alike because they convert
// at no cost; overloads with equal hashes are linked by `next_in_bucket`.
static uint64_t with_type(uint64_t signature, const Type *type) {
    uintptr_t key =
        type_is_numeric(type) && !type->record ? type->leaf_count * SCALAR_COUNT + type->scalar : (uintptr_t)type;
    return (signature ^ signature >> 29) * UINT64_C(0x9e3779b97f4a7c15) + key;
}

FunctionDecl *functions_taking(const Parser *parser, const Binding *binding, Exprs arguments) {
    uint64_t signature = (uintptr_t)binding;
    FOR_EACH(Expr *, argument, arguments)
        signature = with_type(signature, (*argument)->type);
    return map_get(&parser->unit->signatures, BYTES_OF(signature));
}

static MapEntry *signature_bucket(Parser *parser, const Binding *binding, const FunctionDecl *function) {
    uint64_t signature = (uintptr_t)binding;
    FOR_EACH(Variable *const, parameter, function->parameters)
        signature = with_type(signature, (*parameter)->declared.type);
    return map_entry(&parser->unit->signatures, BYTES_OF(signature));
}

// Each declaration of a function may add defaults. `earlier` may be NULL.
static void merge_defaults(const Parser *parser, FunctionDecl *earlier, FunctionDecl *later) {
    bool is_needed = false;
    for (uint32_t i = 0; i < later->parameters.count; i++) {
        Variable *parameter = later->parameters.items[i], *old = earlier ? earlier->parameters.items[i] : parameter;
        if (earlier && has_default(parameter) && has_default(old))
            refuse_as_dxc(parser, parameter->declared.location,
                          "this parameter has a default already [repeated-default-argument]");
        if (has_default(parameter)) {
            old->initializer = parameter->initializer;
            old->unchecked_default = parameter->unchecked_default;
        }
        if (is_needed && !has_default(old))
            fail_at(parser, parameter->declared.location,
                    "this parameter needs a default, since the one before it has one [missing-default-argument]");
        is_needed = has_default(old);
    }
}

// The function that `declaration` declares again, or else `declaration` itself.
static FunctionDecl *declare_function(Parser *parser, FunctionDecl *declaration, Scope *scope) {
    const Declared *declared = &declaration->declared;
    Binding *binding = function_binding(parser, scope, declared->name, declared->location);
    binding->has_defaults |= declaration->parameters.count && has_default(ARRAY_LAST(declaration->parameters));
    MapEntry *bucket = signature_bucket(parser, binding, declaration);
    for (FunctionDecl *earlier = bucket->value; earlier; earlier = earlier->next_in_bucket) {
        if (!same_parameters(earlier, declaration))
            continue;
        if (earlier->declared.type != declared->type)
            fail_at(parser, declared->location,
                    "'%s' is declared again with only another result type [conflicting-declaration]",
                    declared->name->text);
        merge_defaults(parser, earlier, declaration);
        return earlier;
    }
    merge_defaults(parser, NULL, declaration);
    if (scope != declaring_scope(parser))
        fail_at(parser, declared->location, "no declaration of '%s' has these parameters [conflicting-declaration]",
                declared->name->text);
    if (scope->kind != SCOPE_STRUCT) {
        if (is_operator_name(declared->name))
            fail_at(parser, declared->location, "an operator must be a member of a struct [operator-overload]");
        declaration->is_in_namespace = scope != parser->unit->global;
        ARRAY_PUSH(parser->arena, parser->program->functions, declaration);
    }
    if (declaration->self && scope->owner->record->is_interface)
        ARRAY_PUSH(parser->arena, scope->owner->record->unimplemented, declaration);
    declaration->position = parser->token;
    declaration->next_in_bucket = bucket->value;
    bucket->value = declaration;
    *(binding->functions ? &binding->last_function->next_overload : &binding->functions) = declaration;
    return binding->last_function = declaration;
}

static void adopt_definition(FunctionDecl *function, const FunctionDecl *definition) {
    for (uint32_t i = 0; i < definition->parameters.count; i++) {
        Variable *parameter = definition->parameters.items[i];
        if (!has_default(parameter)) {
            parameter->initializer = function->parameters.items[i]->initializer;
            parameter->unchecked_default = function->parameters.items[i]->unchecked_default;
        }
    }
    function->is_defined = true;
    function->parameters = definition->parameters;
    function->scope = definition->scope;
    function->declared.location = definition->declared.location;
    function->declared.modifiers |= definition->declared.modifiers & MODIFIER_EXPORT;
    if (definition->declared.attributes)
        function->declared.attributes = definition->declared.attributes;
    if (definition->declared.semantic)
        function->declared.semantic = definition->declared.semantic;
}

void keep_body(Parser *parser, FunctionDecl *function, const FunctionDecl *definition) {
    adopt_definition(function, definition);
    function->unchecked_body = parser->token;
    parser->token = past_brackets(parser->token);
}

static void parse_body(Parser *parser, void *context) {
    FunctionDecl *function = parser->function = context;
    const Declared *declared = &function->declared;
    parser->constant_buffer = NULL;
    parser->switch_statement = NULL;
    parser->scope = scope_create(parser, function->scope, SCOPE_BLOCK);
    if (declared->type->kind != TYPE_VOID)
        require_complete(parser, declared->type, declared->location);
    FOR_EACH(Variable *, parameter, function->parameters) {
        const Declared *own = &(*parameter)->declared;
        require_complete(parser, own->type, own->location);
        if (!own->name)
            continue;
        warn_of_shadowing(parser, own);
        scope_declare(parser, parser->scope, own->name, own->location, BINDING_VARIABLE)->variable = *parameter;
    }
    if (declared->attributes)
        warn_of_entry_attributes(parser, declared);
    parser->statement = parser->token;
    uint32_t earlier_changes = parser->unit->nested_changes;
    uint32_t earlier_failures = parser->program->diagnostics->error_count + parser->unit->failure_count;
    function->body = parse_block(parser);
    if (parser->program->diagnostics->error_count + parser->unit->failure_count != earlier_failures)
        return;
    warn_of_uninitialized(parser, function);
    if (parser->unit->nested_changes != earlier_changes)
        warn_of_unsequenced(parser, function);
    if (parser->unit->has_opt_in_warnings)
        warn_of_unused_variables(parser, function);
    if (declared->type->kind != TYPE_VOID && may_fall_off(function->body) && !is_silenced(parser, "return-type"))
        refuse_as_dxc(parser, parser->token[-1].location,
                      "'%s' can reach its end without returning a value [missing-return]", declared->name->text);
}

void check_kept_body(const Parser *parser, FunctionDecl *function, Location use) {
    if (!function->unchecked_body)
        return;
    Parser inner = parser_at(parser, function->unchecked_body, function->scope);
    function->unchecked_body = NULL;
    inner.is_tentative = false;
    if (use)
        check_instance(&inner, parse_body, function, function->declared.name->text, use);
    else
        attempt(&inner, function->declared.type ? parse_body : parse_lost_body, function);
}

void check_waiting_bodies(Parser *parser) {
    Unit *unit = parser->unit;
    while (unit->next_waiting < unit->waiting.count)
        check_kept_body(parser, unit->waiting.items[unit->next_waiting++], 0);
}

bool parse_function(Parser *parser, Declared declared, Scope *scope) {
    Scope *outer = parser->scope;
    if (scope != declaring_scope(parser))
        parser->scope = scope;
    FunctionDecl *definition = parse_signature(parser, declared, scope);
    parser->scope = outer;
    FunctionDecl *function = declare_function(parser, definition, scope);
    mention_declaration(parser, MENTION_FUNCTION, declared.name, declared.location, function);
    if (declared.type->record && declared.type->record->is_anonymous)
        refuse_as_dxc(parser, declared.location,
                      "a function's result cannot be of a type that has no name [not-in-hlsl]");
    if (!at(parser, TOKEN_OPEN_BRACE))
        return false;
    if (function->is_defined)
        fail_redefinition(parser, declared.name, declared.location, function->declared.location);
    if (parser->struct_depth) {
        keep_body(parser, function, definition);
        if (!is_in_instance(scope))
            ARRAY_PUSH(parser->arena, parser->unit->waiting, function);
        return true;
    }
    adopt_definition(function, definition);
    Parser inner = *parser;
    parse_body(&inner, function);
    parser->token = inner.token;
    return true;
}

// One table holds the names of all scopes.
#include "hlsl/check/parser.h"

static uint64_t mixed(uintptr_t value) {
    return value * UINT64_C(0x9e3779b97f4a7c15);
}

static uint64_t filter_bit(const Symbol *name) {
    return UINT64_C(1) << (mixed((uintptr_t)name) >> 58);
}

static Binding **slot_of(const Unit *unit, const Scope *scope, const Symbol *name) {
    for (uint32_t index = (uint32_t)(mixed(mixed((uintptr_t)scope) ^ (uintptr_t)name) >> 32);; index++) {
        Binding **slot = &unit->bindings[index & (unit->binding_capacity - 1)];
        if (!*slot || ((*slot)->name == name && (*slot)->scope == scope))
            return slot;
    }
}

static void grow_table(Parser *parser) {
    Unit *unit = parser->unit;
    Binding **old = unit->bindings;
    uint32_t old_capacity = unit->binding_capacity;
    unit->binding_capacity = MAX(old_capacity * 4, 256u);
    unit->bindings = NEW_ARRAY(parser->arena, Binding *, unit->binding_capacity);
    for (uint32_t i = 0; i < old_capacity; i++) {
        if (old[i])
            *slot_of(unit, old[i]->scope, old[i]->name) = old[i];
    }
}

Scope *scope_create(Parser *parser, Scope *parent, ScopeKind kind) {
    Scope *scope = NEW(parser->arena, Scope);
    scope->parent = parent;
    scope->kind = kind;
    return scope;
}

Binding *scope_find_own(const Parser *parser, const Scope *scope, const Symbol *name) {
    return scope->filter & filter_bit(name) ? *slot_of(parser->unit, scope, name) : NULL;
}

// The names of the other built-in types are ordinary names, which a program may hide.
static bool is_type_keyword(const Symbol *name) {
    return (Meaning){name->meaning}.word == WORD_NUMERIC_TYPE &&
           (text_equal(name->text, "float") || text_equal(name->text, "double") || text_equal(name->text, "int") ||
            text_equal(name->text, "bool"));
}

Binding *scope_declare(Parser *parser, Scope *scope, const Symbol *name, Location location, BindingKind kind) {
    Unit *unit = parser->unit;
    if (unit->binding_count * 2 >= unit->binding_capacity)
        grow_table(parser);
    if (is_type_keyword(name))
        refuse_as_dxc(parser, location, "'%s' is a reserved word in HLSL [reserved-word]", name->text);
    Binding **slot = slot_of(unit, scope, name);
    // As in C++, a variable or function may take the name of a struct.
    bool hides_struct = *slot && (*slot)->kind == BINDING_TYPE && (*slot)->type->record && kind != BINDING_TYPE;
    Type *hidden = hides_struct ? (*slot)->type : NULL;
    if (*slot && !hides_struct && !(*slot)->is_leaked)
        fail_redefinition(parser, name, location, (*slot)->location);
    unit->binding_count += !*slot;
    scope->filter |= filter_bit(name);
    *slot = NEW(parser->arena, Binding);
    **slot = (Binding){.kind = kind, .location = location, .scope = scope, .name = name, .hidden = hidden};
    (*slot)->position = location && scope->kind == SCOPE_NAMESPACE ? parser->token : NULL;
    return *slot;
}

Scope *declaring_scope(const Parser *parser) {
    Scope *scope = parser->scope;
    while (scope->kind == SCOPE_ARGUMENTS)
        scope = scope->parent;
    return scope;
}

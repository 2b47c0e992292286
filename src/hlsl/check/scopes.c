// A scope keeps its first few names in a list, which is all that most need. One table holds the rest for all scopes.
#include "hlsl/check/scopes.h"
#include "hlsl/check/mentions.h"
#include "hlsl/check/warnings.h"

#include <stdlib.h>

enum { MOST_IN_LIST = 8 };

static uint64_t mixed(uintptr_t value) {
    return value * UINT64_C(0x9e3779b97f4a7c15);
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
    if (!(scope->filter & filter_bit(name)))
        return NULL;
    Binding *binding = scope->binding_count > MOST_IN_LIST ? *slot_of(parser->unit, scope, name) : NULL;
    if (binding)
        return binding;
    for (binding = scope->listed; binding && binding->name != name;)
        binding = binding->previous;
    return binding;
}

static int compare_bindings(const void *a, const void *b) {
    const Binding *first = *(const Binding *const *)a, *second = *(const Binding *const *)b;
    return first->location != second->location ? (first->location > second->location ? 1 : -1)
                                               : strcmp(first->name->text, second->name->text);
}

BindingList scope_bindings(const Parser *parser, const Scope *scope) {
    const Unit *unit = parser->unit;
    BindingList bindings = {0};
    for (const Binding *binding = scope->listed; binding; binding = binding->previous)
        ARRAY_PUSH(parser->arena, bindings, binding);
    for (uint32_t i = 0; scope->binding_count > MOST_IN_LIST && i < unit->binding_capacity; i++)
        if (unit->bindings[i] && unit->bindings[i]->scope == scope)
            ARRAY_PUSH(parser->arena, bindings, unit->bindings[i]);
    if (bindings.count)
        qsort(bindings.items, bindings.count, sizeof(const Binding *), compare_bindings);
    return bindings;
}

// The new binding hides any that the scope already has for the name.
static void add_binding(Parser *parser, Scope *scope, Binding *binding) {
    Unit *unit = parser->unit;
    scope->filter |= filter_bit(binding->name);
    if (scope->kind == SCOPE_NAMESPACE && scope->parent) {
        MapEntry *entry = map_entry(&unit->declarers, BYTES_OF(binding->name));
        Scopes *declarers = entry->value = entry->value ? entry->value : NEW(parser->arena, Scopes);
        ARRAY_PUSH(parser->arena, *declarers, scope);
    }
    if (++scope->binding_count <= MOST_IN_LIST) {
        binding->previous = scope->listed;
        scope->listed = binding;
        return;
    }
    if (unit->binding_count++ * 2 >= unit->binding_capacity)
        grow_table(parser);
    *slot_of(unit, scope, binding->name) = binding;
}

// The names of the other built-in types are ordinary names, which a program may hide.
static bool is_type_keyword(const Symbol *name) {
    return (Meaning){name->meaning}.word == WORD_NUMERIC_TYPE &&
           (text_equal(name->text, "float") || text_equal(name->text, "double") || text_equal(name->text, "int") ||
            text_equal(name->text, "bool"));
}

Type *built_in_alias(Parser *parser, Symbol *name) {
    if (text_equal(name->text, "sampler"))
        return type_object(parser->types, object_named("SamplerState"), NULL, 0, false);
    return meaning_of(name).word == WORD_NUMERIC_TYPE && !is_type_keyword(name) ? numeric_type_named(parser, name)
                                                                                : NULL;
}

// Whether a type that DXC has in the global scope takes the name. Those that are not templates are structs, which a
// variable may hide.
static bool takes_global_name(Parser *parser, Symbol *name, BindingKind kind) {
    Meaning meaning = meaning_of(name);
    // Names such as float32_t came with HLSL 2018, so older programs define them.
    if (!version_at_least(parser->program, 2018) && strstr(name->text, "_t") && !strstr(name->text, "int64_t"))
        return false;
    if (meaning.word != WORD_OBJECT_TYPE)
        return built_in_alias(parser, name) || text_equal(name->text, "vector") || text_equal(name->text, "matrix") ||
               text_equal(name->text, "string");
    const ObjectInfo *object = &object_infos[meaning.detail];
    if (object->flags & OBJECT_IN_VK || object->class == OBJECT_HIT_OBJECT)
        return false;
    bool is_struct = object->class == OBJECT_SAMPLER || object->class == OBJECT_COMPARISON_SAMPLER ||
                     object->class == OBJECT_BYTE_BUFFER || object->class == OBJECT_ACCELERATION_STRUCTURE;
    return !is_struct || kind == BINDING_TYPE;
}

Binding *scope_declare(Parser *parser, Scope *scope, Symbol *name, Location location, BindingKind kind) {
    if (is_type_keyword(name))
        refuse_as_dxc(parser, location, "'%s' is a reserved word in HLSL [reserved-word]", name->text);
    else if (location && scope == parser->unit->global && takes_global_name(parser, name, kind))
        refuse_as_dxc(parser, location, "'%s' is the name of a built-in type [redefinition]", name->text);
    const Binding *earlier = scope_find_own(parser, scope, name);
    // As in C++, a variable or function may take the name of a struct.
    bool hides_struct = earlier && earlier->kind == BINDING_TYPE && earlier->type->record && kind != BINDING_TYPE;
    if (earlier && !hides_struct && !earlier->is_leaked)
        fail_redefinition(parser, name, location, earlier->location);
    if (earlier && earlier->is_leaked)
        warn_of_loop_redefinition(parser, name, location);
    Binding *binding = arena_allocate_raw(parser->arena, sizeof *binding);
    *binding = (Binding){.kind = kind,
                         .location = location,
                         .scope = scope,
                         .name = name,
                         .position = location && scope->kind == SCOPE_NAMESPACE ? parser->token : NULL,
                         .hidden = hides_struct ? earlier->type : NULL};
    name->was_declared = true;
    add_binding(parser, scope, binding);
    mention_declaration(parser, MENTION_BINDING, name, location, binding);
    return binding;
}

Scope *declaring_scope(const Parser *parser) {
    Scope *scope = parser->scope;
    while (scope->kind == SCOPE_ARGUMENTS)
        scope = scope->parent;
    return scope;
}

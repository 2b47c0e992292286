// Finds what a name means, by the rules of C++. A template is read when it is used, but must see only what was declared
// before it; all tokens lie in one array, so their addresses tell.
#include "hlsl/check/scopes.h"
#include "hlsl/check/templates.h"

typedef struct NameSearch {
    const Parser *parser;
    const Symbol *name;
    Binding *found;
} NameSearch;

bool scope_encloses(const Scope *outer, const Scope *scope) {
    while (scope && scope != outer)
        scope = scope->parent;
    return scope != NULL;
}

static bool is_same_entity(const Binding *a, const Binding *b) {
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case BINDING_VARIABLE: return a->variable == b->variable;
    case BINDING_CONSTANT: return a->constant == b->constant;
    case BINDING_FIELD: return a->field == b->field;
    case BINDING_TYPE: return a->type == b->type;
    case BINDING_TEMPLATE: return a->template == b->template;
    case BINDING_NAMESPACE: return a->namespace == b->namespace;
    default: return false;
    }
}

static bool is_visible(const Parser *parser, const Token *position) {
    return !position || position <= parser->token || parser->sees_everything;
}

// Functions from several scopes overload each other. Anything else is ambiguous.
static void add_result(NameSearch *search, Binding *binding) {
    const Parser *parser = search->parser;
    if (!is_visible(parser, binding->position))
        return;
    Binding *earlier = search->found;
    if (!earlier) {
        search->found = binding;
    } else if (earlier->kind == BINDING_FUNCTIONS && binding->kind == BINDING_FUNCTIONS) {
        search->found = arena_copy(parser->arena, binding, sizeof *binding);
        search->found->next_set = earlier;
    } else if (!is_same_entity(earlier, binding)) {
        refuse_as_dxc(parser, parser->token[-1].location,
                      "'%s' is declared in more than one namespace that is in use here [ambiguous-name]",
                      search->name->text);
    }
}

static inline void search_scope(NameSearch *search, const Scope *scope) {
    Binding *own =
        scope->filter & filter_bit(search->name) ? scope_find_own(search->parser, scope, search->name) : NULL;
    if (own)
        add_result(search, own);
    FOR_EACH(Binding *const, borrowed, scope->borrowed) {
        if ((*borrowed)->name == search->name)
            add_result(search, *borrowed);
    }
}

static void start_nominating(Unit *unit) {
    unit->search_count++;
    unit->nominated.count = 0;
}

static void note_forwarder(const Parser *parser, Scope *scope) {
    if (scope->kind == SCOPE_NAMESPACE && scope->parent && !scope->imports.count && !scope->borrowed.count)
        ARRAY_PUSH(parser->arena, parser->unit->forwarders, scope);
}

void scope_import(const Parser *parser, Scope *scope, Scope *namespace) {
    const Scope *key[] = {scope, namespace};
    MapEntry *entry = map_entry(&parser->unit->directives, BYTES_OF(key));
    if (entry->value)
        return;
    entry->value = (void *)parser->token;
    note_forwarder(parser, scope);
    ARRAY_PUSH(parser->arena, scope->imports, namespace);
    ARRAY_PUSH(parser->arena, scope->import_positions, parser->token);
}

void scope_borrow(const Parser *parser, Scope *scope, Binding *binding) {
    note_forwarder(parser, scope);
    ARRAY_PUSH(parser->arena, scope->borrowed, binding);
}

// Where the scope begins to use the namespace, or NULL.
static const Token *directive_for(const Parser *parser, const Scope *scope, const Scope *namespace) {
    const Scope *key[] = {scope, namespace};
    return scope->import_positions.count ? map_get(&parser->unit->directives, BYTES_OF(key)) : NULL;
}

// Each is queued only once, since namespaces may use each other.
static void nominate(const Parser *parser, Scope *namespace, const Token *directive) {
    Unit *unit = parser->unit;
    if (!directive || namespace->searched_at == unit->search_count || !is_visible(parser, directive))
        return;
    ARRAY_PUSH(parser->arena, unit->nominated, namespace);
    namespace->searched_at = unit->search_count;
}

// Only a namespace that declares the name, or passes on others' names, can matter. False if those are not fewer.
static bool nominate_by_name(const NameSearch *search, const Scope *scope) {
    const Parser *parser = search->parser;
    const Scopes *declarers = map_get(&parser->unit->declarers, BYTES_OF(search->name));
    if ((declarers ? declarers->count : 0) + parser->unit->forwarders.count >= scope->imports.count)
        return false;
    for (uint32_t i = 0; declarers && i < declarers->count; i++)
        nominate(parser, declarers->items[i], directive_for(parser, scope, declarers->items[i]));
    FOR_EACH(Scope *, forwarder, parser->unit->forwarders)
        nominate(parser, *forwarder, directive_for(parser, scope, *forwarder));
    return true;
}

// Queues the namespaces that the scope uses.
static void nominate_imports(const NameSearch *search, const Scope *scope) {
    enum { FEW_IMPORTS = 8 };
    if (scope->import_positions.count > FEW_IMPORTS && nominate_by_name(search, scope))
        return;
    for (uint32_t i = 0; i < scope->import_positions.count; i++)
        nominate(search->parser, scope->imports.items[i], scope->import_positions.items[i]);
}

static void search_struct(NameSearch *search, const Scope *scope) {
    for (; scope && !search->found; scope = scope->imports.count ? scope->imports.items[0] : NULL)
        search_scope(search, scope);
}

Binding *scope_find(const Parser *parser, Scope *scope, const Symbol *name) {
    NameSearch search = {parser, name, NULL};
    if (scope->kind == SCOPE_STRUCT) {
        search_struct(&search, scope);
        return search.found;
    }
    search_scope(&search, scope);
    if (search.found)
        return search.found;
    Unit *unit = parser->unit;
    start_nominating(unit);
    nominate_imports(&search, scope);
    for (uint32_t i = 0; i < unit->nominated.count; i++) {
        const Scope *other = unit->nominated.items[i];
        search_scope(&search, other);
        if (!scope_find_own(parser, other, name))
            nominate_imports(&search, other);
    }
    return search.found;
}

// What a using-directive brings counts as declared in the innermost namespace that holds both it and the directive.
static void search_nominated(NameSearch *search, const Scope *scope) {
    Unit *unit = search->parser->unit;
    uint32_t known = unit->nominated.count, kept = 0;
    nominate_imports(search, scope);
    for (; known < unit->nominated.count; known++)
        nominate_imports(search, unit->nominated.items[known]);
    FOR_EACH(Scope *, other, unit->nominated) {
        if (scope->kind != SCOPE_NAMESPACE || !scope_encloses(scope, *other))
            unit->nominated.items[kept++] = *other;
        else if (*other != scope)
            search_scope(search, *other);
    }
    unit->nominated.count = kept;
}

Binding *look_up(Parser *parser, Symbol *name) {
    if (!name->was_declared)
        return NULL;
    NameSearch search = {parser, name, NULL};
    start_nominating(parser->unit);
    for (const Scope *scope = parser->scope; scope && !search.found; scope = scope->parent) {
        if (scope->kind == SCOPE_STRUCT && (!scope->has_dependent_base || parser->sees_everything))
            search_struct(&search, scope);
        else
            search_scope(&search, scope);
        if (scope->kind != SCOPE_STRUCT && (scope->imports.count || parser->unit->nominated.count))
            search_nominated(&search, scope);
    }
    return search.found;
}

Binding *look_up_unseen(Parser *parser, Scope *qualifier, Symbol *name) {
    Parser reader = *parser;
    reader.sees_everything = true;
    return qualifier ? scope_find(&reader, qualifier, name) : look_up(&reader, name);
}

bool has_function_templates(const Binding *binding) {
    while (binding && !binding->function_templates)
        binding = binding->next_set;
    return binding != NULL;
}

bool sees_namespace(const Parser *parser, const Scope *namespace) {
    for (const Scope *scope = parser->scope; scope; scope = scope->parent) {
        if (scope == namespace || directive_for(parser, scope, namespace))
            return true;
    }
    return false;
}

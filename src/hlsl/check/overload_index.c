// Among many overloads, those that can take a struct as one argument. From HLSL 2021 on a struct converts only to its
// bases and to structs without a name, so most overloads that take another struct there need no look.
#include "hlsl/check/calls.h"

enum { FEW_OVERLOADS = 16 };

// For one parameter of one set of overloads.
typedef struct OverloadIndex {
    FunctionDecl *last; // that it holds
    Map by_struct;      // of Overloads
    Overloads others;
} OverloadIndex;

static bool has_many_overloads(const Binding *binding) {
    const FunctionDecl *function = binding->functions;
    for (uint32_t i = 0; function && i < FEW_OVERLOADS; i++)
        function = function->next_overload;
    return function;
}

// An out parameter is converted to its argument, so it may be of a struct that derives from the argument's.
static Overloads *list_for(const Parser *parser, OverloadIndex *index, const Declared *parameter) {
    const Type *type = parameter->type;
    if (type->kind != TYPE_STRUCT || type->record->is_anonymous || !(parameter->modifiers & MODIFIER_IN))
        return &index->others;
    MapEntry *entry = map_entry(&index->by_struct, BYTES_OF(type));
    return entry->value = entry->value ? entry->value : NEW(parser->arena, Overloads);
}

static const OverloadIndex *updated_index(const Parser *parser, const Binding *binding, uint32_t position) {
    uintptr_t key[] = {(uintptr_t)binding->functions, position};
    MapEntry *entry = map_entry(&parser->unit->overload_indexes, BYTES_OF(key));
    OverloadIndex *index = entry->value = entry->value ? entry->value : NEW(parser->arena, OverloadIndex);
    index->by_struct.arena = parser->arena;
    for (FunctionDecl *function = index->last ? index->last->next_overload : binding->functions; function;
         function = function->next_overload) {
        index->last = function;
        if (position >= function->parameters.count)
            continue;
        Overloads *list = list_for(parser, index, &function->parameters.items[position]->declared);
        ARRAY_PUSH(parser->arena, *list, function);
    }
    return index;
}

static void append_overloads(const Parser *parser, Overloads *list, const Overloads *added) {
    for (uint32_t i = 0; added && i < added->count; i++)
        ARRAY_PUSH(parser->arena, *list, added->items[i]);
}

bool narrow_overloads(const Parser *parser, const Binding *binding, Exprs arguments, Overloads *found) {
    uint32_t position = 0;
    while (position < arguments.count && arguments.items[position]->type->kind != TYPE_STRUCT)
        position++;
    if (position == arguments.count || !version_at_least(parser->program, 2021) || !has_many_overloads(binding))
        return false;
    const OverloadIndex *index = updated_index(parser, binding, position);
    for (const Type *type = arguments.items[position]->type; type; type = type_base(type))
        append_overloads(parser, found, map_get(&index->by_struct, BYTES_OF(type)));
    append_overloads(parser, found, &index->others);
    return true;
}

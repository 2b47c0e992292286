// Most lines change one variable or none, so a mapping gives its last result again wherever that still fits.
#include "ir/source_scopes.h"

// In steps of one piece looked at. One that is stored counts for more, which bounds them at 100 MB.
enum { MOST_WORK = 400000000, WORK_OF_STORING = 64 };

void set_source_point(Module *module, uint32_t line, SourcePoint point) {
    SourceScopes *scopes = module->scopes;
    while (scopes->points.count <= line)
        ARRAY_PUSH(module->arena, scopes->points, NULL);
    scopes->points.items[line] = arena_copy(module->arena, &point, sizeof point);
}

static Bindings *link_binding(Arena *arena, Bindings *next, Contents *contents) {
    return arena_copy(arena, &(Bindings){.next = next, .contents = contents}, sizeof(Bindings));
}

Bindings *add_binding(Arena *arena, Bindings *next, Contents contents) {
    return link_binding(arena, next, arena_copy(arena, &contents, sizeof contents));
}

bool follows_variables(const Module *module) {
    return module->scopes->work < MOST_WORK;
}

static bool are_equal_pieces(const VariablePiece *a, const VariablePiece *b, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (a[i].kind != b[i].kind || a[i].id != b[i].id || a[i].index != b[i].index || a[i].bits != b[i].bits)
            return false;
    }
    return true;
}

static Contents *map_contents(const Module *module, Contents *contents, Mapping mapping) {
    SourceScopes *scopes = module->scopes;
    uint32_t count = contents->variable->type->scalar_count, call = mapping.call ? mapping.call : contents->call;
    if (contents->generation == scopes->generation)
        return contents->image;
    contents->generation = mapping.mapper(mapping.context, contents, scopes->pieces) ? scopes->generation : 0;
    scopes->work += count;
    if (contents->image && contents->image->call == call &&
        are_equal_pieces(contents->image->pieces, scopes->pieces, count))
        return contents->image;
    scopes->work += (uint64_t)(count + sizeof(Contents) / sizeof(VariablePiece)) * WORK_OF_STORING;
    Contents image = {.variable = contents->variable,
                      .call = call,
                      .pieces = arena_copy(module->arena, scopes->pieces, count * sizeof(VariablePiece))};
    return contents->image = arena_copy(module->arena, &image, sizeof image);
}

Bindings *map_bindings(const Module *module, Bindings *list, Bindings *rest, Mapping mapping) {
    SourceScopes *scopes = module->scopes;
    if (!follows_variables(module))
        return NULL;
    for (; list; list = list->next)
        ARRAY_PUSH(module->arena, scopes->pending, list);
    scopes->work += scopes->pending.count;
    while (scopes->pending.count) {
        Bindings *binding = scopes->pending.items[--scopes->pending.count];
        Contents *contents = map_contents(module, binding->contents, mapping);
        if (!binding->image || binding->image->contents != contents || binding->image->next != rest) {
            binding->image = link_binding(module->arena, rest, contents);
            scopes->work += sizeof(Bindings) * WORK_OF_STORING / sizeof(VariablePiece);
        }
        rest = binding->image;
    }
    return rest;
}

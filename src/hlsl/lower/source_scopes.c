#include "hlsl/lower/source_scopes.h"

#include "hlsl/lower/arguments.h"
#include "hlsl/lower/builder.h"

void start_source_scopes(Lowerer *lowerer) {
    if (!lowerer->program->job->describes_scopes)
        return;
    lowerer->module->scopes = NEW(lowerer->arena, SourceScopes);
    lowerer->describer = NEW(lowerer->arena, Describer);
    lowerer->describer->descriptions.arena = lowerer->arena;
}

void describe_line(Lowerer *lowerer) {
    lowerer->describer->point.origin = lowerer->line;
    lowerer->describer->block = lowerer->block;
    set_source_point(lowerer->module, lowerer->line, lowerer->describer->point);
}

static const SourceScope *function_scope(Lowerer *lowerer, const FunctionDecl *function) {
    void **known = source_description(lowerer, function);
    if (*known)
        return *known;
    SourceScope *scope = *known = NEW(lowerer->arena, SourceScope);
    scope->place = source_place(lowerer, function->declared.location);
    scope->name = function->declared.name->text;
    ARRAY_PUSH(lowerer->arena, scope->signature, source_type(lowerer, function->declared.type));
    for (uint32_t i = 0; i < parameter_count(function); i++)
        ARRAY_PUSH(lowerer->arena, scope->signature, source_type(lowerer, parameter_at(function, i)->declared.type));
    return scope;
}

void enter_source_function(Lowerer *lowerer, const FunctionDecl *function, bool is_prologue) {
    if (!lowerer->describer)
        return;
    lowerer->describer->point =
        (SourcePoint){.scope = function ? function_scope(lowerer, function) : NULL, .is_prologue = is_prologue};
    lowerer->line = 0;
}

const SourcePoint *enter_source_block(Lowerer *lowerer, const Statement *block) {
    if (!lowerer->describer)
        return NULL;
    const SourcePoint *outer = arena_copy(lowerer->arena, &lowerer->describer->point, sizeof *outer);
    void **known = block ? source_description(lowerer, block) : NULL;
    if (known && !*known)
        *known = arena_copy(lowerer->arena,
                            &(SourceScope){.parent = outer->scope, .place = source_place(lowerer, block->location)},
                            sizeof(SourceScope));
    lowerer->describer->point.scope = known ? *known : outer->scope;
    return outer;
}

// The branch that follows has the source location of the last statement, but must not show the variables that it
// declared.
void leave_source_block(Lowerer *lowerer, const SourcePoint *outer) {
    if (!outer)
        return;
    lowerer->describer->point = *outer;
    const SourcePoint *last = source_point(lowerer->module, lowerer->line);
    if (last && last->locals != outer->locals)
        move_to(lowerer, lowerer->line_locations.items[lowerer->line - 1]);
}

static const VariablePiece *constant_pieces(Lowerer *lowerer, const Expr *constant) {
    VariablePiece *pieces = NEW_ARRAY(lowerer->arena, VariablePiece, constant->type->leaf_count);
    for (uint32_t i = 0; i < constant->type->leaf_count; i++) {
        uint32_t words[2];
        Scalar scalar = type_leaf(lowerer->types, constant->type, i)->scalar;
        bool is_wide = computed_words(lowerer, constant->values[i], scalar, words) == 2;
        pieces[i] =
            (VariablePiece){.kind = PIECE_CONSTANT, .bits = (is_wide ? (uint64_t)words[1] << 32 : 0) | words[0]};
    }
    return pieces;
}

// A constant that has no place, and so no id, is given by its bits.
static Contents contents_of(Lowerer *lowerer, const Variable *variable, const SourceVariable *description) {
    const Place *place = known_place(lowerer, variable);
    Contents contents = {.variable = description};
    if (place && (place->kind == PLACE_VALUE || (place->kind == PLACE_MEMORY && !place->storage.is_read_only)) &&
        !place->path && !place->whole)
        contents.whole = place->base;
    else if (!place && variable->initializer && variable->initializer->kind == EXPR_CONSTANT)
        contents.pieces = constant_pieces(lowerer, variable->initializer);
    else
        contents.pieces = NEW_ARRAY(lowerer->arena, VariablePiece, description->type->scalar_count);
    return contents;
}

void describe_variable(Lowerer *lowerer, const Variable *variable, uint32_t argument) {
    const Declared *declared = &variable->declared;
    if (!lowerer->describer || !declared->name || declared->type->has_objects)
        return;
    const SourceType *type = source_type(lowerer, declared->type);
    if (!type->scalar_count || type->scalar_count > MOST_FOLLOWED_SCALARS)
        return;
    SourcePoint *point = &lowerer->describer->point;
    bool is_local = variable->kind == VARIABLE_LOCAL;
    void **known = source_description(lowerer, variable);
    SourceVariable description = {declared->name->text, type, is_local ? point->scope : NULL,
                                  source_place(lowerer, declared->location), argument};
    if (!*known)
        *known = arena_copy(lowerer->arena, &description, sizeof description);
    Bindings **list = is_local ? &point->locals : &lowerer->module->scopes->statics;
    *list = add_binding(lowerer->arena, *list, contents_of(lowerer, variable, *known));
}

// The variable that the expression is a fixed part of, or NULL. Adds the scalars in front of that part.
static const Variable *variable_with(Lowerer *lowerer, const Expr *expr, uint64_t *offset) {
    if (expr->kind == EXPR_VARIABLE)
        return expr->variable;
    if (expr->kind == EXPR_MEMBER && !expr->field->bit_width) {
        const SourceMember *member = source_type(lowerer, expr->field->owner)->members;
        for (Field *const *field = expr->field->owner->record->fields.items; *field != expr->field; field++, member++)
            *offset += member->shares_word ? 0 : member->type->scalar_count;
    } else if (expr->kind == EXPR_INDEX && expr->operands[1]->kind == EXPR_CONSTANT) {
        *offset +=
            (uint64_t)(uint32_t)expr->operands[1]->values[0].bits * source_type(lowerer, expr->type)->scalar_count;
    } else {
        return NULL;
    }
    return variable_with(lowerer, expr->operands[0], offset);
}

// Earlier lines share the list, so the part in front of the binding is copied.
static Contents *unshared_contents(Lowerer *lowerer, const Bindings *binding) {
    Bindings **link = &lowerer->describer->point.locals;
    for (; *link != binding; link = &(*link)->next)
        *link = arena_copy(lowerer->arena, *link, sizeof **link);
    *link = add_binding(lowerer->arena, binding->next, *binding->contents);
    return (*link)->contents;
}

void describe_read(Lowerer *lowerer, const Expr *expr, Id value) {
    bool is_swizzle = expr->kind == EXPR_SWIZZLE;
    uint64_t offset = 0;
    const Variable *variable = variable_with(lowerer, is_swizzle ? expr->operands[0] : expr, &offset);
    if (!variable || variable->is_written || lowerer->block != lowerer->describer->block)
        return;
    const SourceVariable *description = *source_description(lowerer, variable);
    const Bindings *binding = lowerer->describer->point.locals;
    while (binding && binding->contents->variable != description)
        binding = binding->next;
    if (!binding || binding->contents->whole)
        return;
    uint32_t total = description->type->scalar_count;
    VariablePiece *pieces = arena_copy(lowerer->arena, binding->contents->pieces, total * sizeof *pieces);
    for (uint32_t i = 0; i < source_type(lowerer, expr->type)->scalar_count; i++) {
        uint64_t scalar = offset + (is_swizzle ? expr->components[i] : i);
        if (scalar < total && pieces[scalar].kind == PIECE_UNKNOWN)
            pieces[scalar] = (VariablePiece){.kind = PIECE_OF_VALUE, .id = value, .index = i};
    }
    unshared_contents(lowerer, binding)->pieces = pieces;
}

// The messages for names that mean nothing, with the nearest name that would fit.
#include "base/strings.h"
#include "hlsl/check/recovery.h"
#include "hlsl/intrinsics.h"

static bool fits_use(const Binding *binding, NameUse use) {
    bool is_type = binding->kind == BINDING_TYPE || binding->kind == BINDING_TEMPLATE;
    return use == USE_TYPE       ? is_type
           : use == USE_FUNCTION ? is_type || binding->kind == BINDING_FUNCTIONS
                                 : binding->kind != BINDING_FUNCTIONS && !is_type;
}

static void add_names_of(const Parser *parser, const Scope *scope, NameUse use, Strings *names) {
    BindingList bindings = scope_bindings(parser, scope);
    FOR_EACH(const Binding *, binding, bindings)
        if (fits_use(*binding, use))
            ARRAY_PUSH(parser->arena, *names, (*binding)->name->text);
    if (scope->kind == SCOPE_STRUCT && scope->imports.count)
        add_names_of(parser, scope->imports.items[0], use, names);
}

static void add_intrinsics(const Parser *parser, const Intrinsic *row, uint32_t receivers, Strings *names) {
    for (; row->name; row++)
        if (receivers ? row->receivers & receivers : !row->receivers)
            ARRAY_PUSH(parser->arena, *names, row->name);
}

static Strings near_names(Arena *arena, Strings names, const Symbol *name) {
    Strings near = {0};
    FOR_EACH(const char *, other, names)
        if (is_misspelling(name->text, *other))
            ARRAY_PUSH(arena, near, *other);
    return near;
}

static const char *nearest_name(Strings near, const Symbol *name) {
    FOR_EACH(const char *, other, near)
        if (text_equal_ignoring_case(*other, name->text))
            return *other;
    return strings_nearest(near, name->text);
}

// What the name would mean if it were spelled so.
static const Binding *binding_if_spelled(Parser *parser, const Name *name, const char *spelling) {
    Symbol *symbol = intern(parser, spelling);
    return name->qualifier ? scope_find(parser, name->qualifier, symbol) : look_up(parser, symbol);
}

static bool report_at_declaration(Parser *parser, const Name *name, Strings near, NameUse use) {
    enum { MOST_TRIED = 16 }; // each try reads the whole source
    for (uint32_t i = 0; i < MIN(near.count, (uint32_t)MOST_TRIED); i++) {
        const Binding *binding = binding_if_spelled(parser, name, near.items[i]);
        if (binding && report_misspelled_declaration(parser, name, binding))
            return true;
    }
    return use == USE_VALUE && !name->qualifier && parser->function &&
           report_nameless_parameter(parser, name, near.count);
}

// A misspelled declaration is one mistake, however often its name is used.
static _Noreturn void fail_with_nearest(Parser *parser, const Name *name, NameUse use, Strings names,
                                        const char *message, const char *id) {
    if (parser->unit->nameless_count) {
        parser->unit->nameless_count--;
        lose_name(parser, name->symbol, true);
        abandon(parser);
    }
    Strings near = near_names(parser->arena, names, name->symbol);
    const char *nearest = nearest_name(near, name->symbol);
    const Binding *binding = nearest ? binding_if_spelled(parser, name, nearest) : NULL;
    bool is_at_declaration = report_at_declaration(parser, name, near, use);
    if (!is_at_declaration) {
        error_at(parser, name->location, "%s%s %s", message,
                 nearest ? text_format(parser->arena, "; did you mean '%s'?", nearest) : "", id);
        if (binding && binding->location)
            note_at(parser, binding->location, "'%s' is declared here", nearest);
    }
    parser->unit->failure_count++;
    lose_name(parser, name->symbol, binding || (is_at_declaration && nearest));
    abandon(parser);
}

void fail_undeclared(Parser *parser, const Name *name, NameUse use) {
    abandon_if_lost(parser, name->symbol, NULL);
    if (parser->is_tentative)
        abandon(parser);
    Strings names = {0};
    for (const Scope *scope = name->qualifier ? name->qualifier : parser->scope; scope;
         scope = name->qualifier ? NULL : scope->parent) {
        if (use != USE_TYPE)
            abandon_if_base_lost(parser, scope->owner);
        add_names_of(parser, scope, use, &names);
    }
    if (use == USE_FUNCTION && (!name->qualifier || name->qualifier == parser->unit->vk))
        add_intrinsics(parser, intrinsic_functions, name->qualifier ? IN_VK : 0, &names);
    // A type may stand among values too, in a cast or a template's arguments.
    for (const Scope *scope = parser->scope;
         scope && use == USE_VALUE && !name->qualifier && !near_names(parser->arena, names, name->symbol).count;
         scope = scope->parent)
        add_names_of(parser, scope, USE_TYPE, &names);
    if (!name->qualifier)
        add_built_in_words(parser->arena, use == USE_TYPE, &names);
    const char *text = name->symbol->text;
    if (use == USE_TYPE)
        fail_with_nearest(parser, name, use, names, text_format(parser->arena, "unknown type name '%s'", text),
                          "[not-a-type]");
    fail_with_nearest(parser, name, use, names,
                      text_format(parser->arena, "%s'%s' is not declared", use ? "the function " : "", text),
                      "[undeclared]");
}

void fail_no_member(Parser *parser, const Type *type, const Symbol *symbol, Location location) {
    fail_if_dot_ends_line(parser);
    abandon_if_lost(parser, symbol, NULL);
    abandon_if_base_lost(parser, type);
    if (parser->is_tentative)
        abandon(parser);
    Name name = {.symbol = intern(parser, symbol->text), .location = location, .qualifier = parser->unit->hit_object};
    Strings names = {0};
    if (type->kind == TYPE_STRUCT && type->record->scope) {
        name.qualifier = type->record->scope;
        add_names_of(parser, name.qualifier, USE_VALUE, &names);
        add_names_of(parser, name.qualifier, USE_FUNCTION, &names);
    }
    bool is_method = type->kind == TYPE_OBJECT && parser->token[-1].kind == TOKEN_CLOSE_PAREN;
    if (type->kind == TYPE_OBJECT && receivers_of(type))
        add_intrinsics(parser, intrinsic_methods, receivers_of(type), &names);
    fail_with_nearest(parser, &name, USE_VALUE, names,
                      text_format(parser->arena, "'%s' has no %s '%s'", name_of(parser, type),
                                  is_method ? "method" : "member", symbol->text),
                      is_method ? "[unknown-method]" : "[no-such-member]");
}

// The members of a struct's template that are defined outside it, as in `template <class T> T Box<T>::get() {...}`.
#include "hlsl/check/declarations.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/templates.h"
#include "hlsl/check/type_names.h"

typedef struct OutsideMember {
    const Template *definition;
    Scope *owner; // the scope of the instance, or of a struct within it
    const Record *instance;
    FunctionDecl *function; // the member is one of `function`, `variable` and `type`
    Variable *variable;
    Type *type;
} OutsideMember;

// Gives the scope in which the definition's parameters stand for the instance's arguments, if the definition is
// for the primary template or the specialization that the instance is from.
static Scope *bind_to_instance(Parser *parser, const OutsideMember *member) {
    Template nested = *member->definition;
    nested.scope = member->owner;
    Deduction deduction = start_deduction(parser, &nested, (TemplateArguments){0});
    deduce_from_arguments(&deduction, nested.qualifier + 1, member->instance->arguments);
    if (deduction.has_conflict || deduction.structure != member->instance->structure)
        abandon(parser);
    Scope *scope = bind_arguments(parser, &nested, deduction.arguments, 0);
    Parser reader = parser_at(parser, nested.qualifier + 1, scope);
    Type *named = instantiate_type(parser, member->instance->origin, parse_template_arguments(&reader), 0);
    // Between the instance and the member stand the names of nested structs.
    for (; reader.token + 1 < nested.name_token; reader.token += 2) {
        const Binding *inner =
            is_name(reader.token + 1) ? scope_find_own(parser, named->record->scope, reader.token[1].symbol) : NULL;
        if (!inner || inner->kind != BINDING_TYPE || inner->type->kind != TYPE_STRUCT)
            abandon(parser);
        named = inner->type;
    }
    if (named != member->owner->owner)
        abandon(parser);
    return scope;
}

static void adopt_function(Parser *reader, const OutsideMember *member) {
    if (member->function->instance) {
        Template *own = arena_copy(reader->arena, member->definition, sizeof *own);
        own->parameters = own->own_parameters;
        own->scope = reader->scope;
        adopt_template_body(reader, member->function, own);
    } else if (!member->definition->own_parameters.count) {
        FunctionDecl *definition = parse_instance_signature(reader, member->definition, member->owner);
        if (same_parameters(member->function, definition))
            keep_body(reader, member->function, definition);
    }
}

static void adopt_definition(Parser *parser, void *context) {
    const OutsideMember *member = context;
    Parser reader = parser_at(parser, member->definition->start, bind_to_instance(parser, member));
    reader.is_tentative = false;
    if (member->function) {
        adopt_function(&reader, member);
        return;
    }
    reader.token = member->definition->name_token + 1;
    if (member->type) {
        member->type->record->is_instantiated = true;
        member->type->record->scope->parent = reader.scope;
        parse_struct_body(&reader, member->type);
        return;
    }
    Type *type = parse_array_lengths(&reader, type_without_arrays(member->variable->declared.type));
    if (accept(&reader, TOKEN_ASSIGN))
        set_initializer(&reader, member->variable, type);
}

static void find_definition(Parser *parser, const char *name, TemplateKind kind, OutsideMember member) {
    const Scope *scope = member.owner;
    while (scope && !(scope->kind == SCOPE_STRUCT && scope->owner->record->origin))
        scope = scope->parent;
    if (!scope || member.owner->kind != SCOPE_STRUCT)
        return;
    member.instance = scope->owner->record;
    for (member.definition = member.instance->origin->members; member.definition;
         member.definition = member.definition->next) {
        if (member.definition->kind != kind || !text_equal(member.definition->name->text, name) ||
            (kind != TEMPLATE_VARIABLE && !member.definition->body))
            continue;
        Parser reader = parser_at(parser, member.definition->start, member.owner);
        reader.is_tentative = true;
        attempt(&reader, adopt_definition, &member);
    }
}

void find_outside_body(Parser *parser, FunctionDecl *function) {
    Scope *owner = function->instance ? function->instance->deduction.template->scope : function->scope;
    find_definition(parser, function->declared.name->text, TEMPLATE_FUNCTION,
                    (OutsideMember){.owner = owner, .function = function});
}

void require_initializer(Parser *parser, const Binding *member) {
    if (!member->variable->initializer && !member->variable->is_initializing)
        find_definition(parser, member->name->text, TEMPLATE_VARIABLE,
                        (OutsideMember){.owner = (Scope *)member->scope, .variable = member->variable});
}

void find_outside_struct(Parser *parser, Type *type) {
    if (type->kind == TYPE_STRUCT)
        find_definition(parser, type->record->name, TEMPLATE_STRUCT,
                        (OutsideMember){.owner = type->record->scope->parent, .type = type});
}

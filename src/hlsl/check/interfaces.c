// An interface only obliges its classes to have its functions. A type that still lacks one cannot have values.
#include "hlsl/check/declarations.h"

static const FunctionDecl *implementation_of(const Parser *parser, const Record *record, const FunctionDecl *wanted) {
    const Binding *binding = scope_find_own(parser, record->scope, wanted->declared.name);
    const FunctionDecl *function = binding && binding->kind == BINDING_FUNCTIONS ? binding->functions : NULL;
    while (function && !same_parameters(function, wanted))
        function = function->next_overload;
    return function;
}

void inherit_obligations(const Parser *parser, Record *record, const Record *base) {
    FOR_EACH(const FunctionDecl *, function, base->unimplemented)
        ARRAY_PUSH(parser->arena, record->unimplemented, *function);
}

void settle_obligations(const Parser *parser, Record *record) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < record->unimplemented.count && !record->has_lost_members; i++) {
        const FunctionDecl *wanted = record->unimplemented.items[i];
        const FunctionDecl *own = record->is_interface ? NULL : implementation_of(parser, record, wanted);
        if (!own)
            record->unimplemented.items[kept++] = wanted;
        else if (!own->self || own->declared.type != wanted->declared.type)
            refuse_as_dxc(
                parser, own->declared.location, "'%s' implements '%s' of '%s', so it cannot %s [interface-mismatch]",
                own->declared.name->text, function_text(parser->arena, wanted),
                name_of(parser, wanted->self->declared.type), own->self ? "return another type" : "be static");
    }
    record->unimplemented.count = kept;
}

void refuse_abstract_type(const Parser *parser, const Type *type, Location location) {
    Record *record = type->record;
    if (!record->is_complete || parser->program->options->beyond_dxc)
        return;
    const FunctionDecl *missing = record->unimplemented.items[0];
    if (record->is_interface)
        refuse_as_dxc(parser, location, "'%s' is an interface, so nothing can have that type [abstract-type]",
                      name_of(parser, type));
    else
        refuse_as_dxc(parser, location, "'%s' does not implement '%s', so nothing can have that type [abstract-type]",
                      name_of(parser, type), function_text(parser->arena, missing));
    if (record->is_interface)
        return;
    note_at(parser, missing->declared.location, "'%s' asks for it here", name_of(parser, missing->self->declared.type));
    record->unimplemented.count = 0; // it is one mistake, however often the type is used
}

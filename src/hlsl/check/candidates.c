// The notes after a call that no overload fits.
#include "hlsl/check/conversions.h"
#include "hlsl/check/declarations.h"
#include "hlsl/check/recovery.h"
#include "hlsl/check/templates.h"
#include "hlsl/intrinsics.h"

enum { MOST_CANDIDATES_SHOWN = 32 };

void note_candidate(const Parser *parser, const FunctionDecl *function, const char *reason) {
    note_at(parser, function->declared.location, "candidate '%s'%s%s", function_text(parser->arena, function),
            *reason ? ": " : "", reason);
}

const char *count_mismatch(const Parser *parser, uint32_t least, uint32_t most, uint32_t given) {
    const char *range = least == most        ? text_format(parser->arena, "%u", least)
                        : most == UINT32_MAX ? text_format(parser->arena, "at least %u", least)
                                             : text_format(parser->arena, "%u to %u", least, most);
    return text_format(parser->arena, "it takes %s argument%s, not %u", range, most == 1 ? "" : "s", given);
}

const char *argument_mismatch(const Parser *parser, uint32_t index, const Type *given, const char *wanted) {
    return text_format(parser->arena, "argument %u is '%s', where it needs %s", index + 1, name_of(parser, given),
                       wanted);
}

static const char *mismatch(Parser *parser, const FunctionDecl *function, const Call *call) {
    uint32_t least = 0, count = call->arguments.count;
    while (least < function->parameters.count && !has_default(function->parameters.items[least]))
        least++;
    if (count < least || count > function->parameters.count)
        return count_mismatch(parser, least, function->parameters.count, count);
    for (uint32_t i = 0; i < count; i++) {
        const Declared *parameter = &function->parameters.items[i]->declared;
        if (argument_cost(parser, call->arguments.items[i], parameter->type, parameter->modifiers & MODIFIER_IN,
                          parameter->modifiers & MODIFIER_OUT) == NO_CONVERSION)
            return argument_mismatch(parser, i, call->arguments.items[i]->type,
                                     text_format(parser->arena, "'%s'", name_of(parser, parameter->type)));
    }
    return call->template_arguments.count ? "it is not a template" : "it is declared after the call";
}

void note_candidates(Parser *parser, const Binding *binding, const Call *call) {
    uint32_t shown = 0;
    for (; binding && binding->kind == BINDING_FUNCTIONS; binding = binding->next_set) {
        for (const FunctionDecl *function = binding->functions; function && shown++ < MOST_CANDIDATES_SHOWN;
             function = function->next_overload)
            note_candidate(parser, function, mismatch(parser, function, call));
        for (Template *template = binding->function_templates; template && shown++ < MOST_CANDIDATES_SHOWN;
             template = template->next) {
            const FunctionDecl *instance = instantiate_for_call(parser, template, call);
            if (instance)
                note_candidate(parser, instance, mismatch(parser, instance, call));
            else
                note_at(
                    parser, template->location,
                    "candidate template: its parameters cannot be deduced from these arguments, or do not fit them");
        }
    }
}

void note_intrinsic_candidates(Parser *parser, const Intrinsic *row, const Call *call) {
    for (const Intrinsic *first = row; row && row->name && text_equal(row->name, first->name); row++) {
        if (row->signature && (!call->object || row->receivers & receivers_of(call->object->type)))
            note_at(parser, call->location, "candidate '%s': %s",
                    intrinsic_text(parser, row, call->object ? call->object->type : NULL),
                    intrinsic_mismatch(parser, row, call));
    }
}

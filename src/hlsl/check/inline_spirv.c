// The types of inline SPIR-V. Each keeps its template arguments in a Record, for lowering to spell out.
#include "hlsl/check/scopes.h"
#include "hlsl/check/templates.h"
#include "hlsl/check/type_names.h"

static const struct {
    const char *name;
    const char *arguments; // n: a number; t: a type; the last repeats if a * follows
} forms[] = {
    {"SpirvType", "nnnt*"}, {"SpirvOpaqueType", "nt*"}, {"integral_constant", "tn"},
    {"Literal", "t"},       {"ext_type", "n"},
};

static bool arguments_fit(const char *form, TemplateArguments arguments) {
    FOR_EACH(const TemplateArgument, argument, arguments) {
        if (*form != (argument->is_number ? 'n' : 't'))
            return false;
        form += form[1] != '*';
    }
    return !*form || form[1] == '*';
}

Type *parse_inline_spirv_type(Parser *parser, const Name *name) {
    if (text_equal(name->symbol->text, "ext_result_id")) { // every value is an id already
        TemplateArguments arguments = parse_template_arguments(parser);
        if (!arguments_fit("t", arguments))
            fail_at(parser, name->location, "vk::ext_result_id takes one type [inline-spirv-type]");
        return arguments.items[0].type;
    }
    size_t row = 0;
    while (row < COUNT_OF(forms) && !text_equal(forms[row].name, name->symbol->text))
        row++;
    if (row == COUNT_OF(forms))
        return NULL;
    TemplateArguments arguments = parse_template_arguments(parser);
    if (!arguments_fit(forms[row].arguments, arguments))
        fail_at(parser, name->location, "wrong template arguments for 'vk::%s' [inline-spirv-type]", forms[row].name);
    if (text_equal(forms[row].name, "integral_constant") &&
        (arguments.items[0].type->kind != TYPE_SCALAR || scalar_is_float(arguments.items[0].type->scalar)))
        fail_at(parser, name->location,
                "the type of a vk::integral_constant must be an integer or bool [inline-spirv-type]");
    if (text_equal(forms[row].name, "Literal")) {
        const Type *constant = arguments.items[0].type;
        if (constant->kind != TYPE_SPIRV || !text_equal(constant->record->name, "integral_constant"))
            fail_at(parser, name->location,
                    "the argument of vk::Literal must be a vk::integral_constant [inline-spirv-type]");
    }
    MapEntry *entry = map_entry(&parser->types->derived, arguments_key(parser, &forms[row], arguments));
    if (!entry->value) {
        Record record = {.name = forms[row].name, .is_complete = true, .arguments = arguments};
        Type type = {.kind = TYPE_SPIRV,
                     .leaf_count = 1,
                     .has_odd_leaves = true,
                     .record = arena_copy(parser->arena, &record, sizeof record)};
        entry->value = type_create(parser->types, type);
    }
    return entry->value;
}

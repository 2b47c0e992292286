// The attributes in brackets before a declaration or statement.
#include "hlsl/check/parser.h"

// Arguments: n a number, x a number or a specialization constant, f any scalar, s a string; those after | may be left
// out; * repeats the last.
static const struct {
    const char *name, *arguments;
} known_attributes[] = {
    {"unroll", "|f"},
    {"loop", ""},
    {"branch", ""},
    {"flatten", ""},
    {"numthreads", "xxx"},
    {"fastopt", ""},
    {"allow_uav_condition", ""},
    {"forcecase", ""},
    {"call", ""},
    {"noinline", ""},
    {"earlydepthstencil", ""},
    {"domain", "s"},
    {"partitioning", "s"},
    {"outputtopology", "s"},
    {"outputcontrolpoints", "n"},
    {"patchconstantfunc", "s"},
    {"maxtessfactor", "f"},
    {"maxvertexcount", "n"},
    {"instance", "n"},
    {"shader", "s"},
    {"rootsignature", "s"},
    {"wavesize", "n|nn"},
    {"waveopsincludehelperlanes", ""},
    {"raypayload", ""},
    {"vk::binding", "n|n"},
    {"vk::counter_binding", "n"},
    {"vk::location", "n"},
    {"vk::index", "n"},
    {"vk::offset", "n"},
    {"vk::builtin", "s"},
    {"vk::push_constant", ""},
    {"vk::constant_id", "n"},
    {"vk::image_format", "s"},
    {"vk::input_attachment_index", "n"},
    {"vk::combinedimagesampler", ""},
    {"vk::shader_record_ext", ""},
    {"vk::shader_record_nv", ""},
    {"vk::post_depth_coverage", ""},
    {"vk::early_and_late_tests", ""},
    {"vk::depth_unchanged", ""},
    {"vk::stencil_ref_unchanged_front", ""},
    {"vk::stencil_ref_greater_equal_front", ""},
    {"vk::stencil_ref_less_equal_front", ""},
    {"vk::stencil_ref_unchanged_back", ""},
    {"vk::stencil_ref_greater_equal_back", ""},
    {"vk::stencil_ref_less_equal_back", ""},
    {"vk::aliased_pointer", ""},
    {"vk::spvexecutionmode", "n"},
    {"vk::ext_instruction", "n|s"},
    {"vk::ext_capability", "n"},
    {"vk::ext_extension", "s"},
    {"vk::ext_reference", ""},
    {"vk::ext_literal", ""},
    {"vk::ext_decorate", "n|f*"},
    {"vk::ext_decorate_id", "n|x*"},
    {"vk::ext_decorate_string", "n|s*"},
    {"vk::ext_builtin_input", "n"},
    {"vk::ext_builtin_output", "n"},
    {"vk::ext_storage_class", "n"},
};

static bool argument_fits(char letter, const Expr *argument) {
    if (letter == 's')
        return argument->kind == EXPR_STRING;
    if (argument->type->kind != TYPE_SCALAR || (letter != 'f' && scalar_is_float(argument->type->scalar)))
        return false;
    const Variable *variable = argument->kind == EXPR_VARIABLE ? argument->variable : NULL;
    if (letter == 'x' && variable && variable->kind == VARIABLE_SPECIALIZATION)
        return true;
    return argument->kind == EXPR_CONSTANT && (letter != 'n' || argument->values[0].bits <= UINT32_MAX);
}

static void check_arguments(Parser *parser, const Attribute *attribute, const char *form) {
    if (attribute->arguments.count < strcspn(form, "|"))
        fail_at(parser, attribute->location, "too few arguments for the attribute '%s'", attribute->name);
    FOR_EACH(Expr *, argument, attribute->arguments) {
        form += *form == '|';
        if (!*form)
            fail_at(parser, (*argument)->location, "too many arguments for the attribute '%s'", attribute->name);
        if (!argument_fits(*form, *argument))
            fail_at(parser, (*argument)->location, "this argument of '%s' must be %s", attribute->name,
                    *form == 's'   ? "a string"
                    : *form == 'f' ? "a constant"
                                   : "an integer constant that is not negative");
        form += form[1] != '*';
    }
}

static const char *parse_attribute_word(Parser *parser) {
    if (!at(parser, TOKEN_IDENTIFIER))
        fail_expecting(parser, "an attribute");
    return parser->token++->symbol->text;
}

// attribute := [name '::'] name ['(' arguments ')']
static Attribute *parse_attribute(Parser *parser, Attribute *list) {
    Attribute attribute = {.next = list, .location = here(parser)};
    attribute.name = parse_attribute_word(parser);
    if (accept(parser, TOKEN_COLON_COLON))
        attribute.name = text_format(parser->arena, "%s::%s", attribute.name, parse_attribute_word(parser));
    for (size_t row = 0; row < COUNT_OF(known_attributes); row++) {
        if (!text_equal_ignoring_case(known_attributes[row].name, attribute.name))
            continue;
        attribute.name = known_attributes[row].name;
        if (accept(parser, TOKEN_OPEN_PAREN))
            attribute.arguments = parse_arguments(parser);
        check_arguments(parser, &attribute, known_attributes[row].arguments);
        bool is_ignored = parser->program->options->direct3d && text_starts_with(attribute.name, "vk::");
        return is_ignored ? list : arena_copy(parser->arena, &attribute, sizeof attribute);
    }
    if (text_equal(attribute.name, "vk::ext_type_def") || text_starts_with(attribute.name, "Node") ||
        (parser->program->options->direct3d && text_equal_ignoring_case(attribute.name, "clipplanes")))
        unsupported(parser, attribute.location, "the attribute '%s'", attribute.name);
    warn(parser, "unknown-attributes", attribute.location, "unknown attribute '%s' is ignored", attribute.name);
    if (at(parser, TOKEN_OPEN_PAREN))
        parser->token = past_brackets(parser->token);
    return list;
}

// attributes := ('[' list ']' | '[[' list ']]')*
Attribute *parse_attributes(Parser *parser, Attribute *list) {
    while (accept(parser, TOKEN_OPEN_BRACKET)) {
        bool is_double = accept(parser, TOKEN_OPEN_BRACKET);
        do {
            list = parse_attribute(parser, list);
        } while (accept(parser, TOKEN_COMMA));
        expect(parser, TOKEN_CLOSE_BRACKET);
        if (is_double)
            expect(parser, TOKEN_CLOSE_BRACKET);
    }
    return list;
}

void note_requirements(Parser *parser, const Attribute *list) {
    if (list)
        ARRAY_PUSH(parser->arena, parser->program->requirements, list);
}

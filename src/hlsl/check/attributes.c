// The attributes in brackets before a declaration or statement.
#include "hlsl/check/conversions.h"
#include "hlsl/check/declarations.h"
#include "hlsl/check/expressions.h"

// Arguments: n a number, x a number or a specialization constant, f any scalar, s a string, p a clip plane; those after
// | may be left out; * repeats the last.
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
    {"groupsharedlimit", "n"},
    {"waveopsincludehelperlanes", ""},
    {"raypayload", ""},
    {"maybe_unused", ""},
    {"clipplanes", "p|ppppp"},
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
    {"vk::ext_type_def", "nn"},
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

const char *known_attribute_name(size_t row) {
    return row < COUNT_OF(known_attributes) ? known_attributes[row].name : NULL;
}

// A global, or a part of one at constant indices.
static bool is_clip_plane(const Expr *plane) {
    if (plane->type->kind != TYPE_VECTOR || !scalar_is_float(plane->type->scalar))
        return false;
    while (plane->kind == EXPR_MEMBER || plane->kind == EXPR_CONTENTS ||
           (plane->kind == EXPR_INDEX && plane->operands[1]->kind == EXPR_CONSTANT))
        plane = plane->operands[0];
    return plane->kind == EXPR_VARIABLE;
}

static bool argument_fits(char letter, const Expr *argument) {
    if (letter == 'p')
        return is_clip_plane(argument);
    if (letter == 's')
        return argument->kind == EXPR_STRING;
    if (argument->type->kind != TYPE_SCALAR || (letter != 'f' && scalar_is_float(argument->type->scalar)))
        return false;
    const Variable *variable = argument->kind == EXPR_VARIABLE ? argument->variable : NULL;
    if (letter == 'x' && variable && variable->kind == VARIABLE_SPECIALIZATION)
        return true;
    return is_constant_expression(argument) && (letter != 'n' || argument->values[0].bits <= UINT32_MAX);
}

static void check_arguments(Parser *parser, const Attribute *attribute, const char *form) {
    if (attribute->arguments.count < strcspn(form, "|"))
        fail_at(parser, attribute->location, "too few arguments for the attribute '%s' [attribute-argument-count]",
                attribute->name);
    FOR_EACH(Expr *, argument, attribute->arguments) {
        form += *form == '|';
        if (!*form)
            fail_at(parser, (*argument)->location,
                    "too many arguments for the attribute '%s' [attribute-argument-count]", attribute->name);
        if (!argument_fits(*form, *argument))
            fail_at(parser, (*argument)->location, "this argument of '%s' must be %s [attribute-argument]",
                    attribute->name,
                    *form == 's'   ? "a string"
                    : *form == 'p' ? "a global vector of floats"
                    : *form == 'f' ? "a constant"
                                   : "an integer constant that is not negative");
        form += form[1] != '*';
    }
}

static bool same_arguments(const Attribute *a, const Attribute *b) {
    bool are_same = a->arguments.count == b->arguments.count;
    for (uint32_t i = 0; are_same && i < a->arguments.count; i++)
        are_same = a->arguments.items[i]->kind == EXPR_STRING ? text_equal(attribute_text(a, i), attribute_text(b, i))
                                                              : attribute_number(a, i) == attribute_number(b, i);
    return are_same;
}

static void check_repetition(const Parser *parser, const Attribute *attribute, const Attribute *list) {
    const Attribute *earlier = find_attribute(list, attribute->name);
    if (earlier && (text_equal(earlier->name, "shader") || text_equal(earlier->name, "wavesize")) &&
        !same_arguments(earlier, attribute))
        refuse_as_dxc(parser, attribute->location, "this [%s] contradicts an earlier one [conflicting-attributes]",
                      attribute->name);
}

// DXC treats an [unroll] whose count is not a constant as a plain [unroll].
static bool is_unknown_unroll_count(const Attribute *attribute) {
    const Expr *count = attribute->arguments.count == 1 ? attribute->arguments.items[0] : NULL;
    return count && text_equal(attribute->name, "unroll") && !is_constant_expression(count) &&
           type_is_numeric(count->type);
}

static void settle_unroll_count(Parser *parser, Expr **count) {
    *count = convert_to_scalar(parser, *count, SCALAR_INT);
    if ((*count)->values[0].integer < 0 && parser->target->checks_control_attributes)
        refuse_as_dxc(parser, (*count)->location,
                      "a loop cannot be unrolled a negative number of times [attribute-argument]");
}

static const char *parse_attribute_word(Parser *parser) {
    if (!at(parser, TOKEN_IDENTIFIER))
        fail_expecting(parser, "an attribute");
    return parser->token++->symbol->text;
}

// DXC knows these attributes, and they change nothing outside a work graph.
static bool is_ignored_attribute(const char *name) {
    return text_starts_with(name, "Node") || text_starts_with(name, "MaxRecords") || text_equal(name, "experimental") ||
           text_equal(name, "nodiscard");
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
        if (is_unknown_unroll_count(&attribute))
            attribute.arguments.count = 0;
        check_arguments(parser, &attribute, known_attributes[row].arguments);
        check_repetition(parser, &attribute, list);
        if (attribute.arguments.count && text_equal(attribute.name, "unroll"))
            settle_unroll_count(parser, attribute.arguments.items);
        bool is_ignored = !parser->target->has_vk_attributes && text_starts_with(attribute.name, "vk::");
        if (is_ignored && !parser->unit->has_told_vk_attributes && !is_silenced(parser, "ignored-attributes")) {
            parser->unit->has_told_vk_attributes = !parser->is_tentative;
            warn(parser, "ignored-attributes", attribute.location, VK_ATTRIBUTES_IGNORED);
        }
        return is_ignored ? list : arena_copy(parser->arena, &attribute, sizeof attribute);
    }
    if (!is_ignored_attribute(attribute.name))
        warn(parser, "unknown-attributes", attribute.location, "unknown attribute '%s' is ignored", attribute.name);
    if (at(parser, TOKEN_OPEN_PAREN))
        parser->token = past_brackets(parser->token);
    return list;
}

// attributes := ('[' list ']' | '[[' list ']]')*
Attribute *parse_attributes(Parser *parser, Attribute *list) {
    while (accept(parser, TOKEN_OPEN_BRACKET)) {
        bool is_double = accept(parser, TOKEN_OPEN_BRACKET);
        while (!at(parser, TOKEN_CLOSE_BRACKET)) {
            list = parse_attribute(parser, list);
            if (at(parser, TOKEN_COMMA) && !is_double)
                refuse_as_dxc(parser, here(parser), "each attribute needs brackets of its own [not-in-hlsl]");
            if (!accept(parser, TOKEN_COMMA))
                break;
        }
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

void check_statement_attributes(const Parser *parser, const Attribute *list) {
    static const char *const opposites[][2] = {{"unroll", "loop"}, {"unroll", "fastopt"}, {"branch", "flatten"}};
    for (size_t i = 0; i < COUNT_OF(opposites); i++) {
        bool is_checked = parser->target->checks_control_attributes || i < 2;
        if (is_checked && find_attribute(list, opposites[i][0]) && find_attribute(list, opposites[i][1]))
            refuse_as_dxc(parser, list->location, "[%s] and [%s] cannot go together [conflicting-attributes]",
                          opposites[i][0], opposites[i][1]);
    }
}

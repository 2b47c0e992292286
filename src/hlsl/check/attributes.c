// What annotates a declaration or statement: attributes, semantics, registers and pragmas.
#include "hlsl/check/parser.h"

#include <stdlib.h>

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

const Token *past_attributes(const Token *token) {
    while (token->kind == TOKEN_OPEN_BRACKET)
        token = past_brackets(token);
    return token;
}

// The number that ends a name such as "t3" or "space1", after `prefix_length` letters.
static uint32_t parse_numbered_name(Parser *parser, size_t prefix_length) {
    const char *text = parser->token->symbol->text, *digits = text + prefix_length;
    char *end;
    unsigned long long number = strtoull(digits, &end, 10);
    if (end == digits || *end || number > UINT32_MAX)
        fail_at(parser, here(parser), "'%s' must end in a number that fits in 32 bits", text);
    parser->token++;
    return (uint32_t)number;
}

static bool at_space(const Parser *parser) {
    return at(parser, TOKEN_IDENTIFIER) && text_starts_with(parser->token->symbol->text, "space");
}

static char register_class(const Parser *parser, const char *classes) {
    char class = at(parser, TOKEN_IDENTIFIER) ? (char)(parser->token->symbol->text[0] | 0x20) : '?';
    if (!strchr(classes, class))
        fail_expecting(parser, classes[1] ? "a register such as b0, t0, s0 or u0" : "an offset such as c0");
    return class;
}

static uint32_t constant_register_offset(const Parser *parser, uint32_t index) {
    enum { REGISTER_SIZE = 16 };
    if (index > UINT32_MAX / REGISTER_SIZE)
        fail_at(parser, parser->token[-1].location, "the offset is too large");
    return index * REGISTER_SIZE;
}

// The register of a profile, as in register(ps, t0), counts only for that stage.
static bool accept_other_stage(Parser *parser) {
    static const char *const profiles[KILN_STAGE_COUNT] = {
        [KILN_STAGE_VERTEX] = "vs",   [KILN_STAGE_HULL] = "hs",     [KILN_STAGE_DOMAIN] = "ds",
        [KILN_STAGE_GEOMETRY] = "gs", [KILN_STAGE_FRAGMENT] = "ps", [KILN_STAGE_COMPUTE] = "cs"};
    if (!at(parser, TOKEN_IDENTIFIER) || parser->token->symbol->text[1] != 's' || parser->token[1].kind != TOKEN_COMMA)
        return false;
    const char *written = parser->token->symbol->text, *own = profiles[parser->program->job->stage];
    parser->token += 2;
    return !own || written[0] != own[0];
}

// 'register' '(' [profile ','] (class number ['[' offset ']'] [',' space] | space) ')'
static void parse_register(Parser *parser, Declared *declared) {
    Register slot = {0};
    bool is_ignored = accept_other_stage(parser);
    if (!at_space(parser)) {
        slot.class = register_class(parser, "btsuci");
        slot.index = parse_numbered_name(parser, 1);
        if (accept(parser, TOKEN_OPEN_BRACKET)) {
            slot.index += (uint32_t)parse_integer_constant(parser);
            expect(parser, TOKEN_CLOSE_BRACKET);
        }
        if (slot.class == 'c')
            slot.index = constant_register_offset(parser, slot.index);
    }
    if (!slot.class || accept(parser, TOKEN_COMMA)) {
        if (!at_space(parser))
            fail_expecting(parser, "a space such as space0");
        slot.has_space = true;
        slot.space = parse_numbered_name(parser, strlen("space"));
    }
    if (declared->slot.class)
        slot.earlier = arena_copy(parser->arena, &declared->slot, sizeof slot);
    if (!is_ignored)
        declared->slot = slot;
}

// 'packoffset' '(' 'c' number ['.' component] ')'
static void parse_packoffset(Parser *parser, Declared *declared) {
    if (!parser->constant_buffer || parser->struct_depth)
        fail_at(parser, here(parser), "packoffset is allowed only in a cbuffer");
    declared->slot.class = register_class(parser, "c");
    declared->slot.is_packoffset = true;
    declared->slot.index = constant_register_offset(parser, parse_numbered_name(parser, 1));
    if (!accept(parser, TOKEN_DOT))
        return;
    const char *components = "xyzwrgba", *text = expect_name(parser)->text, *found = strchr(components, text[0]);
    if (!found || text[1])
        fail_at(parser, parser->token[-1].location, "the component must be x, y, z or w");
    declared->slot.index += (uint32_t)(found - components) % 4 * (uint32_t)sizeof(float);
}

void parse_annotations(Parser *parser, Declared *declared) {
    while (at(parser, TOKEN_COLON) && parser->token[1].kind == TOKEN_IDENTIFIER) {
        const Token *word = ++parser->token;
        parser->token++;
        if (!at(parser, TOKEN_OPEN_PAREN)) {
            declared->semantic = word->symbol;
        } else if (token_is(word, "read") || token_is(word, "write")) {
            parse_payload_access(parser, declared);
        } else if (token_is(word, "register") || token_is(word, "packoffset")) {
            parser->token++;
            (token_is(word, "register") ? parse_register : parse_packoffset)(parser, declared);
            expect(parser, TOKEN_CLOSE_PAREN);
        } else {
            fail_at(parser, word->location, "expected a semantic, a register or a packoffset");
        }
    }
}

static void apply_diagnostic_pragma(Parser *parser, const char *text) {
    Unit *unit = parser->unit;
    const char *name = strstr(text, "\"-W");
    if (name && strstr(text, "ignored"))
        ARRAY_PUSH(parser->arena, unit->disabled_warnings,
                   text_from_bytes(parser->arena, (Bytes){name + 3, strcspn(name + 3, "\"")}));
    else if (!name && strstr(text, "push"))
        ARRAY_PUSH(parser->arena, unit->warning_marks, unit->disabled_warnings.count);
    else if (!name && strstr(text, "pop") && unit->warning_marks.count)
        unit->disabled_warnings.count = unit->warning_marks.items[--unit->warning_marks.count];
}

bool accept_pragma(Parser *parser) {
    if (!at(parser, TOKEN_DIRECTIVE))
        return false;
    const char *text = parser->token++->symbol->text;
    if (strstr(text, "pack_matrix")) {
        parser->unit->matrix_order = strstr(text, "row_major") ? MODIFIER_ROW_MAJOR : MODIFIER_COLUMN_MAJOR;
        parser->unit->has_pack_pragma = true;
    } else if (strstr(text, "diagnostic")) {
        apply_diagnostic_pragma(parser, text);
    }
    return true;
}

void note_requirements(Parser *parser, const Attribute *list) {
    if (list)
        ARRAY_PUSH(parser->arena, parser->program->requirements, list);
}

// What follows a declarator's colon: a semantic, a register or a packoffset.
#include "hlsl/check/declarations.h"
#include "hlsl/check/expressions.h"

#include <stdlib.h>

// The number that ends a name such as "t3" or "space1", after `prefix_length` letters.
static uint32_t parse_numbered_name(Parser *parser, size_t prefix_length) {
    const char *text = parser->token->symbol->text, *digits = text + prefix_length;
    char *end;
    unsigned long long number = strtoull(digits, &end, 10);
    if ((end == digits && prefix_length > 1) || *end || number > UINT32_MAX)
        fail_at(parser, here(parser), "'%s' must end in a number that fits in 32 bits [register-number]", text);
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
        fail_at(parser, parser->token[-1].location, "the offset is too large [register-number]");
    return index * REGISTER_SIZE;
}

// profile := stage ['_' version] ','
static const Symbol *accept_profile(Parser *parser) {
    const char *text = at(parser, TOKEN_IDENTIFIER) ? parser->token->symbol->text : "";
    if (!*text || !strchr("vhdgpc", text[0]) || text[1] != 's' || parser->token[1].kind != TOKEN_COMMA)
        return NULL;
    parser->token += 2;
    return parser->token[-2].symbol;
}

// Of several registers, the last counts for Direct3D and the first for Vulkan. As in DXC, their profiles change
// nothing.
static void add_register(Parser *parser, Declared *declared, Register slot) {
    if (slot.profile && !declared->type)
        refuse_as_dxc(parser, declared->location,
                      "a constant buffer's register cannot name a stage [misplaced-annotation]");
    for (const Register *other = &declared->slot; other; other = other->earlier) {
        bool may_meet = !other->profile || !slot.profile || other->profile == slot.profile;
        if (slot.class && other->class == slot.class && !other->is_packoffset && may_meet && other->index != slot.index)
            refuse_as_dxc(parser, parser->token[-1].location,
                          "this declaration has a '%c' register already [conflicting-registers]", slot.class);
    }
    Register *chosen = &declared->slot;
    if (chosen->is_packoffset || (chosen->class && !parser->target->takes_last_annotation)) {
        slot.earlier = chosen->earlier;
        chosen->earlier = arena_copy(parser->arena, &slot, sizeof slot);
        return;
    }
    slot.earlier = chosen->class ? arena_copy(parser->arena, chosen, sizeof slot) : NULL;
    *chosen = slot;
}

// 'register' '(' [profile ','] (class number ['[' offset ']'] [',' space] | space) ')'
static void parse_register(Parser *parser, Declared *declared) {
    Register slot = {.profile = accept_profile(parser)};
    if (!at_space(parser)) {
        slot.class = register_class(parser, "btsuci");
        slot.index = parse_numbered_name(parser, 1);
        if (accept(parser, TOKEN_OPEN_BRACKET)) {
            const Expr *offset = parse_conditional(parser); // DXC checks it, and then ignores it
            if (!is_constant_expression(offset) || offset->type->kind != TYPE_SCALAR ||
                constant_convert(offset->values[0], offset->type->scalar, SCALAR_INT64).integer < 0)
                fail_at(parser, offset->location,
                        "a register's subscript must be a constant that is not negative [register-number]");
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
    add_register(parser, declared, slot);
}

static uint32_t parse_component(Parser *parser, const Type *type) {
    const char *components = "xyzwrgba", *text = expect_name(parser)->text, *found = strchr(components, text[0]);
    if (!found || text[1])
        fail_at(parser, parser->token[-1].location, "the component must be x, y, z or w [packoffset-component]");
    uint32_t component = (uint32_t)(found - components) % 4;
    if (component && (type->kind > TYPE_VECTOR || component + type->leaf_count > 4))
        refuse_as_dxc(parser, parser->token[-1].location,
                      "a '%s' cannot start at this component of a register [packoffset-component]",
                      name_of(parser, type));
    return component;
}

// 'packoffset' '(' 'c' number ['.' component] ')'
static void parse_packoffset(Parser *parser, Declared *declared) {
    if (!parser->constant_buffer || parser->struct_depth || !declared->type)
        fail_at(parser, here(parser), "packoffset is allowed only in a cbuffer [misplaced-packoffset]");
    char class = register_class(parser, "c");
    uint32_t offset = constant_register_offset(parser, parse_numbered_name(parser, 1));
    if (accept(parser, TOKEN_DOT))
        offset += parse_component(parser, declared->type) * (uint32_t)sizeof(float);
    if (declared->slot.is_packoffset && declared->slot.index != offset)
        warn(parser, "packoffset-override", parser->token[-1].location, "'%s' has another packoffset already",
             declared->name->text);
    if (declared->slot.is_packoffset && !parser->target->takes_last_annotation) // the first one counts
        return;
    declared->slot.class = class;
    declared->slot.is_packoffset = true;
    declared->slot.index = offset;
}

void parse_annotations(Parser *parser, Declared *declared) {
    while (at(parser, TOKEN_COLON) && parser->token[1].kind == TOKEN_IDENTIFIER &&
           word_of(parser->token + 1) != WORD_SIZEOF) {
        const Token *word = ++parser->token;
        parser->token++;
        if (!at(parser, TOKEN_OPEN_PAREN) && word_of(word) != WORD_RESERVED) {
            if (word->symbol->length == strlen("VFACE") && text_equal_ignoring_case(word->symbol->text, "VFACE"))
                warn(parser, "ignored-attributes", word->location,
                     "'VFACE' is not a system value; did you mean 'SV_IsFrontFace'?");
            // Of several semantics DXC takes the first, except on a member for Direct3D, where it takes the last.
            if (!declared->semantic || (parser->struct_depth && parser->target->takes_last_annotation))
                declared->semantic = word->symbol;
        } else if (token_is(word, "read") || token_is(word, "write")) {
            parse_payload_access(parser, declared);
        } else if (token_is(word, "register") || token_is(word, "packoffset")) {
            expect(parser, TOKEN_OPEN_PAREN);
            (token_is(word, "register") ? parse_register : parse_packoffset)(parser, declared);
            expect(parser, TOKEN_CLOSE_PAREN);
        } else {
            fail_at(parser, word->location, "expected a semantic, a register or a packoffset [unknown-annotation]");
        }
    }
    if (at(parser, TOKEN_LESS) && !declared->type)
        refuse_as_dxc(parser, here(parser), "a constant buffer cannot have annotations [misplaced-annotation]");
    skip_effect_annotations(parser);
}

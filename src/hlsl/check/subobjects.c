// The parts of a ray tracing pipeline that a library may declare. No code can name them.
#include "hlsl/check/conversions.h"
#include "hlsl/check/declarations.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/libraries.h"
#include "hlsl/check/scopes.h"

typedef struct SubobjectType {
    const char *name;
    SubobjectKind kind;
    const char *values; // n a number, s a string, S a string that is not empty
    uint32_t flags;     // those that its last value may have, if it is a mask
} SubobjectType;

static const SubobjectType subobject_types[] = {
    {"StateObjectConfig", SUBOBJECT_STATE_OBJECT_CONFIG, "n", 0x7},
    {"GlobalRootSignature", SUBOBJECT_GLOBAL_ROOT_SIGNATURE, "S", 0},
    {"LocalRootSignature", SUBOBJECT_LOCAL_ROOT_SIGNATURE, "S", 0},
    {"SubobjectToExportsAssociation", SUBOBJECT_ASSOCIATION, "Ss", 0},
    {"RaytracingShaderConfig", SUBOBJECT_SHADER_CONFIG, "nn", 0},
    {"RaytracingPipelineConfig", SUBOBJECT_PIPELINE_CONFIG, "n", 0},
    {"RaytracingPipelineConfig1", SUBOBJECT_PIPELINE_CONFIG_1, "nn", 0x700},
    {"TriangleHitGroup", SUBOBJECT_HIT_GROUP, "ss", 0},
    {"ProceduralPrimitiveHitGroup", SUBOBJECT_HIT_GROUP, "ssS", 0},
};

static const SubobjectType *subobject_type_at(Parser *parser) {
    if (!at(parser, TOKEN_IDENTIFIER) || word_of(parser->token) != WORD_PLAIN)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(subobject_types); i++) {
        if (token_is(parser->token, subobject_types[i].name))
            return look_up(parser, parser->token->symbol) ? NULL : &subobject_types[i];
    }
    return NULL;
}

static Expr *parse_field(Parser *parser, char letter) {
    Expr *value = parse_assignment(parser);
    if (letter == 'n') {
        value = convert(parser, value, type_scalar(parser->types, SCALAR_UINT));
        if (!is_constant_expression(value))
            fail_at(parser, value->location, "this value of a subobject must be a constant [subobject-value]");
        return value;
    }
    if (value->kind == EXPR_VARIABLE && value->variable->initializer)
        value = value->variable->initializer;
    if (value->kind != EXPR_STRING || (letter == 'S' && !*value->text))
        fail_at(parser, value->location, "this value of a subobject must be a string%s [subobject-value]",
                letter == 'S' ? " that is not empty" : "");
    return value;
}

// Both sorts of hit group have one form: whether it is procedural, and three shaders.
static Exprs parse_fields(Parser *parser, const SubobjectType *type) {
    Exprs fields = {0};
    bool is_group = type->kind == SUBOBJECT_HIT_GROUP, is_procedural = strlen(type->values) == 3;
    if (is_group)
        ARRAY_PUSH(parser->arena, fields, expr_number(parser, SCALAR_UINT, (Constant){.bits = is_procedural}, 0));
    expect(parser, TOKEN_OPEN_BRACE);
    for (const char *letter = type->values; *letter; letter++) {
        Expr *value = parse_field(parser, *letter);
        ARRAY_PUSH(parser->arena, fields, value);
        bool has_more = accept(parser, TOKEN_COMMA) && !at(parser, TOKEN_CLOSE_BRACE);
        if (has_more != (letter[1] != 0))
            fail_at(parser, here(parser), "a %s has %zu values [subobject-value]", type->name, strlen(type->values));
    }
    expect(parser, TOKEN_CLOSE_BRACE);
    if (type->flags && ARRAY_LAST(fields)->values[0].bits & ~(uint64_t)type->flags)
        fail_at(parser, ARRAY_LAST(fields)->location, "these are not the flags of a %s [subobject-value]", type->name);
    if (is_group && !is_procedural) {
        Expr *no_shader = expr_create(parser, EXPR_STRING, &parser->types->string_type, 0, NULL, 0);
        no_shader->text = "";
        ARRAY_PUSH(parser->arena, fields, no_shader);
    }
    return fields;
}

static void parse_subobject(Parser *parser, const SubobjectType *type) {
    Subobject subobject = {.kind = type->kind, .location = here(parser)};
    subobject.name = expect_name(parser);
    FOR_EACH(Subobject *, earlier, parser->program->subobjects) {
        if ((*earlier)->name == subobject.name)
            fail_redefinition(parser, subobject.name, subobject.location, (*earlier)->location);
    }
    expect(parser, TOKEN_ASSIGN);
    subobject.fields = parse_fields(parser, type);
    ARRAY_PUSH(parser->arena, parser->program->subobjects, arena_copy(parser->arena, &subobject, sizeof subobject));
}

// subobjects := type name '=' '{' value (',' value)* '}' (',' name '=' ...)* ';'
bool try_subobjects(Parser *parser) {
    const SubobjectType *type = subobject_type_at(parser);
    if (!type)
        return false;
    parser->token++;
    do {
        parse_subobject(parser, type);
    } while (accept(parser, TOKEN_COMMA));
    expect(parser, TOKEN_SEMICOLON);
    return true;
}

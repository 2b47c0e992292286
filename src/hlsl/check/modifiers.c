// The modifiers that each kind of declaration may have.
#include "hlsl/check/declarations.h"
#include "hlsl/check/warnings.h"

enum {
    DIRECTIONS = MODIFIER_IN | MODIFIER_OUT,
    LINEAR_MODES = MODIFIER_LINEAR | MODIFIER_CENTROID | MODIFIER_NO_PERSPECTIVE | MODIFIER_SAMPLE,
    INTERPOLATIONS = LINEAR_MODES | MODIFIER_NO_INTERPOLATION,
    TOPOLOGIES =
        MODIFIER_POINT | MODIFIER_LINE | MODIFIER_TRIANGLE | MODIFIER_LINE_ADJACENCY | MODIFIER_TRIANGLE_ADJACENCY,
    MESH_ROLES = MODIFIER_VERTICES | MODIFIER_INDICES | MODIFIER_PRIMITIVES | MODIFIER_PAYLOAD,
    GLOBAL_STORAGE = MODIFIER_GROUPSHARED | MODIFIER_UNIFORM | MODIFIER_EXTERN,
    ANYWHERE = MODIFIER_PRECISE | MODIFIER_ROW_MAJOR | MODIFIER_COLUMN_MAJOR | MODIFIER_NORMALIZED | MODIFIER_HINT,
};

static const struct {
    const char *name;
    uint32_t allowed;
    uint32_t meaningless; // the modifiers outside `allowed` that even beyond_dxc refuses
} kinds[] = {
    [DECLARING_GLOBAL] = {"a global variable", MODIFIER_CONST | MODIFIER_STATIC | GLOBAL_STORAGE | MODIFIER_SHARED,
                          DIRECTIONS},
    [DECLARING_LOCAL] = {"a local variable", MODIFIER_CONST | MODIFIER_STATIC, DIRECTIONS | GLOBAL_STORAGE},
    [DECLARING_FIELD] = {"a member", INTERPOLATIONS, DIRECTIONS | GLOBAL_STORAGE},
    [DECLARING_STATIC_MEMBER] = {"a static member", MODIFIER_CONST | MODIFIER_STATIC | INTERPOLATIONS, DIRECTIONS},
    [DECLARING_PARAMETER] = {"a parameter",
                             MODIFIER_CONST | DIRECTIONS | MODIFIER_UNIFORM | MODIFIER_GROUPSHARED | INTERPOLATIONS |
                                 TOPOLOGIES | MESH_ROLES,
                             MODIFIER_STATIC | MODIFIER_EXTERN},
    [DECLARING_FUNCTION] = {"a function",
                            MODIFIER_CONST | MODIFIER_STATIC | MODIFIER_EXTERN | MODIFIER_EXPORT | INTERPOLATIONS, 0},
    [DECLARING_METHOD] = {"a member function", MODIFIER_CONST | MODIFIER_STATIC, 0},
    [DECLARING_ALIAS] = {"an alias", MODIFIER_CONST, 0},
};

// No modifier of the first set goes with another of the second.
static const uint32_t conflicts[][2] = {
    {MODIFIER_STATIC, MODIFIER_UNIFORM | MODIFIER_EXTERN | MODIFIER_SHARED | MODIFIER_EXPORT},
    {MODIFIER_GROUPSHARED, MODIFIER_EXTERN | DIRECTIONS},
    {MODIFIER_UNIFORM, MODIFIER_OUT | INTERPOLATIONS | TOPOLOGIES},
    {MODIFIER_NO_INTERPOLATION, LINEAR_MODES},
    {TOPOLOGIES, TOPOLOGIES | INTERPOLATIONS},
    {MESH_ROLES, MESH_ROLES},
};

static void check_conflicts(const Parser *parser, uint32_t modifiers, Location location) {
    for (size_t i = 0; modifiers & (modifiers - 1) && i < COUNT_OF(conflicts); i++) {
        uint32_t first = modifiers & conflicts[i][0], second = modifiers & conflicts[i][1] & ~(first & -first);
        if (first && second)
            refuse_as_dxc(parser, location, "'%s' and '%s' cannot go together [conflicting-modifiers]",
                          modifier_spelling(first), modifier_spelling(second));
    }
}

static bool has_word_before(const Token *first, const Token *end, const char *word) {
    while (first < end && !token_is(first, word))
        first++;
    return first < end;
}

void warn_of_modifier(const Parser *parser, const Token *first, uint32_t earlier) {
    const uint32_t attributes = INTERPOLATIONS | TOPOLOGIES | MESH_ROLES | MODIFIER_ROW_MAJOR | MODIFIER_COLUMN_MAJOR |
                                MODIFIER_NORMALIZED | COHERENCE_MODIFIERS,
                   positions = MODIFIER_CENTROID | MODIFIER_SAMPLE;
    const Token *token = parser->token;
    uint32_t own = modifier_at(token);
    const char *word = token->symbol->text;
    bool is_center = token_is(token, "center");
    if (earlier & own && has_word_before(first, token, word)) {
        if (own & (MODIFIER_CONST | MODIFIER_STATIC | MODIFIER_EXTERN) || token_is(token, "inline"))
            warn(parser, "duplicate-decl-specifier", token->location, "'%s' is repeated", word);
        else if (own & attributes || is_center)
            warn(parser, "ignored-attributes", token->location, "'%s' is repeated", word);
    } else if (own & COHERENCE_MODIFIERS && earlier & COHERENCE_MODIFIERS) {
        warn(parser, "ignored-attributes", token->location, "'globallycoherent' includes 'reordercoherent'");
    } else if (is_center ? earlier & positions : own & positions && has_word_before(first, token, "center")) {
        warn(parser, "specifier-override", token->location, "'%s' overrides 'center'",
             modifier_spelling((earlier | own) & positions));
    }
}

void check_modifiers(const Parser *parser, const Declared *declared, Declaring kind) {
    uint32_t written = declared->modifiers & ~declared->implied_modifiers;
    uint32_t wrong = written & ~(kinds[kind].allowed | ANYWHERE | COHERENCE_MODIFIERS),
             meaningless = wrong & kinds[kind].meaningless;
    if (wrong)
        (meaningless ? fail_at : refuse_as_dxc)(parser, declared->location, "%s cannot be '%s' [invalid-modifier]",
                                                kinds[kind].name, modifier_spelling(meaningless ? meaningless : wrong));
    check_conflicts(parser, written, declared->location);
    if (written & MODIFIER_CENTROID && written & MODIFIER_SAMPLE)
        warn(parser, "specifier-override", declared->location, "'sample' overrides 'centroid'");
    if (declared->attributes && kind != DECLARING_LOCAL)
        warn_of_declaration_attributes(parser, declared, kind == DECLARING_FUNCTION || kind == DECLARING_METHOD);
    if (scalar_info[declared->type->scalar].is_inexact)
        warn_of_promotion(parser, declared);

    const Type *type = type_without_arrays(declared->type);
    if (type->kind == TYPE_STRUCT && type->record->unimplemented.count && kind != DECLARING_ALIAS)
        refuse_abstract_type(parser, type, declared->location);
    if (written & COHERENCE_MODIFIERS && !(type_is_resource(type) && type->object->register_class == 'u'))
        refuse_as_dxc(parser, declared->location,
                      "only a resource that can be written can be coherent [invalid-modifier]");
    if (type->kind == TYPE_STRING && kind != DECLARING_ALIAS && (kind != DECLARING_GLOBAL || type != declared->type))
        refuse_as_dxc(parser, declared->location, "a string can only be a global variable by itself [invalid-string]");
}

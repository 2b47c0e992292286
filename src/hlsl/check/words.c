// Sorts identifiers into keywords, modifiers and built-in types, once for each spelling.
#include "hlsl/check/parser.h"

typedef struct WordRow {
    const char *spelling;
    Word word;
    uint32_t modifier;
} WordRow;

// clang-format off
static const WordRow words[] = {
#define X(name, spelling) {spelling, WORD_##name, 0},
    KEYWORDS(X)
#undef X
#define HARD(spelling, name) {spelling, WORD_MODIFIER, MODIFIER_##name}
#define SOFT(spelling, name) {spelling, WORD_SOFT_MODIFIER, MODIFIER_##name}
#define STRICT(spelling, name) {spelling, WORD_STRICT_MODIFIER, MODIFIER_##name}
#define RESERVED(spelling) {spelling, WORD_RESERVED, 0}
    HARD("const", CONST), HARD("static", STATIC), HARD("uniform", UNIFORM), HARD("extern", EXTERN),
    HARD("groupshared", GROUPSHARED), HARD("in", IN), HARD("out", OUT), HARD("inline", HINT),
    HARD("volatile", VOLATILE),
    {"inout", WORD_MODIFIER, MODIFIER_IN | MODIFIER_OUT}, HARD("row_major", ROW_MAJOR),
    HARD("column_major", COLUMN_MAJOR), HARD("nointerpolation", NO_INTERPOLATION), HARD("export", EXPORT),
    HARD("noperspective", NO_PERSPECTIVE), HARD("snorm", SNORM), HARD("unorm", UNORM),
    SOFT("precise", PRECISE), SOFT("globallycoherent", COHERENT), SOFT("reordercoherent", REORDER_COHERENT),
    SOFT("center", HINT), SOFT("sample", SAMPLE), SOFT("vertices", VERTICES), SOFT("indices", INDICES),
    SOFT("primitives", PRIMITIVES), SOFT("payload", PAYLOAD),
    STRICT("shared", SHARED), STRICT("linear", LINEAR), STRICT("centroid", CENTROID), STRICT("point", POINT),
    STRICT("line", LINE), STRICT("triangle", TRIANGLE), STRICT("lineadj", LINE_ADJACENCY),
    STRICT("triangleadj", TRIANGLE_ADJACENCY),
    RESERVED("register"), RESERVED("packoffset"), RESERVED("asm"), RESERVED("typeid"), RESERVED("wchar_t"),
    RESERVED("sampler_state"), RESERVED("technique"), RESERVED("technique10"), RESERVED("technique11"),
    RESERVED("goto"), RESERVED("union"), RESERVED("new"), RESERVED("delete"), RESERVED("try"), RESERVED("catch"),
    RESERVED("throw"), RESERVED("virtual"), RESERVED("friend"), RESERVED("mutable"), RESERVED("explicit"),
    RESERVED("char"), RESERVED("short"), RESERVED("long"), RESERVED("public"), RESERVED("private"),
    RESERVED("protected"), RESERVED("const_cast"), RESERVED("dynamic_cast"), RESERVED("reinterpret_cast"),
};
// clang-format on

// A scalar's name, and what it means without and with native 16-bit types. SCALAR_COUNT: nothing.
static const struct {
    const char *name;
    Scalar plain, native;
} scalar_names[] = {
    {"float", SCALAR_FLOAT, SCALAR_FLOAT},
    {"uint", SCALAR_UINT, SCALAR_UINT},
    {"int", SCALAR_INT, SCALAR_INT},
    {"bool", SCALAR_BOOL, SCALAR_BOOL},
    {"half", SCALAR_HALF, SCALAR_FLOAT16},
    {"double", SCALAR_DOUBLE, SCALAR_DOUBLE},
    {"dword", SCALAR_UINT, SCALAR_UINT},
    {"min16float", SCALAR_MIN16FLOAT, SCALAR_SHORT_MIN16FLOAT},
    {"min10float", SCALAR_MIN10FLOAT, SCALAR_SHORT_MIN10FLOAT},
    {"min16int", SCALAR_MIN16INT, SCALAR_SHORT_MIN16INT},
    {"min12int", SCALAR_MIN12INT, SCALAR_SHORT_MIN12INT},
    {"min16uint", SCALAR_MIN16UINT, SCALAR_SHORT_MIN16UINT},
    {"float16_t", SCALAR_COUNT, SCALAR_FLOAT16},
    {"int16_t", SCALAR_COUNT, SCALAR_INT16},
    {"uint16_t", SCALAR_COUNT, SCALAR_UINT16},
    {"float32_t", SCALAR_FLOAT, SCALAR_FLOAT},
    {"int32_t", SCALAR_INT, SCALAR_INT},
    {"uint32_t", SCALAR_UINT, SCALAR_UINT},
    {"float64_t", SCALAR_DOUBLE, SCALAR_DOUBLE},
    {"int64_t", SCALAR_INT64, SCALAR_INT64},
    {"uint64_t", SCALAR_UINT64, SCALAR_UINT64},
    {"int8_t4_packed", SCALAR_PACKED_INT8, SCALAR_PACKED_INT8},
    {"uint8_t4_packed", SCALAR_PACKED_UINT8, SCALAR_PACKED_UINT8},
};

enum { SIZE_BITS = 3, SIZE_MASK = 7 };

static bool is_size(char character) {
    return character >= '1' && character <= '4';
}

// The detail holds the scalar's row, the rows and the columns; a size is 0 where the name has none.
static void classify_numeric(const char *text, Meaning *meaning) {
    for (uint32_t row = 0; row < COUNT_OF(scalar_names); row++) {
        if (scalar_names[row].name[0] != text[0] || !text_starts_with(text, scalar_names[row].name))
            continue;
        const char *shape = text + strlen(scalar_names[row].name);
        uint32_t rows = 0, columns = 0;
        if (is_size(shape[0]) && shape[1] == 'x' && is_size(shape[2])) {
            rows = (uint32_t)(shape[0] - '0');
            shape += 2;
        }
        if (is_size(shape[0]))
            columns = (uint32_t)(*shape++ - '0');
        if (!*shape) {
            meaning->word = WORD_NUMERIC_TYPE;
            meaning->detail = (row << SIZE_BITS | rows) << SIZE_BITS | columns;
            return;
        }
    }
}

static void give_meaning(Symbol *symbol, Word word, uint32_t row) {
    Meaning meaning = {0};
    meaning.word = word;
    meaning.detail = row;
    symbol->meaning = meaning.bits;
}

void note_keywords(const Parser *parser) {
    if (intern(parser, words[0].spelling)->meaning) // the symbols are left from an earlier job
        return;
    for (uint32_t row = 0; row < COUNT_OF(words); row++)
        give_meaning(intern(parser, words[row].spelling), words[row].word, row);
    for (uint32_t row = 0; row < object_info_count; row++)
        give_meaning(intern(parser, object_infos[row].name), WORD_OBJECT_TYPE, row);
}

Meaning classify(Symbol *symbol) {
    Meaning meaning = {0};
    meaning.word = WORD_PLAIN;
    if (symbol->text[0] >= 'a')
        classify_numeric(symbol->text, &meaning);
    symbol->meaning = meaning.bits;
    return meaning;
}

Type *numeric_type_named(Parser *parser, Symbol *name) {
    uint32_t detail = meaning_of(name).detail;
    uint32_t columns = detail & SIZE_MASK, rows = detail >> SIZE_BITS & SIZE_MASK, row = detail >> 2 * SIZE_BITS;
    Scalar scalar = parser->program->options->native_16bit_types ? scalar_names[row].native : scalar_names[row].plain;
    if (scalar == SCALAR_COUNT)
        return NULL;
    TypeKind kind = rows ? TYPE_MATRIX : columns ? TYPE_VECTOR : TYPE_SCALAR;
    return type_numeric(parser->types, scalar, kind, MAX(rows, 1u), MAX(columns, 1u));
}

uint32_t modifier_at(const Token *token) {
    Word word = word_of(token);
    bool is_modifier = word == WORD_MODIFIER || ((word == WORD_SOFT_MODIFIER || word == WORD_STRICT_MODIFIER) &&
                                                 token[1].kind == TOKEN_IDENTIFIER);
    return is_modifier ? words[meaning_of(token->symbol).detail].modifier : 0;
}

uint32_t parse_modifiers(Parser *parser) {
    const Token *first = parser->token;
    uint32_t modifiers = 0, dropped = 0;
    for (uint32_t next; (next = modifier_at(parser->token)); parser->token++) {
        if (modifiers & next & (MODIFIER_IN | MODIFIER_OUT))
            refuse_as_dxc(parser, here(parser), "'%s' repeats a direction [invalid-modifier]",
                          parser->token->symbol->text);
        if (modifiers)
            warn_of_modifier(parser, first, modifiers);
        if (modifiers & MODIFIER_IN && next == MODIFIER_OUT) // DXC checks `uniform` against the first direction only
            dropped = MODIFIER_UNIFORM;
        modifiers |= next;
    }
    return modifiers & ~dropped;
}

void add_built_in_words(Arena *arena, bool with_modifiers, Strings *names) {
    for (uint32_t row = 0; row < COUNT_OF(scalar_names); row++) {
        const char *scalar = scalar_names[row].name;
        ARRAY_PUSH(arena, *names, scalar);
        for (int rows = 4; rows > 1; rows--) {
            ARRAY_PUSH(arena, *names, text_format(arena, "%s%d", scalar, rows));
            for (int columns = 4; columns > 1; columns--)
                ARRAY_PUSH(arena, *names, text_format(arena, "%s%dx%d", scalar, rows, columns));
        }
    }
    for (uint32_t row = 0; row < object_info_count; row++)
        if (!(object_infos[row].flags & OBJECT_IN_VK))
            ARRAY_PUSH(arena, *names, object_infos[row].name);
    for (uint32_t row = 0; words[row].word != WORD_RESERVED && (with_modifiers || !words[row].modifier); row++)
        ARRAY_PUSH(arena, *names, words[row].spelling);
}

const char *modifier_spelling(uint32_t modifiers) {
    const WordRow *row = words;
    while (row->modifier != (modifiers & -modifiers))
        row++;
    return row->spelling;
}

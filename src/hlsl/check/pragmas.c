// The pragmas that the preprocessor leaves to the checker: pack_matrix and diagnostic. They may stand between any two
// tokens, and kept tokens are read out of order, so what is in force is looked up by position.
#include "hlsl/check/parser.h"

typedef struct Silenced {
    const struct Silenced *earlier;
    const char *warning; // NULL for a `push`
} Silenced;

// What holds from a token on.
typedef struct Pragmas {
    const Token *start;
    uint32_t matrix_order;
    const Silenced *silenced;
} Pragmas;

static const Silenced *after_diagnostic_pragma(Arena *arena, const Silenced *list, const char *text) {
    const char *name = strstr(text, "\"-W");
    if (name ? strstr(text, "ignored") : strstr(text, "push")) {
        Silenced added = {list, name ? text_from_bytes(arena, (Bytes){name + 3, strcspn(name + 3, "\"")}) : NULL};
        return arena_copy(arena, &added, sizeof added);
    }
    const Silenced *push = !name && strstr(text, "pop") ? list : NULL;
    while (push && push->warning)
        push = push->earlier;
    return push ? push->earlier : list;
}

static void apply_pragma(Parser *parser, Pragmas *pragmas, const Token *directive) {
    const char *text = directive->symbol->text;
    if (strstr(text, "pack_matrix")) {
        pragmas->matrix_order = strstr(text, "row_major") ? MODIFIER_ROW_MAJOR : MODIFIER_COLUMN_MAJOR;
        if (pragmas->matrix_order == MODIFIER_COLUMN_MAJOR && !strstr(text, "column_major"))
            refuse_as_dxc(parser, directive->location,
                          "#pragma pack_matrix takes row_major or column_major [pack-matrix]");
    } else if (strstr(text, "diagnostic")) {
        pragmas->silenced = after_diagnostic_pragma(parser->arena, pragmas->silenced, text);
    }
}

void read_pragmas(Parser *parser) {
    const Token *end = parser->token;
    bool has_pragmas = false;
    while (end->kind != TOKEN_END)
        has_pragmas |= end++->kind == TOKEN_DIRECTIVE;
    if (!has_pragmas)
        return;
    Token *kept = arena_allocate_raw(parser->arena, (size_t)(end + 1 - parser->token) * sizeof *kept), *next = kept;
    Pragmas pragmas = {0};
    for (const Token *token = parser->token; token <= end; token++) {
        if (token->kind != TOKEN_DIRECTIVE) {
            *next++ = *token;
            continue;
        }
        pragmas.start = next;
        apply_pragma(parser, &pragmas, token);
        ARRAY_PUSH(parser->arena, parser->unit->pragmas, pragmas);
    }
    parser->token = kept;
}

static Pragmas pragmas_at(const Parser *parser, const Token *token) {
    const Pragmas *list = parser->unit->pragmas.items;
    uint32_t low = 0, high = parser->unit->pragmas.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (list[middle].start <= token)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? list[low - 1] : (Pragmas){0};
}

uint32_t pragma_matrix_order(const Parser *parser, const Token *token) {
    return pragmas_at(parser, token).matrix_order;
}

bool pragma_silences(const Parser *parser, const char *warning) {
    const Silenced *silenced = pragmas_at(parser, parser->token - 1).silenced;
    while (silenced && !(silenced->warning && text_equal(silenced->warning, warning)))
        silenced = silenced->earlier;
    return silenced != NULL;
}

// The pragmas that the preprocessor leaves to the checker: pack_matrix and diagnostic.
#include "hlsl/check/parser.h"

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

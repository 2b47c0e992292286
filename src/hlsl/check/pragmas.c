// The pragmas that the preprocessor leaves to the checker: pack_matrix and diagnostic. They may stand between any two
// tokens, and kept tokens are read out of order, so what is in force is looked up by position.
#include "hlsl/check/parser.h"

typedef struct WarningSetting {
    const struct WarningSetting *earlier;
    const char *warning; // NULL for a `push`
    WarningLevel level;
} WarningSetting;

// What holds from a token on.
typedef struct Pragmas {
    const Token *start;
    uint32_t matrix_order;
    const WarningSetting *settings;
} Pragmas;

static const WarningSetting *after_diagnostic_pragma(Arena *arena, const WarningSetting *list, const char *text) {
    const char *name = strstr(text, "\"-W");
    if (name || strstr(text, "push")) {
        WarningLevel level = strstr(text, " ignored")                           ? WARNING_OFF
                             : strstr(text, " error") || strstr(text, " fatal") ? WARNING_AS_ERROR
                                                                                : WARNING_ON;
        WarningSetting added = {list, name ? text_from_bytes(arena, (Bytes){name + 3, strcspn(name + 3, "\"")}) : NULL,
                                level};
        return arena_copy(arena, &added, sizeof added);
    }
    const WarningSetting *push = strstr(text, "pop") ? list : NULL;
    while (push && push->warning)
        push = push->earlier;
    return push ? push->earlier : list;
}

static WarningLevel level_among(const WarningSetting *setting, const char *warning) {
    while (setting && !(setting->warning && warning_is_in_group(warning, setting->warning)))
        setting = setting->earlier;
    return setting ? setting->level : WARNING_UNSET;
}

// It is not among the program's reports, since each job reads all of its pragmas, even from a checkpoint.
static void warn_of_idle_pragma(const Parser *parser, const Pragmas *pragmas, const Directive *directive) {
    WarningLevel level = level_among(pragmas->settings, "unknown-pragmas");
    if (level ? level == WARNING_OFF
              : is_warning_disabled(parser->program->options->disabled_warnings, "unknown-pragmas"))
        return;
    const char *message =
        strstr(directive->text, "pop")
            ? "this 'pop' has no 'push' [-Wunknown-pragmas]"
            : "expected 'push', 'pop', or 'ignored', 'warning' or 'error' and \"-WNAME\" [-Wunknown-pragmas]";
    show_message(parser->program, &(ProgramMessage){KILN_SEVERITY_WARNING, directive->location, .message = message});
}

static void apply_pragma(Parser *parser, Pragmas *pragmas, const Directive *directive) {
    const char *text = directive->text;
    if (strstr(text, "pack_matrix")) {
        pragmas->matrix_order = strstr(text, "row_major") ? MODIFIER_ROW_MAJOR : MODIFIER_COLUMN_MAJOR;
        if (pragmas->matrix_order == MODIFIER_COLUMN_MAJOR && !strstr(text, "column_major"))
            refuse_as_dxc(parser, directive->location,
                          "#pragma pack_matrix takes row_major or column_major [pack-matrix]");
    } else if (strstr(text, "diagnostic")) {
        const WarningSetting *earlier = pragmas->settings;
        pragmas->settings = after_diagnostic_pragma(parser->arena, earlier, text);
        if (pragmas->settings == earlier && strstr(text, "dxc diagnostic"))
            warn_of_idle_pragma(parser, pragmas, directive);
        parser->unit->has_opt_in_warnings |=
            pragmas->settings && pragmas->settings->warning && pragmas->settings->level != WARNING_OFF;
    }
}

void read_pragmas(Parser *parser, const Preprocessed *source) {
    Pragmas pragmas = {0};
    parser->unit->pragmas.count = 0; // a checkpoint has those of another job
    parser->unit->has_opt_in_warnings = false;
    FOR_EACH(const char *const, flag, parser->program->options->disabled_warnings)
        parser->unit->has_opt_in_warnings |= text_starts_with(*flag, WARNING_ENABLED);
    FOR_EACH(const Directive, directive, source->directives) {
        pragmas.start = source->tokens.items + directive->next_token;
        apply_pragma(parser, &pragmas, directive);
        ARRAY_PUSH(parser->arena, parser->unit->pragmas, pragmas);
    }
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

WarningLevel pragma_warning_level(const Parser *parser, const char *warning) {
    return level_among(pragmas_at(parser, parser->token - 1).settings, warning);
}

#include "compile/warning_policy.h"

#include "base/warning_names.h"

// The preprocessor's warnings end in an id of their own, and not in "-WNAME".
static const char *name_of_warning(Arena *arena, const char *message) {
    static const char *const ids[][2] = {{"macro-redefined", "[macro-redefined]"},
                                         {"extra-tokens", "[extra-tokens]"},
                                         {"#warnings", "[warning-directive]"},
                                         {"#pragma-messages", "[pragma-message]"}};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        if (text_ends_with(message, ids[i][1]))
            return ids[i][0];
    const char *id = strrchr(message, '[');
    return id && text_starts_with(id, "[-W") ? text_from_bytes(arena, (Bytes){id + 3, strcspn(id + 3, "]")}) : "";
}

static bool is_of_kind(Arena *arena, const KilnDiagnostic *warning, Strings names) {
    FOR_EACH(const char *const, name, names)
        if (warning_is_in_group(name_of_warning(arena, warning->message), *name))
            return true;
    return false;
}

static Warnings policy_for(Arena *arena, const CompileOptions *options, const KilnDiagnostic *warning) {
    if (is_of_kind(arena, warning, options->error_warnings))
        return WARNINGS_AS_ERRORS;
    // DXC's -WX leaves the last three warnings.
    bool is_exempt = is_of_kind(arena, warning, options->plain_warnings) ||
                     text_ends_with(warning->message, "[-Wignored-initializer]") ||
                     text_ends_with(warning->message, "[-Wdx9-semantic]") ||
                     text_ends_with(warning->message, "[pragma-message]");
    if (options->warnings == WARNINGS_AS_ERRORS && !is_exempt)
        return WARNINGS_AS_ERRORS;
    bool is_harmless =
        text_starts_with(warning->message, VK_ATTRIBUTES_IGNORED) || text_starts_with(warning->message, ONCE_IN_SOURCE);
    return is_harmless || options->warnings == WARNINGS_HIDDEN ? WARNINGS_HIDDEN : WARNINGS_SHOWN;
}

void apply_warning_policy(Diagnostics *diagnostics, const CompileOptions *options) {
    uint32_t kept = 0;
    bool hiding = false; // a note goes with the diagnostic before it
    FOR_EACH(KilnDiagnostic, diagnostic, diagnostics->list) {
        bool is_warning = diagnostic->severity == KILN_SEVERITY_WARNING;
        Warnings policy = is_warning ? policy_for(diagnostics->arena, options, diagnostic) : WARNINGS_SHOWN;
        if (diagnostic->severity != KILN_SEVERITY_NOTE)
            hiding = is_warning && policy == WARNINGS_HIDDEN;
        if (is_warning && policy == WARNINGS_AS_ERRORS) {
            diagnostic->severity = KILN_SEVERITY_ERROR;
            diagnostics->error_count++;
        }
        if (!hiding)
            diagnostics->list.items[kept++] = *diagnostic;
    }
    diagnostics->list.count = kept;
}

#include "base/diagnostics.h"

#include "base/path.h"

void diagnose(Diagnostics *diagnostics, KilnSeverity severity, KilnLocation location, const char *format, ...) {
    Arena *arena = diagnostics->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format_list(arena, format, arguments);
    va_end(arguments);
    if (location.file)
        location.file = text_copy(arena, location.file);
    if (location.source_line)
        location.source_line = text_copy(arena, location.source_line);
    ARRAY_PUSH(arena, diagnostics->list, (KilnDiagnostic){severity, location, message});
    diagnostics->error_count += severity >= KILN_SEVERITY_ERROR;
}

static void format_source_line(Buffer *text, const char *line, uint32_t column) {
    enum { SHOWN_BEFORE = 120, MOST_SHOWN = 200 };
    size_t length = strlen(line), caret = column ? MIN((size_t)column - 1, length) : 0;
    size_t start = length > MOST_SHOWN && caret > SHOWN_BEFORE ? caret - SHOWN_BEFORE : 0;
    buffer_format(text, "%.*s\n", MOST_SHOWN, line + start);
    if (!column)
        return;
    for (size_t i = start; i < caret; i++)
        if ((line[i] & 0xC0) != 0x80) // not the tail of a UTF-8 character
            buffer_append_char(text, line[i] == '\t' ? '\t' : ' ');
    buffer_append_text(text, "^\n");
}

void diagnostic_format(Buffer *text, const KilnDiagnostic *diagnostic, const char *folder) {
    static const char *const severities[] = {"note", "warning", "error", "error: not supported"};
    KilnLocation location = diagnostic->location;
    buffer_append_text(text, location.file ? path_join(text->arena, folder, location.file) : "kiln");
    if (location.line)
        buffer_format(text, ":%u", location.line);
    if (location.line && location.column)
        buffer_format(text, ":%u", location.column);
    buffer_format(text, ": %s: %s\n", severities[diagnostic->severity], diagnostic->message);
    if (location.source_line)
        format_source_line(text, location.source_line, location.column);
}

const char *diagnostics_text(Arena *arena, const Diagnostics *diagnostics, const char *folder) {
    Buffer text = {.arena = arena};
    FOR_EACH(KilnDiagnostic, diagnostic, diagnostics->list)
        diagnostic_format(&text, diagnostic, folder);
    return buffer_text(&text);
}

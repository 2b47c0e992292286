#include "base/diagnostics.h"

#include "base/path.h"
#include "base/programs.h"

#include <stdio.h>
#include <uv.h>

enum { STANDARD_ERROR = 2 };

// A terminal's escape sequences.
typedef struct Palette {
    const char *place, *severities[KILN_SEVERITY_UNSUPPORTED + 1], *caret, *plain;
} Palette;

static const Palette colours = {"\033[1m", {"\033[36m", "\033[35m", "\033[31m", "\033[31m"}, "\033[1;32m", "\033[0m"};
static const Palette no_colours = {"", {"", "", "", ""}, "", ""};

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

static void format_source_line(const Palette *palette, Buffer *text, const char *line, uint32_t column) {
    enum { SHOWN_BEFORE = 120, MOST_SHOWN = 200 };
    size_t length = strlen(line), caret = column ? MIN((size_t)column - 1, length) : 0;
    size_t start = length > MOST_SHOWN && caret > SHOWN_BEFORE ? caret - SHOWN_BEFORE : 0;
    buffer_format(text, "%.*s\n", MOST_SHOWN, line + start);
    if (!column)
        return;
    for (size_t i = start; i < caret; i++)
        if ((line[i] & 0xC0) != 0x80) // not the tail of a UTF-8 character
            buffer_append_char(text, line[i] == '\t' ? '\t' : ' ');
    buffer_format(text, "%s^%s\n", palette->caret, palette->plain);
}

static void format_with(const Palette *palette, Buffer *text, const KilnDiagnostic *diagnostic, const char *folder) {
    static const char *const severities[] = {"note", "warning", "error", "error: not supported"};
    KilnLocation location = diagnostic->location;
    buffer_format(text, "%s%s", palette->place, location.file ? path_join(text->arena, folder, location.file) : "kiln");
    if (location.line)
        buffer_format(text, ":%u", location.line);
    if (location.line && location.column)
        buffer_format(text, ":%u", location.column);
    buffer_format(text, ": %s%s:%s %s\n", palette->severities[diagnostic->severity], severities[diagnostic->severity],
                  palette->plain, diagnostic->message);
    if (location.source_line)
        format_source_line(palette, text, location.source_line, location.column);
}

void diagnostic_format(Buffer *text, const KilnDiagnostic *diagnostic, const char *folder) {
    format_with(&no_colours, text, diagnostic, folder);
}

const char *diagnostics_text(Arena *arena, const Diagnostics *diagnostics, const char *folder) {
    Buffer text = {.arena = arena};
    FOR_EACH(KilnDiagnostic, diagnostic, diagnostics->list)
        diagnostic_format(&text, diagnostic, folder);
    return buffer_text(&text);
}

static bool display_has_colours(void) {
    Arena arena = {0};
    const char *forced = environment_value(&arena, "CLICOLOR_FORCE"), *terminal = environment_value(&arena, "TERM");
    bool is_able = uv_guess_handle(STANDARD_ERROR) == UV_TTY && !(terminal && text_equal(terminal, "dumb"));
    bool has_colours = !environment_value(&arena, "NO_COLOR") && (is_able || (forced && !text_equal(forced, "0")));
    arena_free(&arena);
    return has_colours;
}

void diagnostic_format_for_display(Buffer *text, const KilnDiagnostic *diagnostic, const char *folder) {
    format_with(display_has_colours() ? &colours : &no_colours, text, diagnostic, folder);
}

void diagnostics_print(const Diagnostics *diagnostics, const char *folder) {
    Buffer text = {.arena = diagnostics->arena};
    FOR_EACH(KilnDiagnostic, diagnostic, diagnostics->list)
        diagnostic_format_for_display(&text, diagnostic, folder);
    fputs(buffer_text(&text), stderr);
}

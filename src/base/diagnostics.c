#include "base/diagnostics.h"

#include "base/map.h"
#include "base/path.h"
#include "base/programs.h"
#include "base/source_range.h"

#include <stdio.h>

enum { STANDARD_ERROR = 2 };

// A terminal's escape sequences.
typedef struct Palette {
    const char *place, *severities[KILN_SEVERITY_UNSUPPORTED + 1], *caret, *plain;
} Palette;

static const Palette colours = {"\033[1m", {"\033[36m", "\033[35m", "\033[31m", "\033[31m"}, "\033[1;32m", "\033[0m"};
static const Palette no_colours = {"", {"", "", "", ""}, "", ""};

void diagnostics_drop_repeats(Diagnostics *diagnostics) {
    Arena scratch = {0};
    Map seen = {.arena = &scratch};
    uint32_t kept = 0;
    FOR_EACH(const KilnDiagnostic, diagnostic, diagnostics->list) {
        Buffer text = {.arena = &scratch};
        diagnostic_format(&text, diagnostic, ".");
        MapEntry *entry = map_entry(&seen, buffer_bytes(&text));
        if (entry->value && diagnostic->severity != KILN_SEVERITY_NOTE)
            diagnostics->error_count -= diagnostic->severity >= KILN_SEVERITY_ERROR;
        else
            diagnostics->list.items[kept++] = *diagnostic;
        entry->value = &seen;
    }
    diagnostics->list.count = kept;
    arena_free(&scratch);
}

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

static void format_source_line(const Palette *palette, Buffer *text, const KilnDiagnostic *diagnostic) {
    enum { SHOWN_BEFORE = 120, MOST_SHOWN = 200 };
    const char *line = diagnostic->location.source_line;
    uint32_t column = diagnostic->location.column;
    size_t length = strlen(line), caret = column ? MIN((size_t)column - 1, length) : 0;
    size_t start = length > MOST_SHOWN && caret > SHOWN_BEFORE ? caret - SHOWN_BEFORE : 0;
    buffer_format(text, "%.*s\n", MOST_SHOWN, line + start);
    if (!column)
        return;
    SourceRange range = diagnostic_range(diagnostic);
    size_t first = MAX(MIN((size_t)range.start - 1, caret), start);
    size_t end = MAX(MIN((size_t)range.end - 1, MIN(length, start + MOST_SHOWN)), caret + 1);
    for (size_t i = start; i < end; i++) {
        if (i == first)
            buffer_append_text(text, palette->caret);
        if (i == caret || (line[i] & 0xC0) != 0x80) // not the tail of a UTF-8 character
            buffer_append_char(text, i == caret ? '^' : line[i] == '\t' ? '\t' : i >= first ? '~' : ' ');
    }
    buffer_format(text, "%s\n", palette->plain);
}

bool diagnostics_format_from_name(const char *name, DiagnosticsFormat *format) {
    bool is_msvc = text_equal_ignoring_case(name, "msvc") || text_equal_ignoring_case(name, "msvc-fallback");
    *format = is_msvc ? DIAGNOSTICS_MSVC : text_equal_ignoring_case(name, "vi") ? DIAGNOSTICS_VI : DIAGNOSTICS_CLANG;
    return *format != DIAGNOSTICS_CLANG || text_equal_ignoring_case(name, "clang");
}

DiagnosticsFormat diagnostics_format_of_display(void) {
    Arena arena = {0};
    DiagnosticsFormat format = DIAGNOSTICS_CLANG;
    const char *name = environment_value(&arena, DIAGNOSTICS_FORMAT_VARIABLE);
    if (name)
        diagnostics_format_from_name(name, &format);
    arena_free(&arena);
    return format;
}

static void format_position(Buffer *text, KilnLocation location, DiagnosticsFormat format) {
    static const struct {
        const char *before_line, *before_column, *after;
    } marks[] = {
        [DIAGNOSTICS_CLANG] = {":", ":", ""}, [DIAGNOSTICS_MSVC] = {"(", ",", ")"}, [DIAGNOSTICS_VI] = {" +", ":", ""}};
    buffer_format(text, "%s%u", marks[format].before_line, location.line);
    if (location.column)
        buffer_format(text, "%s%u", marks[format].before_column, location.column);
    buffer_append_text(text, marks[format].after);
}

// MSBuild fails a build for any line that looks like an error, as `x = bad ? error : 0;` does. So MSVC's format has one
// line for each diagnostic, and no source.
static void format_with(const Palette *palette, DiagnosticsFormat format, Buffer *text,
                        const KilnDiagnostic *diagnostic, const char *folder) {
    static const char *const severities[] = {"note", "warning", "error", "error: not supported"};
    KilnLocation location = diagnostic->location;
    const char *message = diagnostic->message;
    if (format == DIAGNOSTICS_MSVC)
        message = strings_join(text->arena, text_split(text->arena, message, "\r\n"), " ");
    buffer_format(text, "%s%s", palette->place, location.file ? path_join(text->arena, folder, location.file) : "kiln");
    if (location.line)
        format_position(text, location, format);
    buffer_format(text, ": %s%s:%s %s\n", palette->severities[diagnostic->severity], severities[diagnostic->severity],
                  palette->plain, message);
    if (location.source_line && format != DIAGNOSTICS_MSVC)
        format_source_line(palette, text, diagnostic);
}

void diagnostic_format(Buffer *text, const KilnDiagnostic *diagnostic, const char *folder) {
    format_with(&no_colours, DIAGNOSTICS_CLANG, text, diagnostic, folder);
}

const char *diagnostics_text_as(Arena *arena, const Diagnostics *diagnostics, const char *folder,
                                DiagnosticsFormat format) {
    Buffer text = {.arena = arena};
    FOR_EACH(KilnDiagnostic, diagnostic, diagnostics->list)
        format_with(&no_colours, format, &text, diagnostic, folder);
    return buffer_text(&text);
}

const char *diagnostics_text(Arena *arena, const Diagnostics *diagnostics, const char *folder) {
    return diagnostics_text_as(arena, diagnostics, folder, DIAGNOSTICS_CLANG);
}

static bool display_has_colours(void) {
    Arena arena = {0};
    const char *forced = environment_value(&arena, "CLICOLOR_FORCE"), *terminal = environment_value(&arena, "TERM");
    bool is_able = platform_is_terminal(STANDARD_ERROR) && !(terminal && text_equal(terminal, "dumb"));
    bool has_colours = !environment_value(&arena, "NO_COLOR") && (is_able || (forced && !text_equal(forced, "0")));
    arena_free(&arena);
    return has_colours;
}

void diagnostic_format_for_display(Buffer *text, const KilnDiagnostic *diagnostic, const char *folder) {
    DiagnosticsFormat format = diagnostics_format_of_display();
    format_with(format == DIAGNOSTICS_CLANG && display_has_colours() ? &colours : &no_colours, format, text, diagnostic,
                folder);
}

void diagnostics_print(const Diagnostics *diagnostics, const char *folder) {
    Buffer text = {.arena = diagnostics->arena};
    FOR_EACH(KilnDiagnostic, diagnostic, diagnostics->list)
        diagnostic_format_for_display(&text, diagnostic, folder);
    fputs(buffer_text(&text), stderr);
}

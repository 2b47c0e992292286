// Compilers give their diagnostics as text, and glslang gives no columns. Here they get their structure back.
#include "base/strings.h"
#include "glsl/glsl.h"

static const struct {
    const char *marker;
    KilnSeverity severity;
} markers[] = {
    {": error: ", KILN_SEVERITY_ERROR},
    {": fatal error: ", KILN_SEVERITY_ERROR},
    {": internal error: ", KILN_SEVERITY_ERROR},
    {": warning: ", KILN_SEVERITY_WARNING},
    {": note: ", KILN_SEVERITY_NOTE},
};

static const char *source_line(Arena *arena, const Inputs *inputs, KilnLocation location) {
    FOR_EACH(InputFile *, file, inputs->files) {
        if (!text_equal((*file)->path, location.file))
            continue;
        const char *line = (*file)->text.data;
        for (uint32_t number = 1; line && number < location.line; number++)
            if ((line = strchr(line, '\n')))
                line++;
        return line ? text_from_bytes(arena, (Bytes){line, strcspn(line, "\r\n")}) : NULL;
    }
    return NULL;
}

void add_source_line(Arena *arena, const Inputs *inputs, KilnLocation *location) {
    if (location->file && location->line && !location->source_line)
        location->source_line = source_line(arena, inputs, *location);
}

// glslang starts a message with the token at fault, in quotes. Failing that, the line's first token is pointed at.
static uint32_t find_column(Arena *arena, const char *line, const char *message) {
    const char *end = message[0] == '\'' ? strstr(message + 1, "' :") : NULL;
    const char *token = end ? text_from_bytes(arena, (Bytes){message + 1, (size_t)(end - message - 1)}) : "";
    for (const char *at = *token ? strstr(line, token) : NULL; at; at = strstr(at + 1, token)) {
        bool inside_word = (at > line && is_word_character(at[-1])) || is_word_character(at[strlen(token)]);
        if (!is_word_character(*token) || !inside_word)
            return (uint32_t)(at - line) + 1;
    }
    return (uint32_t)strspn(line, " \t") + 1;
}

// "file", "file:line" or "file:line:column"
static KilnLocation parse_location(char *place) {
    KilnLocation location = {.file = place};
    uint32_t number;
    for (char *colon; !location.column && (colon = strrchr(place, ':')) && text_to_number(colon + 1, &number);) {
        *colon = 0;
        location.column = location.line;
        location.line = number;
    }
    return location;
}

// glslang's own message quotes a byte of the escape, which is not in the source. This one points at the real character.
static const char *blame_foreign_character(KilnLocation *location) {
    const char *at = location->source_line;
    while (at && *at && !(*at & 0x80)) {
        const char *comment_end = text_starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
        at = comment_end ? comment_end + 2 : at + 1;
    }
    if (at && *at)
        location->column = (uint32_t)(at - location->source_line) + 1;
    return "a character outside ASCII, such as a no-break space, may stand only in a comment [stray-character]";
}

// glslang's further messages on a line with a non-ASCII character are about its escape, whose letters it takes for
// names.
static bool follows_foreign_character(const Diagnostics *diagnostics, KilnLocation location) {
    const KilnDiagnostic *last = diagnostics->list.count ? &ARRAY_LAST(diagnostics->list) : NULL;
    return last && text_ends_with(last->message, "[stray-character]") && last->location.line == location.line &&
           text_equal(last->location.file, location.file);
}

// glslang spells an #error from its tokens, and has none for a character outside ASCII.
static const char *error_as_written(Arena *arena, const char *message, const char *line) {
    const char *directive = line && strstr(message, "<bad token>") ? strstr(line, "error") : NULL;
    if (!directive || !text_starts_with(message, "'#error' :"))
        return message;
    return text_format(arena, "'#error' : %s", text_trim(arena, bytes_of(directive + strlen("error"))));
}

static bool parse_message(const char *line, const Inputs *inputs, Diagnostics *diagnostics) {
    Arena *arena = diagnostics->arena;
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        const char *marker = strstr(line, markers[i].marker);
        if (!marker)
            continue;
        const char *message = text_trim(arena, bytes_of(marker + strlen(markers[i].marker)));
        KilnLocation location = parse_location(text_from_bytes(arena, (Bytes){line, (size_t)(marker - line)}));
        if (follows_foreign_character(diagnostics, location))
            return true;
        add_source_line(arena, inputs, &location);
        if (location.source_line && !location.column)
            location.column = find_column(arena, location.source_line, message);
        if (message[0] == '\'' && (message[1] & 0x80) && message[2] == '\'')
            message = blame_foreign_character(&location);
        diagnose(diagnostics, markers[i].severity, location, "%s",
                 error_as_written(arena, message, location.source_line));
        return true;
    }
    return false;
}

static bool is_caret_line(const char *line) {
    return strchr(line, '^') && !line[strspn(line, " \t~^")];
}

static bool is_chatter(const char *line) {
    return !line[strspn(line, " \t")] || text_starts_with(line, "In file included from ") ||
           text_ends_with(line, " generated.") || strstr(line, " save succeeded; see ");
}

void parse_compiler_messages(const char *messages, const char *source, const Inputs *inputs, Diagnostics *diagnostics) {
    Arena *arena = diagnostics->arena;
    uint32_t first = diagnostics->list.count;
    Strings lines = text_lines(arena, messages);
    Map seen = {.arena = arena};      // glslang repeats itself for each time that a header is included
    Buffer joined = {.arena = arena}; // the last message that has further lines
    for (uint32_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        KilnDiagnostic *last = diagnostics->list.count > first ? &ARRAY_LAST(diagnostics->list) : NULL;
        if (last && i + 1 < lines.count && is_caret_line(lines.items[i + 1])) {
            last->location.source_line = last->location.source_line ? last->location.source_line : line;
            i++;
        } else if (is_chatter(line) || map_get(&seen, bytes_of(line))) {
            continue;
        } else if (parse_message(line, inputs, diagnostics)) {
            map_entry(&seen, bytes_of(line))->value = &seen;
        } else if (last) {
            if (last->message != joined.data) {
                joined = (Buffer){.arena = arena};
                buffer_append_text(&joined, last->message);
            }
            buffer_format(&joined, "\n%s", line);
            last->message = joined.data;
        } else {
            diagnose(diagnostics, KILN_SEVERITY_WARNING, (KilnLocation){.file = source}, "%s", line);
        }
    }
}

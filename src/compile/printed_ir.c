#include "compile/printed_ir.h"

#include "base/map.h"
#include "base/shipped_path.h"
#include "base/strings.h"

#include <stdlib.h>

// Named metadata such as "!dx.source.args = !{!7, !8}" lists the nodes that hold a source or a command line.
static Map source_nodes(Arena *arena, Strings lines) {
    Map nodes = {.arena = arena};
    FOR_EACH(const char *, line, lines) {
        if (!text_starts_with(*line, "!dx.source.") && !text_starts_with(*line, "!llvm.commandline "))
            continue;
        Strings words = text_split(arena, *line, " ={},");
        FOR_EACH(const char *, word, words)
            map_entry(&nodes, bytes_of(*word))->value = word;
    }
    return nodes;
}

// `before` is the line up to a string's opening quote.
static bool is_private_field(const char *before) {
    static const char *const fields[] = {"source: \"",  "directory: \"",    "flags: \"",
                                         "sysroot: \"", "configMacros: \"", "producer: \""};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (text_ends_with(before, fields[i]))
            return true;
    return text_ends_with(before, "value: \"") && strstr(before, "!DIMacro(");
}

// Clang puts paths within its version and within the names of types, as in "(lambda at /src/a.cpp:3:1)".
static void put_without_folders(Buffer *kept, const char *text) {
    while (*text) {
        size_t length = text_starts_with(text, " at ") ? strlen(" at ") : 1;
        bool may_have_path = length > 1 || *text == '(';
        buffer_append(kept, text, length);
        text += length;
        if (may_have_path)
            text = shipped_path((Bytes){text, strcspn(text, ")")}).data;
    }
}

// LLVM prints a backslash twice, and a quote or a byte that is not printable ASCII as \22. Neither parts a path.
static Bytes unescaped(Arena *arena, Bytes text) {
    Buffer plain = {.arena = arena};
    for (const char *at = text.data, *end = at + text.size; at < end; at++) {
        bool is_number = *at == '\\' && end - at > 2 && at[1] != '\\';
        buffer_append_char(&plain, (char)(is_number ? strtol((char[]){at[1], at[2], 0}, NULL, 16) : *at));
        at += is_number ? 2 : *at == '\\';
    }
    return buffer_bytes(&plain);
}

static void put_escaped(Buffer *kept, Bytes text) {
    for (const char *at = text.data; at < text.data + text.size; at++) {
        uint8_t byte = (uint8_t)*at;
        bool is_plain = byte >= ' ' && byte <= '~' && byte != '"';
        buffer_format(kept, byte == '\\' ? "\\%c" : is_plain ? "%c" : "\\%02X", byte);
    }
}

// An array's type has its size, so it is filled up with zeros.
static void put_string(Buffer *kept, Bytes printed, bool is_array) {
    Bytes text = unescaped(kept->arena, printed);
    Buffer shipped = {.arena = kept->arena};
    for (const char *piece = text.data; piece <= text.data + text.size; piece += strlen(piece) + 1) {
        if (piece != text.data)
            buffer_append_char(&shipped, 0);
        put_without_folders(&shipped, shipped_path(bytes_of(piece)).data);
    }
    while (is_array && shipped.size < text.size)
        buffer_append_char(&shipped, 0);
    put_escaped(kept, buffer_bytes(&shipped));
}

static const char *without_source(Arena *arena, const char *line, bool is_source_node) {
    Buffer kept = {.arena = arena};
    for (const char *open, *close; (open = strchr(line, '"')) && (close = strchr(open + 1, '"')); line = close + 1) {
        buffer_append(&kept, line, (size_t)(open + 1 - line));
        if (!is_source_node && !is_private_field(kept.data))
            put_string(&kept, (Bytes){open + 1, (size_t)(close - open - 1)}, text_ends_with(kept.data, " c\""));
        buffer_append_char(&kept, '"');
    }
    buffer_append_text(&kept, line);
    return kept.data;
}

// No code reads the section llvm.metadata, where Clang puts the file of each annotation.
static bool may_tell(const char *line) {
    return *line == '!' || text_starts_with(line, "source_filename = ") ||
           (*line == '@' && strstr(line, ", section \"llvm.metadata\""));
}

Bytes ir_without_source(Arena *arena, Bytes ir) {
    Strings lines = text_lines(arena, text_from_bytes(arena, ir));
    Map nodes = source_nodes(arena, lines);
    Buffer kept = {.arena = arena};
    FOR_EACH(const char *, line, lines) {
        bool is_source_node = map_get(&nodes, (Bytes){*line, strcspn(*line, " ")}) != NULL;
        buffer_append_text(&kept, may_tell(*line) ? without_source(arena, *line, is_source_node) : *line);
        buffer_append_char(&kept, '\n');
    }
    return buffer_bytes(&kept);
}

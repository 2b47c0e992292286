// Carries text that is not ASCII through glslang.
//
// Older versions, such as 12, damage each string that they write into a module if it has a byte above 127. So glslang
// gets each such byte as a control character and a letter, which it takes wherever it would take the byte: in
// comments, strings and files' names. What it gives back is translated again.
#pragma once

#include "base/text.h"

typedef struct Escaper {
    Arena *arena;
    bool has_escaped;
} Escaper;

static inline Escaper escaper_create(Arena *arena) {
    return (Escaper){.arena = arena};
}

// `text` is followed by a NUL, as the result is.
Bytes escape_source(Escaper *escaper, Bytes text);
// glslang names files in #line directives of its own, so this also hides what would end a string there.
const char *escape_path(Escaper *escaper, const char *path);

// For messages, preprocessed text and the names in #include.
Bytes unescape_text(const Escaper *escaper, Bytes text);
Bytes unescape_module(const Escaper *escaper, Bytes module);

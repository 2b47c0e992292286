// Turns one job's Locations back into files and lines.
#pragma once

#include "base/diagnostics.h"
#include "preprocess/token.h"

typedef struct SourceMap SourceMap;

// Where the user wrote it: for a token out of a macro's body, the outermost use of the macro. Honours #line.
// Leaves `source_line` NULL and allocates nothing, so it is cheap enough for line tables. Equal files give equal
// `file` pointers.
KilnLocation source_map_resolve(SourceMap *map, Location location);

// Where a token's characters are: for one out of a macro's body, in the #define. #line has no say.
typedef struct Spelling {
    const char *file; // as in source_map_resolve; NULL for Location 0
    Bytes text;       // all of the file's
    uint32_t offset;
} Spelling;

Spelling source_map_spelling(const SourceMap *map, Location location);

// The text from the start of that line on, or NULL.
const char *source_map_line_start(SourceMap *map, Location location);

// Whether the token there comes from the body of a macro.
bool source_map_is_in_macro_body(const SourceMap *map, Location location);
// Whether it comes from the body or an argument of a macro. It takes time in proportion to the expansions.
bool source_map_is_in_macro(const SourceMap *map, Location location);

// Reports at `location` with its source line, followed by notes for the macros and includes that led there.
void source_map_diagnose(SourceMap *map, Diagnostics *diagnostics, KilnSeverity severity, Location location,
                         const char *message);

// From now on, the Location that is returned plus N stands for that of `tokens[N]`, for N below 2^24. Such Locations
// are the same in all jobs that start with the same tokens.
Location source_map_number_tokens(SourceMap *map, const Token *tokens);

// The text, as UTF-8, of a file that source_map_resolve named; empty for a name that only #line gave.
Bytes source_map_text(const SourceMap *map, const char *file);

// The Symbol that a token of this spelling has.
Symbol *source_map_intern(SourceMap *map, Bytes spelling);

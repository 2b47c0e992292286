// The diagnostics of one job or one manifest. Errors stick: a stage reports and goes on, and its caller checks.
#pragma once

#include "base/array.h"
#include "base/text.h"

#include <kiln/diagnostic.h>

// `{.arena = arena}` is an empty list.
typedef struct Diagnostics {
    Arena *arena;
    ARRAY(KilnDiagnostic) list;
    uint32_t error_count; // unsupported input counts too
} Diagnostics;

// Copies the location's strings.
PRINTF_LIKE(4)
void diagnose(Diagnostics *diagnostics, KilnSeverity severity, KilnLocation location, const char *format, ...);

// As a compiler prints it: the place, the message, the source line and a caret. A relative path gets `folder` in front.
void diagnostic_format(Buffer *text, const KilnDiagnostic *diagnostic, const char *folder);
const char *diagnostics_text(Arena *arena, const Diagnostics *diagnostics, const char *folder);

// The same for the standard error: in colour if that is a terminal, unless NO_COLOR is set or TERM is "dumb".
// CLICOLOR_FORCE asks for colour in a pipe too, as under Ninja.
void diagnostic_format_for_display(Buffer *text, const KilnDiagnostic *diagnostic, const char *folder);
void diagnostics_print(const Diagnostics *diagnostics, const char *folder);

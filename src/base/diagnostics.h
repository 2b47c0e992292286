// The diagnostics of one job or one manifest. Errors stick: a stage reports and goes on, and its caller checks.
#pragma once

#include "base/array.h"
#include "base/text.h"

#include <kiln/diagnostic.h>

// `{.arena = arena}` is an empty list.
#define NEWER_LIBRARIES_ADVICE "use a package of Kiln, or build one with './build.sh package'"

typedef struct Diagnostics {
    Arena *arena;
    ARRAY(KilnDiagnostic) list;
    uint32_t error_count; // unsupported input counts too
} Diagnostics;

// How a place is written: "sky.hlsl:3:7", "sky.hlsl(3,7)" or "sky.hlsl +3:7".
typedef enum DiagnosticsFormat { DIAGNOSTICS_CLANG, DIAGNOSTICS_MSVC, DIAGNOSTICS_VI } DiagnosticsFormat;

#define DIAGNOSTICS_FORMAT_VARIABLE "KILN_DIAGNOSTICS_FORMAT"

// "clang", "msvc", "vi", or DXC's "msvc-fallback". Returns false for another name.
bool diagnostics_format_from_name(const char *name, DiagnosticsFormat *format);
// The one that the variable above names. A command line's choice is put there, so that it holds for all that is
// printed.
DiagnosticsFormat diagnostics_format_of_display(void);

// Copies the location's strings.
PRINTF_LIKE(4)
void diagnose(Diagnostics *diagnostics, KilnSeverity severity, KilnLocation location, const char *format, ...);

// Keeps the first of the errors or warnings that have the same place and message.
void diagnostics_drop_repeats(Diagnostics *diagnostics);

// As a compiler prints it: the place, the message, the source line and a caret. A relative path gets `folder` in front.
void diagnostic_format(Buffer *text, const KilnDiagnostic *diagnostic, const char *folder);
const char *diagnostics_text(Arena *arena, const Diagnostics *diagnostics, const char *folder);
const char *diagnostics_text_as(Arena *arena, const Diagnostics *diagnostics, const char *folder,
                                DiagnosticsFormat format);

// The same for the standard error: in its format, and in colour if that is a terminal, unless NO_COLOR is set or TERM
// is "dumb". CLICOLOR_FORCE asks for colour in a pipe too, as under Ninja.
void diagnostic_format_for_display(Buffer *text, const KilnDiagnostic *diagnostic, const char *folder);
void diagnostics_print(const Diagnostics *diagnostics, const char *folder);

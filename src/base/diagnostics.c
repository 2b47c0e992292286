#include "base/diagnostics.h"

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

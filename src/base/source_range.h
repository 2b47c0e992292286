#pragma once

#include <kiln/diagnostic.h>

// Columns of one line, in bytes from 1. `end` is just past the range.
typedef struct SourceRange {
    uint32_t start, end;
} SourceRange;

// The name, operand or operation at the diagnostic's column. It is empty if the line is not known.
SourceRange diagnostic_range(const KilnDiagnostic *diagnostic);

// What Kiln has to say about its input.
#ifndef KILN_DIAGNOSTIC_H
#define KILN_DIAGNOSTIC_H

#include <stdint.h>

typedef enum KilnSeverity {
    KILN_SEVERITY_NOTE, // belongs to the diagnostic before it: an include, a macro, another declaration
    KILN_SEVERITY_WARNING,
    KILN_SEVERITY_ERROR,      // the input is wrong
    KILN_SEVERITY_UNSUPPORTED // the input may be right, but Kiln cannot compile it
} KilnSeverity;

typedef struct KilnLocation {
    const char *file;        // NULL if no file is concerned
    uint32_t line;           // from 1; 0 if the whole file is meant
    uint32_t column;         // in bytes, from 1; 0 if the whole line is meant
    const char *source_line; // without its line ending; may be NULL
} KilnLocation;

typedef struct KilnDiagnostic {
    KilnSeverity severity;
    KilnLocation location;
    const char *message;
} KilnDiagnostic;

#endif

// The choices that most jobs make. Zero is the default of each.
#ifndef KILN_OPTIONS_H
#define KILN_OPTIONS_H

typedef enum KilnLanguage {
    KILN_LANGUAGE_UNKNOWN, // taken from the file's name
    KILN_LANGUAGE_HLSL,
    KILN_LANGUAGE_GLSL,
    KILN_LANGUAGE_SPIRV,
    KILN_LANGUAGE_SPIRV_TEXT,
    KILN_LANGUAGE_LLVM
} KilnLanguage;

typedef enum KilnOptimize {
    KILN_OPTIMIZE_DEFAULT, // HLSL goes through Kiln's own passes; other languages are left as they are
    KILN_OPTIMIZE_NONE,    // only what makes the module legal
    KILN_OPTIMIZE_SPEED,   // the default, then spirv-opt -O
    KILN_OPTIMIZE_SIZE     // the default, then spirv-opt -Os
} KilnOptimize;

// What the module keeps. Reflection has names whatever this says.
typedef enum KilnDebugInfo {
    KILN_DEBUG_NAMES,
    KILN_DEBUG_NONE,
    KILN_DEBUG_LINES, // names, file names and line numbers
    KILN_DEBUG_SOURCE // all that, and the text of the sources
} KilnDebugInfo;

#endif

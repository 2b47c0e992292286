// glslangValidator's flags. Several have other meanings for DXC and glslc, so they are not in the table of compile
// options.
#pragma once

#include "compile/arguments.h"

typedef struct GlslangRequest {
    Settings settings;  // compile options
    const char *target; // NULL if no flag asks for SPIR-V
    const char *output, *variable, *depfile, *stage, *entry, *source_entry;
    bool is_hlsl, preprocess, as_numbers, disassemble, reads_standard_input, is_unoptimized;
    bool prints_version, prints_bare_version;
} GlslangRequest;

extern const Option glslang_options[];

// Brings the words into the form that the table expects.
Strings screen_glslang_words(Arena *arena, Strings words);

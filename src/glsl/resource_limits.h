// What GLSL's gl_Max constants are, and what glslang holds a shader to.
#pragma once

#include "base/array.h"

#include <shaderc/shaderc.h>

typedef struct GlslLimit {
    shaderc_limit limit;
    int value;
} GlslLimit;

typedef ARRAY(GlslLimit) GlslLimits;

// Adds the limits of a text like "MaxDrawBuffers 4 MinProgramTexelOffset -16". Returns NULL, or what was expected.
const char *glsl_read_limits(Arena *arena, const char *text, GlslLimits *limits);

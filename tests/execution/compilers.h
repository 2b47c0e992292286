// The ways of compiling a test's stages.
#pragma once

#include "execution.h"

#include <kiln/kiln.h>

typedef enum Variant { PASSES_ON, PASSES_OFF, REFERENCE } Variant;

typedef struct Compilers {
    KilnCompiler *kiln;
    const char *reference; // DXC, which must pass too; may be NULL
} Compilers;

// All the stages of a test, compiled in one way.
typedef struct Build {
    Arena *arena;
    const Compilers *compilers;
    const TestFile *test;
    Variant variant;
    const char *model; // may be NULL
    Binaries binaries; // of the stages that compile
    ARRAY(KilnResult *) results;
    const char *problem; // of the reference compiler, which gives no results
} Build;

Build build_stages(Arena *arena, const Compilers *compilers, const TestFile *test, Variant variant, const char *model);
// Adds a vertex stage for Vulkan that covers the target.
void build_covering_triangle(Build *build);
void build_end(Build *build);
// The flags are passed on, so DXC must know them as they are.
bool reference_takes_flags(const TestFile *test);

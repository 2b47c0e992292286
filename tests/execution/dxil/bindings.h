// What a Direct3D 12 program must know to run a test's containers. The kinds of a heap's descriptors show only in the
// code, so this is asked of a machine that has run it.
#pragma once

struct Machine;

typedef struct Bindings {
    const char *lines;             // of builds.txt, as tests/direct3d12/saved_builds.h describes them
    const char *covering_triangle; // the HLSL of a vertex stage, if a pixel shader has none
} Bindings;

Bindings describe_bindings(struct Machine *machine);

// Keeps the DXIL that is run in a folder, from which run_direct3d12 runs it with no compiler at hand.
// tests/direct3d12/saved_builds.h describes the folder.
#pragma once

#include "compilers.h"
#include "dxil/bindings.h"

typedef struct Saver {
    const char *folder;
    Buffer index;
    uint32_t file_count;
} Saver;

Saver *saver_create(Arena *arena, const char *folder);
// Returns NULL, or a message.
const char *save_build(Saver *saver, const Build *build, Bindings bindings);

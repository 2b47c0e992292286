// Where two compilers' results for one job differ in what an engine binds and links by.
#pragma once

#include "base/strings.h"

typedef struct CompiledJob {
    const char *compiler; // as messages call it
    Bytes output, reflection;
} CompiledJob;

// A sentence for each difference.
Strings find_differences(Arena *arena, CompiledJob first, CompiledJob second, bool is_library);

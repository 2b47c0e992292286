// The cores that the build above Kiln is not using. GNU Make and Ninja 1.13 may lend them through a jobserver. Without
// one, a core is spare while fewer threads want to run than there are cores.
#pragma once

#include "base/files.h"

enum { MOST_SPARE_CORES = 256 };

typedef struct SpareCores {
    uv_file pipe;        // the jobserver's, or -1
    bool is_unreachable; // there is a jobserver, but this process was not let in
    uint32_t count;
    char tokens[MOST_SPARE_CORES];
    uint64_t taken_at;
} SpareCores;

// Call it before any file is opened, since Make names its pipe by numbers that it may have closed.
void spare_cores_open(SpareCores *cores);
// Does not wait. The caller's first core is its own, and needs no taking.
bool spare_cores_take(SpareCores *cores);
void spare_cores_give_back(SpareCores *cores);
// Gives all back.
void spare_cores_close(SpareCores *cores);

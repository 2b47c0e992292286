// The cores that the build above Kiln is not using. GNU Make and Ninja 1.13 may lend them through a jobserver. Without
// one that lets Kiln in, a core is spare while fewer threads want to run than there are cores.
#pragma once

#include "base/files.h"

enum { MOST_SPARE_CORES = 256 };

typedef struct SpareCores {
    uv_file pipe; // the jobserver's, or -1
    uint32_t count;
    char tokens[MOST_SPARE_CORES];
    uint64_t taken_at;
} SpareCores;

// Call it before any file is opened, since Make names its pipe by numbers that it may have closed.
void spare_cores_open(SpareCores *cores);
// Does not wait. The caller's first core is its own, and needs no taking.
bool spare_cores_take(SpareCores *cores);
// Whether the build above has since started more than there is room for, so that one should be given back.
bool spare_cores_are_wanted(const SpareCores *cores);
void spare_cores_give_back(SpareCores *cores);
// Gives all back.
void spare_cores_close(SpareCores *cores);

// The -j of the nearest Ninja or Make above this process that was given one, or UINT32_MAX.
uint32_t jobs_allowed_above(void);

// The values that constants have when nothing is specialized.
#pragma once

#include "ir/module.h"

// Set the first two and zero the rest.
typedef struct Defaults {
    Arena *arena;
    const Module *module;
    const struct DefaultValue **values; // by id, once a computed constant has been asked for
    Module *scratch;                    // where the passes fold each operation
} Defaults;

// The bits of a scalar constant; 0 if SPIR-V leaves them undefined.
uint64_t default_value(Defaults *defaults, Id constant);

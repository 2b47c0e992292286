// The values that constants have when nothing is specialized.
#pragma once

#include "ir/module.h"

typedef struct Defaults {
    Arena *arena;
    const Module *module;
    const struct DefaultValue **values; // by id, once a computed constant has been asked for
    Module *scratch;                    // where the passes fold each operation
} Defaults;

static inline Defaults defaults_create(Arena *arena, const Module *module) {
    return (Defaults){.arena = arena, .module = module};
}

// The bits of a scalar constant; 0 if SPIR-V leaves them undefined.
uint64_t default_value(Defaults *defaults, Id constant);

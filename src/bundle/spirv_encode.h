// Rewrites SPIR-V as bytes that compress well, and that stay the same from one permutation to the next.
#pragma once

#include "base/map.h"

// Numbers for the types, constants and variables of related modules: equal ones get equal slots in all of them.
typedef struct SharedNumbers {
    Map numbers;
} SharedNumbers;

static inline SharedNumbers slots_create(Arena *arena) {
    return (SharedNumbers){.numbers.arena = arena};
}

// `data` is NULL if the bytes are not a sequence of SPIR-V instructions.
Bytes spirv_encode(Arena *arena, SharedNumbers *slots, Bytes module);

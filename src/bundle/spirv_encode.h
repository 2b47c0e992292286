// Rewrites SPIR-V as bytes that compress well, and that stay the same from one permutation to the next.
#pragma once

#include "base/map.h"

// Numbers for the types, constants and variables of related modules: equal ones get equal slots in all of them.
// Set `numbers.arena` and zero the rest.
typedef struct Slots {
    Map numbers;
} Slots;

// `data` is NULL if the bytes are not a sequence of SPIR-V instructions.
Bytes spirv_encode(Arena *arena, Slots *slots, Bytes module);

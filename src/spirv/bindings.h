// Hands out the descriptor bindings that a shader did not choose itself.
#pragma once

#include "base/array.h"

typedef struct BindingRange {
    uint32_t set;
    uint64_t first, end;
} BindingRange;

typedef struct BindingAllocator {
    Arena *arena;
    ARRAY(BindingRange) taken; // in order; no two touch
} BindingAllocator;

static inline BindingAllocator binding_allocator_create(Arena *arena) {
    return (BindingAllocator){.arena = arena};
}

void bindings_reserve(BindingAllocator *allocator, uint32_t set, uint32_t first, uint32_t count);
// Reserves the lowest `count` free bindings in a row, from `lowest` on, and returns the first.
uint32_t bindings_allocate(BindingAllocator *allocator, uint32_t set, uint32_t lowest, uint32_t count);

#include "spirv/bindings.h"

// The first range that is not wholly before `binding`.
static uint32_t first_range_reaching(const BindingAllocator *allocator, uint32_t set, uint64_t binding) {
    uint32_t low = 0, high = allocator->taken.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const BindingRange *range = &allocator->taken.items[middle];
        if (range->set < set || (range->set == set && range->end < binding))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void bindings_reserve(BindingAllocator *allocator, uint32_t set, uint32_t first, uint32_t count) {
    BindingRange merged = {set, first, (uint64_t)first + count};
    ARRAY_RESERVE(allocator->arena, allocator->taken, allocator->taken.count + 1);
    BindingRange *ranges = allocator->taken.items;
    uint32_t start = first_range_reaching(allocator, set, first), end = start;
    for (; end < allocator->taken.count && ranges[end].set == set && ranges[end].first <= merged.end; end++) {
        merged.first = MIN(merged.first, ranges[end].first);
        merged.end = MAX(merged.end, ranges[end].end);
    }
    memmove(ranges + start + 1, ranges + end, (allocator->taken.count - end) * sizeof *ranges);
    ranges[start] = merged;
    allocator->taken.count += start + 1 - end;
}

uint32_t bindings_allocate(BindingAllocator *allocator, uint32_t set, uint32_t lowest, uint32_t count) {
    uint64_t first = lowest;
    for (uint32_t i = first_range_reaching(allocator, set, lowest); i < allocator->taken.count; i++) {
        const BindingRange *range = &allocator->taken.items[i];
        if (range->set != set || first + count <= range->first)
            break;
        first = range->end;
    }
    bindings_reserve(allocator, set, (uint32_t)first, count);
    return (uint32_t)first;
}

// Arrays that grow in an arena. A zeroed one is empty. Growing may move the items.
#pragma once

#include "base/arena.h"

#include <stdint.h>

// NOLINTBEGIN(bugprone-macro-parentheses): a type or a declared name cannot be parenthesised.
#define ARRAY(Type)                                                                                                    \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

// `item` points at each item in turn. The array must not grow meanwhile.
#define FOR_EACH(Type, item, array)                                                                                    \
    for (Type *item = (array).items; item && item != (array).items + (array).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

static inline void *array_with_room(Arena *arena, void *items, uint32_t *capacity, uint32_t wanted, size_t item_size) {
    if (wanted <= *capacity)
        return items;
    uint32_t larger = MAX(MAX(wanted, 4u), *capacity * 2);
    items = arena_grow(arena, items, *capacity * item_size, larger * item_size);
    *capacity = larger;
    return items;
}

#define ARRAY_RESERVE(arena, array, wanted)                                                                            \
    ((array).items = array_with_room(arena, (array).items, &(array).capacity, wanted, sizeof *(array).items))

// The value must not itself push to the same array.
#define ARRAY_PUSH(arena, array, ...)                                                                                  \
    (ARRAY_RESERVE(arena, array, (array).count + 1), (array).items[(array).count] = (__VA_ARGS__),                     \
     (void)(array).count++)

#define ARRAY_LAST(array) ((array).items[(array).count - 1])

typedef ARRAY(const char *) Strings;
typedef ARRAY(uint32_t) Words;

// For qsort.
static inline int compare_words(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

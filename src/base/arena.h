// Memory that is handed out piece by piece and given back all at once. A zeroed Arena is empty and ready.
// Allocation does not fail: when the system has no memory left, it calls platform_out_of_memory.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ROUND_UP(size, alignment) (((size) + (alignment)-1) / (alignment) * (alignment))
#if defined(__MINGW32__) && !defined(__clang__) // where "printf" means Microsoft's old one, which Kiln does not use
#define PRINTF_LIKE(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif

typedef struct ArenaChunk ArenaChunk;

typedef struct Arena {
    char *next;
    size_t left;
    ArenaChunk *chunks; // in use, newest first
    ArenaChunk *spare;  // kept by arena_reset, since fresh pages cost more than most jobs
    size_t size;        // of the chunks in use
    const struct ArenaLimit *limit;
} Arena;

enum { ARENA_ALIGNMENT = 8 };

// AddressSanitizer is told what is handed out, and a gap follows each piece, so that it sees overruns within a chunk.
#ifndef __has_feature
#define __has_feature(feature) 0 // NOLINT(bugprone-reserved-identifier)
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
enum { ARENA_GAP = 32 };
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
enum { ARENA_GAP = 0 };
#endif

static inline size_t arena_room_for(size_t size) {
    return (size + ARENA_GAP + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
}

void arena_add_chunk(Arena *arena, size_t size);

static inline void *arena_allocate_raw(Arena *arena, size_t size) {
    size_t room = arena_room_for(size);
    if (room >= arena->left)
        arena_add_chunk(arena, room);
    void *memory = arena->next;
    arena->next += room;
    arena->left -= room;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

// The memory is zeroed.
static inline void *arena_allocate(Arena *arena, size_t size) {
    return memset(arena_allocate_raw(arena, size), 0, size);
}

#define NEW(arena, Type) ((Type *)arena_allocate(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (size_t)(count)))

void *arena_copy(Arena *arena, const void *data, size_t size);
// Lengthens an allocation, in place if it is the newest. The added bytes are not zeroed.
void *arena_grow(Arena *arena, void *data, size_t old_size, size_t new_size);
// Does the work, but leaves it by a long jump, and returns false, if the arena would grow past `size` bytes. So the
// work must hold nothing but arenas' memory.
bool arena_work_within(Arena *arena, size_t size, void (*work)(void *), void *context);
// Ends every allocation, but keeps some of the memory for the next ones.
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

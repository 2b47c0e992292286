#include "base/arena.h"

#include "platform/out_of_memory.h"
#include "platform/system.h"

#include <setjmp.h>
#include <stdlib.h>

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    char bytes[];
};

struct ArenaLimit {
    size_t size;
    jmp_buf *way_out;
};

enum { SMALLEST_CHUNK = 16 << 10, HUGE_CHUNKS_FROM = 128 << 10, MOST_SPARE_BYTES = 32 << 20 };

static ArenaChunk *take_spare_chunk(Arena *arena, size_t size) {
    for (ArenaChunk **link = &arena->spare; *link; link = &(*link)->next) {
        ArenaChunk *chunk = *link;
        if (chunk->size >= size) {
            *link = chunk->next;
            return chunk;
        }
    }
    return NULL;
}

// An arena doubles while it is small. After that, page faults would cost more than most jobs, so it takes huge pages.
static ArenaChunk *create_chunk(const Arena *arena, size_t size) {
    size_t total = sizeof(ArenaChunk) + MAX(size, MAX(arena->size, (size_t)SMALLEST_CHUNK));
    bool is_huge = arena->size >= HUGE_CHUNKS_FROM;
    if (is_huge)
        total = (sizeof(ArenaChunk) + size + HUGE_PAGE_SIZE - 1) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE;
    ArenaChunk *chunk = is_huge ? platform_allocate_huge(total) : malloc(total);
    if (!chunk)
        platform_out_of_memory();
    chunk->size = total - sizeof *chunk;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
    return chunk;
}

void arena_add_chunk(Arena *arena, size_t size) {
    if (arena->limit && arena->size + size > arena->limit->size)
        longjmp(*arena->limit->way_out, 1);
    ArenaChunk *chunk = take_spare_chunk(arena, size);
    if (!chunk)
        chunk = create_chunk(arena, size);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->next = chunk->bytes;
    arena->left = chunk->size;
    arena->size += chunk->size;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_allocate_raw(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

void *arena_grow(Arena *arena, void *data, size_t old_size, size_t new_size) {
    size_t added = arena_room_for(new_size) - arena_room_for(old_size);
    if (data && (char *)data + arena_room_for(old_size) == arena->next && added < arena->left) {
        arena->next += added;
        arena->left -= added;
        ASAN_UNPOISON_MEMORY_REGION(data, new_size);
        return data;
    }
    void *larger = arena_allocate_raw(arena, new_size);
    return data ? memcpy(larger, data, old_size) : larger;
}

bool arena_work_within(Arena *arena, size_t size, void (*work)(void *), void *context) {
    jmp_buf way_out;
    if (setjmp(way_out)) {
        arena->limit = NULL;
        return false;
    }
    arena->limit = &(struct ArenaLimit){size, &way_out};
    work(context);
    arena->limit = NULL;
    return true;
}

static void free_chunks(ArenaChunk *chunk) {
    while (chunk) {
        ArenaChunk *next = chunk->next;
        free(chunk);
        chunk = next;
    }
}

void arena_reset(Arena *arena) {
    ArenaChunk *spare = arena->spare;
    while (arena->chunks) {
        ArenaChunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        chunk->next = spare;
        spare = chunk;
        ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
    }
    ArenaChunk **link = &spare;
    for (size_t kept = 0; *link && kept + (*link)->size <= MOST_SPARE_BYTES; link = &(*link)->next)
        kept += (*link)->size;
    free_chunks(*link);
    *link = NULL;
    *arena = (Arena){.spare = spare};
}

void arena_free(Arena *arena) {
    free_chunks(arena->chunks);
    free_chunks(arena->spare);
    *arena = (Arena){0};
}

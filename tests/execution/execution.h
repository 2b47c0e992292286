// What goes into one execution of a test's shaders, and what comes of it, on either target.
#pragma once

#include "base/map.h"
#include "test_file.h"

typedef struct Binary {
    KilnStage stage;
    const char *entry; // may be NULL
    Bytes code;
} Binary;

typedef ARRAY(Binary) Binaries; // in the pipeline's order

typedef struct Execution {
    const char *problem; // why the test fails
    const char *lack;    // why it cannot be run here
    Map contents;        // from the name of a buffer, image or target to the Bytes that it holds afterwards
} Execution;

static inline void execution_keep(Execution *execution, const char *name, Bytes content) {
    Arena *arena = execution->contents.arena;
    Bytes copy = {arena_copy(arena, content.data, content.size), content.size};
    map_entry(&execution->contents, bytes_of(name))->value = arena_copy(arena, &copy, sizeof copy);
}

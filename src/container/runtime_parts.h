// Reads the RDAT part of a library. Its format is described beside its writer, in dxil/library/runtime_data.c.
#pragma once

#include "base/array.h"
#include "base/text.h"

typedef enum RuntimePartType {
    RUNTIME_STRINGS = 1,
    RUNTIME_LISTS,
    RUNTIME_RESOURCES,
    RUNTIME_FUNCTIONS,
    RUNTIME_BLOBS,
    RUNTIME_SUBOBJECTS,
} RuntimePartType;

// What is missing or out of bounds is empty, or 0.
Bytes runtime_part(Bytes whole, RuntimePartType type);
uint32_t runtime_word(Bytes words, size_t index);
Bytes runtime_row(Bytes table, size_t index);

typedef struct SpelledSubobject {
    const char *name, *value;
} SpelledSubobject;

typedef ARRAY(SpelledSubobject) SpelledSubobjects;

SpelledSubobjects spell_subobjects(Arena *arena, Bytes whole);

// From a job's reflection file to the form that bundles store.
#pragma once

#include "base/text.h"

#include <kiln/reflection.h>
#include <kiln/stage.h>

typedef struct StoredReflection {
    Bytes bytes; // `data` is NULL if the text is not a reflection
    KilnStage stage;
} StoredReflection;

// Keeps each constant's default as it is spelled. As a number, Jansson would refuse one above 2^63.
Bytes with_defaults_quoted(Arena *arena, const char *json);
StoredReflection reflection_encode(Arena *arena, const char *json);
// The structs that a game would get.
const KilnReflection *reflection_decode(Arena *arena, Bytes stored);
const char *descriptor_name(uint32_t kind);

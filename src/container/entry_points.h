// What the writer and the reader of a shader's list "dx.entryPoints" share.
#pragma once

#include "base/text.h"

// An entry point's properties are pairs of one of these and a value.
typedef enum PropertyTag {
    PROPERTY_FLAGS,
    PROPERTY_GEOMETRY,
    PROPERTY_DOMAIN,
    PROPERTY_HULL,
    PROPERTY_THREADS,
    PROPERTY_PAYLOAD_SIZE = 6, // and then that of the attributes
    PROPERTY_KIND = 8,
    PROPERTY_MESH,
    PROPERTY_AMPLIFICATION,
    PROPERTY_WAVE_SIZE,
    PROPERTY_ROOT_SIGNATURE,
    PROPERTY_WAVE_SIZE_RANGE = 23,
    PROPERTY_SHARED_LIMIT,
} PropertyTag;

// In a library, a function is known by a name such as "\1?main@@YAXXZ".
static inline const char *undecorated_name(Arena *arena, const char *name) {
    return text_starts_with(name, "\1?") ? text_from_bytes(arena, (Bytes){name + 2, strcspn(name + 2, "@")}) : name;
}

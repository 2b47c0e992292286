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

// The value of PROPERTY_FLAGS.
#define FLAG_NO_OPTIMIZATION (1ull << 0)
#define FLAG_DOUBLES (1ull << 2)
#define FLAG_EARLY_DEPTH_STENCIL (1ull << 3)
#define FLAG_RAW_AND_STRUCTURED_BUFFERS (1ull << 4)
#define FLAG_LOW_PRECISION (1ull << 5)
#define FLAG_DOUBLE_EXTENSIONS (1ull << 6)
#define FLAG_MSAD (1ull << 7)
#define FLAG_ALL_RESOURCES_BOUND (1ull << 8)
#define FLAG_LAYER_OR_VIEWPORT_OUTPUT (1ull << 9)
#define FLAG_INNER_COVERAGE (1ull << 10)
#define FLAG_STENCIL_REFERENCE (1ull << 11)
#define FLAG_TILED_RESOURCES (1ull << 12)
#define FLAG_TYPED_UAV_LOADS (1ull << 13)
#define FLAG_64_UAVS (1ull << 15)
#define FLAG_UAVS_AT_EVERY_STAGE (1ull << 16)
#define FLAG_ORDERED_VIEWS (1ull << 18)
#define FLAG_WAVES (1ull << 19)
#define FLAG_INT64 (1ull << 20)
#define FLAG_VIEW_ID (1ull << 21)
#define FLAG_BARYCENTRICS (1ull << 22)
#define FLAG_NATIVE_LOW_PRECISION (1ull << 23)
#define FLAG_SHADING_RATE (1ull << 24)
#define FLAG_RAY_TRACING_1_1 (1ull << 25)
#define FLAG_SAMPLER_FEEDBACK (1ull << 26)
#define FLAG_TYPED_ATOMICS_64 (1ull << 27)
#define FLAG_SHARED_ATOMICS_64 (1ull << 28)
#define FLAG_MESH_DERIVATIVES (1ull << 29)
#define FLAG_RESOURCE_HEAP (1ull << 30)
#define FLAG_SAMPLER_HEAP (1ull << 31)
#define FLAG_HEAP_ATOMICS_64 (1ull << 32)
#define FLAG_RESOURCES_MAY_NOT_ALIAS (1ull << 33)
#define FLAG_ADVANCED_TEXTURE_OPERATIONS (1ull << 34)
#define FLAG_WRITABLE_MULTISAMPLED_TEXTURES (1ull << 35)
#define FLAG_COMPARISON_GRADIENT_OR_BIAS (1ull << 37)
#define FLAG_EXTENDED_COMMAND_INFO (1ull << 38)
#define FLAG_USES_DERIVATIVES (1ull << 39)
#define FLAG_REQUIRES_GROUP (1ull << 40)

// Those of a signature's element.
enum { TAG_STREAM, TAG_INDEXED_COLUMNS = 2, TAG_USED_COLUMNS };

// In a library, a function is known by a name such as "\1?main@@YAXXZ".
static inline const char *undecorated_name(Arena *arena, const char *name) {
    return text_starts_with(name, "\1?") ? text_from_bytes(arena, (Bytes){name + 2, strcspn(name + 2, "@")}) : name;
}

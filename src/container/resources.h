// The resources that a container's shader declares.
#pragma once

#include "container/container.h"
#include "container/metadata_reader.h"
#include "spirv/direct3d_resources.h"

// A range of registers.
typedef struct ShaderBinding {
    const char *name;            // NULL once reflection is stripped
    char register_class;         // 'b', 't', 's' or 'u'
    uint32_t space, first, last; // `last` is UINT32_MAX for an unbounded array; the others, if left to the linker
    uint32_t count;              // 0 for an unbounded array
    ResourceKind kind;
    bool has_counter;
} ShaderBinding;

typedef ARRAY(ShaderBinding) ShaderBindings;

// That of the reflection part if there is one, since the code's has no names. False if it is damaged or missing.
bool read_container_metadata(Arena *arena, Container container, Metadata *metadata);
ShaderBindings shader_bindings(Arena *arena, const Metadata *metadata);

// Whether the root signature is sound, and gives the container's shader all that it uses. Returns NULL, or a message.
const char *root_signature_check(Arena *arena, Bytes compiled, Container shader);

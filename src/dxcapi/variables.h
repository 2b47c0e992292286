// The reflection's constant buffers, with their variables and types. They have no count of references, and last as long
// as the arena. What is not there is an object whose methods fail.
#pragma once

#include "dxcapi/descriptions.h"

typedef struct VariableType VariableType;
typedef struct BufferVariable BufferVariable;

typedef struct ConstantBuffer {
    const struct ConstantBufferMethods *methods;
    BufferDescription description;
    BufferVariable *variables;
} ConstantBuffer;

extern const ConstantBuffer no_constant_buffer;

// For a cbuffer, a tbuffer or a structured buffer.
const ConstantBuffer *constant_buffer_create(Arena *arena, const ShaderReflection *shader,
                                             const ShaderResource *resource);
// The first in any of them that has this name.
const BufferVariable *find_buffer_variable(const ConstantBuffer *const *buffers, uint32_t count, const char *name);

// Copies a description for a client.
ComResult give_description(void *destination, const void *description, size_t size);

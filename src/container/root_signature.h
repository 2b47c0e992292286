// Root signatures, from HLSL's text to the bytes that Direct3D takes: those of the part RTS0, or of a subobject.
#pragma once

#include "container/container.h"

typedef enum RootSignatureVersion { ROOT_SIGNATURE_1_1, ROOT_SIGNATURE_1_0 } RootSignatureVersion;

typedef enum RootSignatureScope {
    ROOT_SIGNATURE_GLOBAL, // may not have the flag LOCAL_ROOT_SIGNATURE
    ROOT_SIGNATURE_LOCAL,  // gets it
    ROOT_SIGNATURE_EITHER,
} RootSignatureScope;

// Each function that can fail returns NULL, or a message.
const char *root_signature_compile(Arena *arena, const char *text, RootSignatureVersion version,
                                   RootSignatureScope scope, Bytes *compiled);
// Gives text that compiles to the same, one clause to a string. False if it is damaged.
bool root_signature_spell(Arena *arena, Bytes compiled, Strings *clauses);

// A range of registers that a shader uses.
typedef struct ShaderBinding {
    const char *name;            // may be NULL
    char register_class;         // 'b', 't', 's' or 'u'
    uint32_t space, first, last; // `last` is UINT32_MAX for an unbounded array
    bool needs_table;            // it is a texture or a typed buffer, or has a counter
} ShaderBinding;

typedef ARRAY(ShaderBinding) ShaderBindings;

// From the part PSV0. False if that is damaged or missing.
bool read_shader_bindings(Arena *arena, Container container, ShaderBindings *bindings);
// Whether the root signature is sound, and gives that stage all that it uses.
const char *root_signature_check(Arena *arena, Bytes compiled, KilnStage stage, ShaderBindings bindings);

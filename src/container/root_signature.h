// Root signatures, from HLSL's text to the bytes that Direct3D takes: those of the part RTS0, or of a subobject.
#pragma once

#include "base/array.h"
#include "base/text.h"

typedef enum RootSignatureVersion { ROOT_SIGNATURE_1_1, ROOT_SIGNATURE_1_0 } RootSignatureVersion;

typedef enum RootSignatureScope {
    ROOT_SIGNATURE_GLOBAL, // may not have the flag LOCAL_ROOT_SIGNATURE
    ROOT_SIGNATURE_LOCAL,  // is given that flag
    ROOT_SIGNATURE_EITHER,
} RootSignatureScope;

// Returns NULL, or a message.
const char *root_signature_compile(Arena *arena, const char *text, RootSignatureVersion version,
                                   RootSignatureScope scope, Bytes *compiled);
// Gives text that compiles to the same, one clause to a string. False if it is damaged.
bool root_signature_spell(Arena *arena, Bytes compiled, Strings *clauses);

// The text of a root signature, and where it stands. `text` is NULL if there is none.
typedef struct RootSignatureSource {
    const char *text;
    uint32_t location; // the preprocessor's
} RootSignatureSource;

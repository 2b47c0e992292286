// What a module on its way to a DXIL library says beyond SPIR-V.
//
// Entry points, exported functions and imported ones have the name that the linker knows in LinkageAttributes. An
// exported or imported function takes each parameter as a value, and returns a struct: its result, if it has one, and
// then the new value of each parameter that it may change. With nothing to return it is void.
#pragma once

#include "ir/direct3d/extensions.h"

enum {
    // On a struct's member, or on a function, whose member 0 is its result and whose member N is its Nth parameter.
    DIRECT3D_SHAPE = DIRECT3D_LIBRARY_FACTS, // the words of a Shape
    DIRECT3D_DIRECTION,                      // on a function's member: a Direction
    DIRECT3D_PAYLOAD_ACCESS,                 // on each member of a [raypayload] struct: DXIL's mask
    DIRECT3D_ROOT_SIGNATURE,                 // on an entry point's function: the words of its root signature
    DIRECT3D_LASTING,                        // on a Private variable that all functions share
    // On a global OpExtInst that stands for a subobject.
    DIRECT3D_SUBOBJECT,       // a SubobjectKind, and then its name as a string
    DIRECT3D_SUBOBJECT_FIELD, // for each member: a number, a string or a root signature
};

// The vector or matrix that a type holds, inside any arrays. SPIR-V's types do not tell a float1 from a float, nor a
// matrix of integers from an array.
typedef struct Shape {
    uint32_t rows;    // 0 for a vector
    uint32_t columns; // 0 for neither
    uint32_t by_columns;
} Shape;

// DXIL's numbers.
typedef enum Direction { DIRECTION_IN, DIRECTION_OUT, DIRECTION_IN_OUT } Direction;

// DXIL's numbers.
typedef enum SubobjectKind {
    SUBOBJECT_STATE_OBJECT_CONFIG = 0,
    SUBOBJECT_GLOBAL_ROOT_SIGNATURE = 1,
    SUBOBJECT_LOCAL_ROOT_SIGNATURE = 2,
    SUBOBJECT_ASSOCIATION = 8,
    SUBOBJECT_SHADER_CONFIG = 9,
    SUBOBJECT_PIPELINE_CONFIG = 10,
    SUBOBJECT_HIT_GROUP = 11,
    SUBOBJECT_PIPELINE_CONFIG_1 = 12,
} SubobjectKind;

// A letter for each field: n a number, s a string, l a string of names between semicolons, r a root signature.
static inline const char *subobject_fields(SubobjectKind kind) {
    switch (kind) {
    case SUBOBJECT_GLOBAL_ROOT_SIGNATURE:
    case SUBOBJECT_LOCAL_ROOT_SIGNATURE: return "r";
    case SUBOBJECT_ASSOCIATION: return "sl";
    case SUBOBJECT_HIT_GROUP: return "nsss";
    case SUBOBJECT_SHADER_CONFIG:
    case SUBOBJECT_PIPELINE_CONFIG_1: return "nn";
    default: return "n";
    }
}

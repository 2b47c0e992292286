// What the checker knows of a Direct3D library.
#pragma once

#include "hlsl/ast.h"
#include "ir/direct3d/library.h"

typedef struct Subobject {
    SubobjectKind kind;
    Symbol *name;
    Location location;
    Exprs fields; // uint constants and strings, as subobject_fields lists them
} Subobject;

// The name that DXC gives the linker for a function outside structs and templates, if it is called `name`.
const char *link_name(Arena *arena, const FunctionDecl *function, const char *name);

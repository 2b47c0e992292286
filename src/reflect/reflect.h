// What a program must know of a shader to use it: resources, block layouts and stage interfaces.
#pragma once

#include "spirv/module.h"

typedef struct Reflection Reflection;

// The module must be valid, and should still have its names. `entry` picks the entry point whose interface is
// described; NULL, or a name that is not there, picks the first. The result points into the module's arena too.
Reflection *reflect_module(Arena *arena, const Module *module, const char *entry);

// As config/reflection.schema.json describes it, with a final newline.
Bytes reflection_json(Arena *arena, const Reflection *reflection);

// What both programs need to compile a source.
#pragma once

#include "fuzz.h"

#include "compile/compile.h"

// No file is read: each short name that ends in ".h" is the Bytes at `context`.
ReadStatus read_again(void *context, Arena *arena, const char *path, Bytes *content);
bool compile_input(Arena *arena, const char *path, Bytes input, Bytes included, Settings settings);
// The first line is a comment with the stage's name and flags. A target that is not NULL overrules those.
bool compile_hlsl(Arena *arena, Bytes input, const char *target);

bool convert_module(Arena *arena, Bytes module, const char *target);

// A job's reflection, within the limit on memory: a few nested structs can have more members than any text could hold.
#pragma once

#include "compile/compilation.h"
#include "reflect/reflect.h"

// Of the entry point that the options name. NULL after errors.
Reflection *reflect_translation(Compilation *compilation, Translation translation);
// Sets the compilation's JSON, unless `reflection` is NULL.
void write_reflection(Compilation *compilation, const Reflection *reflection);

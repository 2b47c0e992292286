// The last step of a job whose target is MSL or ESSL.
#pragma once

#include "compile/compilation.h"

bool is_cross_compiled(const CompileOptions *options);

// From the finished module. The translation still has its names. Sets the reflection too, if it is wanted. `data` is
// NULL after errors.
Bytes cross_compile_module(Compilation *compilation, Bytes binary, Translation translation);

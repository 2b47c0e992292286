// The last step of a job whose target is MSL or ESSL.
#pragma once

#include "compile/compile.h"

bool is_cross_compiled(const CompileOptions *options);

// From the finished module. `named` is its form before stripping, and `module` the front end's or NULL. Sets the
// reflection too, if it is wanted. `data` is NULL after errors.
Bytes cross_compile_module(Compilation *compilation, Bytes binary, Bytes named, const Module *module);

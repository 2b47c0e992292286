// Jobs whose output is DXIL: a container, its bitcode or a listing.
#pragma once

#include "compile/compilation.h"

bool writes_dxil(const CompileOptions *options);
// Whether the output has the job's macros in it, even those that nothing uses.
bool records_command(const CompileOptions *options);
// The translation has a module from Kiln's own front end, or else a valid binary. `data` is NULL after errors.
Bytes compile_to_dxil(Compilation *compilation, Translation translation);

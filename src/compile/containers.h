// From the parts of DXIL to the signed container: the root signature, the hashes and what is stripped.
#pragma once

#include "compile/compilation.h"

// The macro that holds the root signature, or NULL.
const char *root_signature_macro(const CompileOptions *options);
// The whole of a job for the profiles rootsig_1_0 and rootsig_1_1, once it is preprocessed.
Bytes compile_root_signature_alone(Compilation *compilation);
// Sets `compilation->container`. `data` is NULL after errors, and if `parts` has none.
Bytes finish_container(Compilation *compilation, Bytes parts);
// Leaves out what the options say.
Container strip_container(Arena *arena, Container container, const ContainerOptions *options);

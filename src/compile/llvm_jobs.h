// The steps of a job that kiln-llvm does.
#pragma once

#include "compile/compilation.h"

bool is_llvm_text(const CompileOptions *options);

// Whether IR in text names the dxil triple.
bool is_written_for_dxil(Bytes source);

// From the source's text or bitcode. `data` is NULL after errors, here and below.
Bytes llvm_compile_source(Compilation *compilation, Bytes source, LlvmProduct product);

// OpenCL's tools write kernels that the validator finds fault with, and Khronos's translator takes them. So for a
// kernel that is only to be lifted, its complaints become warnings, and LLVM's verifier is the judge.
bool excuse_invalid_kernel(Compilation *compilation, Bytes binary);

// From a valid module. It changes the translation's Module.
Bytes lift_to_llvm(Compilation *compilation, Translation translation);

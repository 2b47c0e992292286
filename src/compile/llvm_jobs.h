// The steps of a job that kiln-llvm does.
#pragma once

#include "compile/compile.h"
#include "spirv/tools.h"

// Whether the output is LLVM IR or DXIL.
bool is_made_by_llvm(const CompileOptions *options);

bool is_llvm_text(const CompileOptions *options);

LlvmProduct dxil_product(const CompileOptions *options);
// Whether IR in text names the dxil triple.
bool is_written_for_dxil(Bytes source);

// From the source's text or bitcode. `data` is NULL after errors, here and below.
Bytes llvm_compile_source(Compilation *compilation, Bytes source, LlvmProduct product);

// OpenCL's tools write kernels that the validator finds fault with, and Khronos's translator takes them. So for a
// kernel that is only to be lifted, its complaints become warnings, and LLVM's verifier is the judge.
bool excuse_invalid_kernel(Compilation *compilation, Bytes binary);

// From a valid module. `module` is the front end's form of it, which this spoils, or NULL.
Bytes llvm_compile_module(Compilation *compilation, const SpirvTools *tools, Bytes binary, Module *module);

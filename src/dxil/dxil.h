// DXIL: LLVM 3.7's bitcode with calls to dx.op functions, in a container.
#pragma once

#include "base/diagnostics.h"
#include "base/shader_model.h"
#include "ir/module.h"

#include <kiln/stage.h>

typedef enum DxilProduct { DXIL_CONTAINER, DXIL_BITCODE, DXIL_LISTING } DxilProduct;

typedef struct DxilOptions {
    DxilProduct product;
    const char *path; // of the source
    const char *entry;
    KilnStage stage;
    ShaderModel shader_model; // by default the lowest that will do
    uint32_t validator_minor; // of the oldest validator 1.N that must take the container, or 0
    bool is_from_hlsl;        // the module is in Direct3D's terms
    bool native_16bit_types;
    bool beyond_dxc;        // what DXC reports as an error is given a meaning, where it can be
    bool warns_as_dxc;      // of what DXC finds in the final code, under its name for that: inline-asm
    bool multiplies_powers; // pow with a small whole exponent, as before HLSL 2017
    bool keeps_reflection;  // in the code, and not only in a part of its own
    bool keeps_lines;
    // What debug information that embeds the source needs, so that a debugger can compile the HLSL again:
    SourceFiles sources;
    Strings defines, arguments;
    bool hides_folders;                                            // of absolute paths, in the debug information
    bool is_unoptimized, all_resources_bound, resources_may_alias; // for the driver
} DxilOptions;

// A module that is not from HLSL must be valid, and is put through the passes. A container lacks its root signature and
// hashes. `data` is NULL after errors.
Bytes dxil_from_module(Module *module, const DxilOptions *options, Diagnostics *diagnostics);

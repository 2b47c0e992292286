// What Kiln asks of the kiln-llvm program, and how that travels. The program greets with its version, then answers
// each request with the product and diagnostics.
#pragma once

#include "base/messages.h"
#include "base/shader_model.h"
#include "spirv/module.h"

#include <kiln/stage.h>

typedef enum LlvmProduct { LLVM_SPIRV, LLVM_TEXT, LLVM_DXIL, LLVM_DXIL_BITCODE, LLVM_DXIL_TEXT } LlvmProduct;

typedef struct LlvmRequest {
    Bytes input; // LLVM IR as text or bitcode, or valid SPIR-V
    bool input_is_spirv;
    LlvmProduct product;
    const char *path; // for messages
    const char *entry;
    KilnStage stage;
    uint32_t spirv_version;   // as in a module's header
    ShaderModel shader_model; // by default the lowest that will do
    uint32_t validator_minor; // of the oldest validator 1.N that must take the container, or 0
    bool is_from_hlsl;        // the module is in Direct3D's terms
    bool native_16bit_types;
    bool beyond_dxc;        // what DXC reports as an error is given a meaning, where it can be
    bool multiplies_powers; // pow with a small whole exponent, as before HLSL 2017
    bool keeps_reflection;  // in the code, and not only in a part of its own
    bool keeps_lines;
    bool is_unoptimized, all_resources_bound, resources_may_alias; // for the driver
} LlvmRequest;

void put_llvm_request(Buffer *record, const LlvmRequest *request);
LlvmRequest take_llvm_request(RecordReader *reader);

// SPIR-V has no words for HlslFacts, so they travel as decorations of Kiln's own, which make the module invalid.
void facts_to_decorations(Module *module);
void facts_from_decorations(Module *module);

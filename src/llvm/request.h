// What Kiln asks of the kiln-llvm program, and how that travels. The program greets with its version, then answers
// each request with the product and diagnostics.
#pragma once

#include "base/messages.h"

#include "ir/module.h"

#include <kiln/stage.h>

typedef enum LlvmProduct { LLVM_SPIRV, LLVM_TEXT, LLVM_DXIL_BITCODE } LlvmProduct;

typedef struct LlvmRequest {
    Bytes input; // LLVM IR as text or bitcode, or valid SPIR-V
    bool input_is_spirv;
    LlvmProduct product;
    const char *path; // for messages
    const char *entry;
    KilnStage stage;
    uint32_t spirv_version; // as in a module's header
} LlvmRequest;

void put_llvm_request(Buffer *record, const LlvmRequest *request);
LlvmRequest take_llvm_request(RecordReader *reader);

// SPIR-V has no words for HlslFacts, so they travel as decorations of Kiln's own, which make the module invalid.
void facts_to_decorations(Module *module);
void facts_from_decorations(Module *module);

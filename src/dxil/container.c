// The parts of the container that come from the module. The core adds the rest, and signs it.
#include "container/container.h"
#include "dxil/bitcode/bitcode.h"
#include "dxil/library/library.h"
#include "dxil/resource/resource.h"
#include "dxil/stage/stage.h"

#include <llvm-c/DebugInfo.h>

static void add_program(const Shader *shader, Container *container, const char *name, Bytes bitcode) {
    Arena *arena = shader->ir->arena;
    if (bitcode.data)
        container_set(arena, container, name,
                      program_part(arena, (ProgramPart){shader->stage, stated_model(shader), bitcode}));
}

static Bytes write_container(Shader *shader) {
    Ir *ir = shader->ir;
    uint64_t features = feature_bits(shader->flags);
    Container container = {0};
    container_set(ir->arena, &container, "SFI0", BYTES_OF(features));
    if (shader->entry)
        add_stage_parts(shader, &container);
    else
        container_set(ir->arena, &container, "RDAT", runtime_data(shader));
    embed_source_files(shader);
    if (shader->request->keeps_reflection)
        add_reflection(shader);
    DebugBitcode code =
        shader->request->keeps_lines ? write_debug_bitcode(ir) : (DebugBitcode){.plain = write_bitcode(ir)};
    add_program(shader, &container, "DXIL", code.plain);
    add_program(shader, &container, "ILDB", code.with_lines);
    if (!shader->request->keeps_reflection)
        add_reflection(shader);
    add_program(shader, &container, "STAT", reflection_bitcode(shader));
    return ir->diagnostics->error_count ? (Bytes){0} : container_write_unsigned(ir->arena, container);
}

static Bytes write_listing(const Ir *ir) {
    LLVMStripModuleDebugInfo(ir->module);
    char *text = LLVMPrintModuleToString(ir->module);
    Bytes listing = bytes_of(text_copy(ir->arena, text));
    LLVMDisposeMessage(text);
    return listing;
}

Bytes write_product(Shader *shader) {
    switch (shader->request->product) {
    case LLVM_DXIL_BITCODE: return write_bitcode(shader->ir);
    case LLVM_DXIL_TEXT: return write_listing(shader->ir);
    default: return write_container(shader);
    }
}

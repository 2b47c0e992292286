// The metadata that every DXIL module has.
#include "dxil/library/library.h"
#include "dxil/resource/resource.h"
#include "dxil/stage/stage.h"

static void add_named(const Ir *ir, const char *name, const LLVMValueRef *items, size_t count) {
    LLVMAddNamedMetadataOperand(ir->module, name, ir_node(ir, items, count));
}

void add_metadata(Shader *shader) {
    static const char *const profiles[KILN_STAGE_COUNT] = {
        [KILN_STAGE_VERTEX] = "vs",   [KILN_STAGE_HULL] = "hs",     [KILN_STAGE_DOMAIN] = "ds",
        [KILN_STAGE_GEOMETRY] = "gs", [KILN_STAGE_FRAGMENT] = "ps", [KILN_STAGE_COMPUTE] = "cs",
        [KILN_STAGE_TASK] = "as",     [KILN_STAGE_MESH] = "ms",     [KILN_STAGE_LIBRARY] = "lib"};
    Ir *ir = shader->ir;
    LLVMValueRef resources = resources_node(shader);
    bool has_validator = !is_for_linker(shader);
    add_named(ir, "llvm.ident", VALUES(ir_text_node(ir, "Kiln " KILN_VERSION)));
    add_named(ir, "dx.version", VALUES(ir_number(ir, 1), ir_number(ir, shader->model)));
    add_named(ir, "dx.valver",
              VALUES(ir_number(ir, has_validator), ir_number(ir, has_validator ? shader->validator : 0)));
    add_named(ir, "dx.shaderModel",
              VALUES(ir_text_node(ir, profiles[shader->stage]), ir_number(ir, 6), ir_number(ir, stated_model(shader))));
    if (resources)
        LLVMAddNamedMetadataOperand(ir->module, "dx.resources", resources);
    if (shader->entry)
        add_stage_metadata(shader, resources);
    else
        add_library_metadata(shader, resources);
}

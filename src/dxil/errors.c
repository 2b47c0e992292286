#include "dxil/shader.h"

#define PLACE "kiln.place"

LLVMValueRef dxil_error(Shader *shader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format_list(shader->ir->arena, format, arguments);
    va_end(arguments);
    return fail_here(&shader->lifter, KILN_SEVERITY_ERROR, message);
}

LLVMValueRef dxil_lacks(Shader *shader, const char *what) {
    return dxil_error(shader, "Direct3D has no %s", what);
}

void require_model(Shader *shader, uint32_t minor, const char *what) {
    shader->needed_model = MAX(shader->needed_model, minor);
    if (minor > shader->model && shader->request->shader_model)
        dxil_error(shader, "%s needs shader model 6.%u, and this is 6.%u", what, minor, shader->model);
}

void remember_place(const Shader *shader, LLVMValueRef instruction, const Instruction *source) {
    if (source->line)
        ir_attach(shader->ir, instruction, PLACE, ir_node(shader->ir, VALUES(ir_number(shader->ir, source->line))));
}

void recall_place(Shader *shader, LLVMValueRef instruction) {
    Values line = ir_node_items(shader->ir, ir_attached(shader->ir, instruction, PLACE));
    if (!line.count)
        return;
    Instruction *place = NEW(shader->ir->arena, Instruction);
    place->line = (uint32_t)LLVMConstIntGetZExtValue(line.items[0]);
    shader->lifter.current = place;
    ir_attach(shader->ir, instruction, PLACE, NULL);
}

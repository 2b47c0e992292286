#include "dxil/shader.h"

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

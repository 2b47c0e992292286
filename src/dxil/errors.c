#include "dxil/shader.h"

// What has no line of its own is reported where the code starts.
static uint32_t first_line(const Shader *shader) {
    const Function *function = shader->routine ? shader->routine->source : shader->module->first_function;
    if (!function || function->header->line)
        return function ? function->header->line : 0;
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block->code)
            if (instruction->line)
                return instruction->line;
    return 0;
}

static DxValue *report(Shader *shader, uint32_t line, const char *message) {
    KilnLocation location = module_location(shader->module, line ? line : first_line(shader));
    if (!has_failed(shader))
        diagnose(shader->diagnostics, KILN_SEVERITY_ERROR,
                 location.file ? location : (KilnLocation){.file = shader->options->path}, "%s", message);
    DxType *type = shader->current->type ? type_for(shader, shader->current->type) : shader->dx->i32;
    return dx_undefined(type->kind == TYPE_VOID ? shader->dx->i32 : type);
}

DxValue *dxil_error(Shader *shader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format_list(shader->dx->arena, format, arguments);
    va_end(arguments);
    return report(shader, shader->current->line, message);
}

DxValue *dxil_lacks(Shader *shader, const char *what) {
    return dxil_error(shader, "Direct3D has no %s [not-in-direct3d]", what);
}

void need_model(Shader *shader, uint32_t minor, const char *what) {
    shader->needed_model = MAX(shader->needed_model, minor);
    if (minor > shader->model && shader->options->shader_model)
        dxil_error(shader, "%s needs shader model 6.%u, and this is 6.%u [dxil-shader-model]", what, minor,
                   shader->model);
}

void dxil_error_at(Shader *shader, const DxValue *instruction, const char *format, ...) {
    if (has_failed(shader))
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format_list(shader->dx->arena, format, arguments);
    va_end(arguments);
    report(shader, instruction->line ? instruction->line : shader->current->line, message);
}

void dxil_warn(Shader *shader, uint32_t line, const char *format, ...) {
    if (!shader->options->warns_as_dxc || has_failed(shader))
        return;
    va_list arguments;
    va_start(arguments, format);
    diagnose(shader->diagnostics, KILN_SEVERITY_WARNING, module_location(shader->module, line), "%s [-Winline-asm]",
             text_format_list(shader->dx->arena, format, arguments));
    va_end(arguments);
}

// Succeeds if the shaderc that it is linked with can compile a shader.
#include <shaderc/shaderc.h>

int main(void) {
    static const char source[] = "#version 310 es\nvoid main() {}";
    shaderc_compiler_t compiler = shaderc_compiler_initialize();
    shaderc_compilation_result_t result =
        shaderc_compile_into_spv(compiler, source, sizeof source - 1, shaderc_compute_shader, "check", "main", NULL);
    shaderc_compilation_status status = shaderc_result_get_compilation_status(result);
    shaderc_result_release(result);
    shaderc_compiler_release(compiler);
    return status != shaderc_compilation_status_success;
}

#include "dxil/library/library.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

void lift_library(Shader *shader) {
    dxil_error(shader, "lift_library is not written");
}

LLVMValueRef load_library_variable(Shader *shader, Pointer pointer) {
    return dxil_error(shader, "load_library_variable is not written");
}

void store_library_variable(Shader *shader, Pointer pointer, LLVMValueRef value) {
    dxil_error(shader, "store_library_variable is not written");
}

LLVMValueRef lift_ray_instruction(Shader *shader, const Instruction *instruction) {
    return NULL;
}

void add_library_metadata(Shader *shader, LLVMValueRef resources) {
}

Bytes runtime_data(Shader *shader) {
    return (Bytes){0};
}

void begin_library_routine(Shader *shader) {
}

void finish_library(Shader *shader) {
}

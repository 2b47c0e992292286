#include "dxil/resource/resource.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

void start_resources(Shader *shader) {
}

LLVMValueRef load_resource(Shader *shader, Pointer pointer) {
    return dxil_error(shader, "load_resource is not written");
}

void store_resource(Shader *shader, Pointer pointer, LLVMValueRef value) {
    dxil_error(shader, "store_resource is not written");
}

LLVMValueRef update_resource(Shader *shader, Id pointer, Atomic atomic) {
    return dxil_error(shader, "update_resource is not written");
}

LLVMValueRef lift_resource_instruction(Shader *shader, const Instruction *instruction) {
    return NULL;
}

void finish_resources(Shader *shader) {
}

ResourceList resources_of(const Shader *shader, ResourceClass resource_class) {
    return (ResourceList){0};
}

uint64_t resource_flags(Shader *shader, const Routine *routine) {
    return 0;
}

LLVMValueRef resources_node(Shader *shader) {
    return NULL;
}

Bytes resource_bindings(Shader *shader) {
    return (Bytes){0};
}

Bytes reflection_bitcode(Shader *shader) {
    return (Bytes){0};
}

#include "dxil/stage/stage.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

void lift_stage(Shader *shader) {
    dxil_error(shader, "lift_stage is not written");
}

LLVMValueRef load_stage_variable(Shader *shader, Pointer pointer) {
    return dxil_error(shader, "load_stage_variable is not written");
}

void store_stage_variable(Shader *shader, Pointer pointer, LLVMValueRef value) {
    dxil_error(shader, "store_stage_variable is not written");
}

LLVMValueRef lift_stage_instruction(Shader *shader, const Instruction *instruction) {
    return NULL;
}

void finish_stage(Shader *shader) {
}

uint64_t stage_flags(const Shader *shader) {
    return 0;
}

void add_stage_metadata(Shader *shader, LLVMValueRef resources) {
}

StageParts stage_parts(Shader *shader) {
    return (StageParts){0};
}

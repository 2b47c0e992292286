// Hands each instruction on a resource to the part that knows it.
#include "dxil/resource/access.h"

static LLVMValueRef lift_with_image(Shader *shader, const Instruction *instruction, ImageFunction *lift) {
    Descriptor image = descriptor_of(shader, instruction->operands[0], false);
    return image.resource ? lift(shader, instruction, image) : nothing(shader);
}

static LLVMValueRef lift_extended(Shader *shader, const Instruction *instruction) {
    if (!text_equal(instruction_set_of(&shader->lifter, instruction), DIRECT3D_SET))
        return NULL;
    switch (instruction->operands[1]) {
    case DX_BUFFER_UPDATE_COUNTER: return lift_counter(shader, instruction);
    case DX_SAMPLE_POSITION: return lift_sample_position(shader, instruction);
    case DX_WRITE_SAMPLER_FEEDBACK:
    case DX_WRITE_SAMPLER_FEEDBACK_BIAS:
    case DX_WRITE_SAMPLER_FEEDBACK_LEVEL:
    case DX_WRITE_SAMPLER_FEEDBACK_GRAD: return lift_feedback(shader, instruction);
    default: return NULL;
    }
}

static bool is_image_or_sampler(Shader *shader, Id type) {
    SpvOp opcode = definition_of(&shader->lifter, type)->opcode;
    return opcode == SpvOpTypeImage || opcode == SpvOpTypeSampler || opcode == SpvOpTypeSampledImage;
}

LLVMValueRef lift_resource_instruction(Shader *shader, const Instruction *instruction) {
    SpvOp opcode = instruction->opcode;
    if ((opcode >= SpvOpImageSampleImplicitLod && opcode <= SpvOpImageSampleProjDrefExplicitLod) ||
        (opcode >= SpvOpImageSparseSampleImplicitLod && opcode <= SpvOpImageSparseSampleDrefExplicitLod))
        return lift_sample(shader, instruction);
    switch (opcode) {
    // Each use finds its own way to the descriptor.
    case SpvOpLoad:
    case SpvOpCopyObject: return is_image_or_sampler(shader, instruction->type) ? nothing(shader) : NULL;
    case SpvOpSampledImage:
    case SpvOpImage:
    case SpvOpImageTexelPointer: return nothing(shader);
    case SpvOpImageFetch:
    case SpvOpImageRead:
    case SpvOpImageSparseFetch:
    case SpvOpImageSparseRead: return lift_with_image(shader, instruction, lift_image_read);
    case SpvOpImageWrite: return lift_with_image(shader, instruction, lift_image_write);
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod:
    case SpvOpImageQueryLevels:
    case SpvOpImageQuerySamples: return lift_with_image(shader, instruction, lift_image_query);
    case SpvOpImageGather:
    case SpvOpImageDrefGather:
    case SpvOpImageSparseGather:
    case SpvOpImageSparseDrefGather: return lift_gather(shader, instruction);
    case SpvOpImageQueryLod: return lift_level_of_detail(shader, instruction);
    case SpvOpImageSparseTexelsResident:
        return LLVMBuildICmp(shader->ir->builder, LLVMIntNE, operand(shader, instruction, 0), nothing(shader), "");
    case SpvOpArrayLength: return lift_array_length(shader, instruction);
    case SpvOpExtInst: return lift_extended(shader, instruction);
    default: return NULL;
    }
}

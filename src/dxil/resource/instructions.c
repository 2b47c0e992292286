// Hands each instruction on a resource to the part that knows it.
#include "dxil/resource/access.h"

static DxValue *translate_with_image(Shader *shader, const Instruction *instruction, ImageFunction *translate) {
    ResourceHandle image = descriptor_of(shader, instruction->operands[0], false);
    return image.resource ? translate(shader, instruction, image) : nothing(shader);
}

static DxValue *translate_extended(Shader *shader, const Instruction *instruction) {
    if (!is_of_set(shader, instruction, SET_DIRECT3D))
        return NULL;
    switch (instruction->operands[1]) {
    case DX_BUFFER_UPDATE_COUNTER: return translate_counter(shader, instruction);
    case DX_SAMPLE_POSITION: return translate_sample_position(shader, instruction);
    case DX_WRITE_SAMPLER_FEEDBACK:
    case DX_WRITE_SAMPLER_FEEDBACK_BIAS:
    case DX_WRITE_SAMPLER_FEEDBACK_LEVEL:
    case DX_WRITE_SAMPLER_FEEDBACK_GRAD: return translate_feedback(shader, instruction);
    default: return NULL;
    }
}

static bool is_image_or_sampler(Shader *shader, Id type) {
    SpvOp opcode = definition_of(shader, type)->opcode;
    return opcode == SpvOpTypeImage || opcode == SpvOpTypeSampler || opcode == SpvOpTypeSampledImage;
}

DxValue *translate_resource_instruction(Shader *shader, const Instruction *instruction) {
    SpvOp opcode = instruction->opcode;
    if ((opcode >= SpvOpImageSampleImplicitLod && opcode <= SpvOpImageSampleProjDrefExplicitLod) ||
        (opcode >= SpvOpImageSparseSampleImplicitLod && opcode <= SpvOpImageSparseSampleDrefExplicitLod))
        return translate_sample(shader, instruction);
    switch (opcode) {
    // Each use finds its own way to the descriptor.
    case SpvOpLoad: return is_image_or_sampler(shader, instruction->type) ? nothing(shader) : NULL;
    case SpvOpSampledImage:
    case SpvOpImage:
    case SpvOpImageTexelPointer: return nothing(shader);
    case SpvOpImageFetch:
    case SpvOpImageRead:
    case SpvOpImageSparseFetch:
    case SpvOpImageSparseRead: return translate_with_image(shader, instruction, translate_image_read);
    case SpvOpImageWrite: return translate_with_image(shader, instruction, translate_image_write);
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod:
    case SpvOpImageQueryLevels:
    case SpvOpImageQuerySamples: return translate_with_image(shader, instruction, translate_image_query);
    case SpvOpImageGather:
    case SpvOpImageDrefGather:
    case SpvOpImageSparseGather:
    case SpvOpImageSparseDrefGather: return translate_gather(shader, instruction);
    case SpvOpImageQueryLod: return translate_level_of_detail(shader, instruction);
    case SpvOpImageSparseTexelsResident:
        return dx_compare(shader->dx, INT_NE, operand(shader, instruction, 0), nothing(shader));
    case SpvOpArrayLength: return translate_array_length(shader, instruction);
    case SpvOpExtInst: return translate_extended(shader, instruction);
    default: return NULL;
    }
}

// The operations that go through a sampler.
#include "dxil/resource/access.h"

typedef struct Sampling {
    Shader *shader;
    const Resource *texture, *sampler;
    Values arguments; // start with the two handles
} Sampling;

static bool start_sampling(Sampling *sampling, Id image_id, Id sampler_id) {
    Shader *shader = sampling->shader;
    Descriptor texture = descriptor_of(shader, image_id, false), sampler = descriptor_of(shader, sampler_id, true);
    sampling->texture = texture.resource;
    sampling->sampler = sampler.resource;
    append(shader, &sampling->arguments, texture.handle);
    append(shader, &sampling->arguments, sampler.handle);
    return texture.resource && sampler.resource;
}

static bool has_comparing_sampler(const Sampling *sampling) {
    return sampling->sampler->reflected->shape.flags & RESOURCE_COMPARES;
}

static void check_sampler(const Sampling *sampling, bool compares) {
    if (compares != has_comparing_sampler(sampling))
        dxil_error(sampling->shader,
                   "in Direct3D a sampler either compares or does not, and '%s' is used both ways [sampler-comparison]",
                   sampling->sampler->name);
}

static LLVMValueRef as_float(Shader *shader, LLVMValueRef value) {
    return value ? LLVMBuildFPCast(shader->ir->builder, value, LLVMFloatTypeInContext(shader->ir->context), "") : NULL;
}

static void append_float(Sampling *sampling, LLVMValueRef value) {
    append(sampling->shader, &sampling->arguments, as_float(sampling->shader, value));
}

static void append_floats(Sampling *sampling, LLVMValueRef value, uint32_t count, uint32_t room) {
    for (uint32_t i = 0; i < room; i++)
        append_float(sampling, i < count ? lane_at(sampling->shader, value, i) : NULL);
}

static void append_offset(Sampling *sampling, LLVMValueRef offset, uint32_t room) {
    ResourceKind kind = sampling->texture->kind;
    bool is_cube = kind == KIND_TEXTURE_CUBE || kind == KIND_TEXTURE_CUBE_ARRAY;
    append_lanes(sampling->shader, &sampling->arguments, offset ? offset : ir_number(sampling->shader->ir, 0),
                 is_cube ? 0 : dimension_count(kind), room);
}

static void append_gradients(Sampling *sampling, const LLVMValueRef gradients[2]) {
    for (int i = 0; i < 2; i++)
        append_floats(sampling, gradients[i], dimension_count(sampling->texture->kind), 3);
}

static LLVMValueRef finish_sampling(const Sampling *sampling, DxOperation operation, LLVMTypeRef overload) {
    return dx_call(sampling->shader, operation, overload, sampling->arguments.items, sampling->arguments.count);
}

static DxOperation append_level(Sampling *sampling, const ImageOperands *optional, bool compares) {
    if (optional->level && compares && LLVMIsNull(optional->level))
        return DX_SAMPLE_CMP_LEVEL_ZERO;
    if (optional->level) {
        append_float(sampling, optional->level);
        return compares ? DX_SAMPLE_CMP_LEVEL : DX_SAMPLE_LEVEL;
    }
    if (optional->bias)
        append_float(sampling, optional->bias);
    if (optional->gradients[0])
        append_gradients(sampling, optional->gradients);
    append_float(sampling, optional->least_level);
    if (optional->gradients[0])
        return compares ? DX_SAMPLE_CMP_GRAD : DX_SAMPLE_GRAD;
    if (optional->bias)
        return compares ? DX_SAMPLE_CMP_BIAS : DX_SAMPLE_BIAS;
    return compares ? DX_SAMPLE_CMP : DX_SAMPLE;
}

static void check_sampled(const Sampling *sampling, LLVMTypeRef scalar, bool compares) {
    Shader *shader = sampling->shader;
    const Resource *texture = sampling->texture;
    ElementType element = texture->reflected->shape.element;
    check_sampler(sampling, compares);
    if (compares && texture->kind == KIND_TEXTURE_3D)
        dxil_lacks(shader, "comparisons on 3D textures");
    else if (scalar_bytes(shader, scalar) > WORD_SIZE || (compares && element < ELEMENT_FLOAT16))
        dxil_error(shader, "the elements of '%s' cannot be sampled in this way [sampled-element]", texture->name);
    else if (element < ELEMENT_FLOAT16)
        need_model(shader, 7, "sampling a texture of integers");
}

static void project(Shader *shader, LLVMValueRef *coordinates, LLVMValueRef *reference, uint32_t count) {
    Ir *ir = shader->ir;
    LLVMValueRef divisor = ir_extract(ir, *coordinates, count);
    *coordinates =
        with_precision(&shader->lifter, LLVMBuildFDiv(ir->builder, *coordinates,
                                                      ir_splat(ir, divisor, lane_count(LLVMTypeOf(*coordinates))), ""));
    if (*reference)
        *reference = with_precision(&shader->lifter, LLVMBuildFDiv(ir->builder, *reference, divisor, ""));
}

LLVMValueRef lift_sample(Shader *shader, const Instruction *instruction) {
    Sampling sampling = {.shader = shader};
    if (!start_sampling(&sampling, instruction->operands[0], instruction->operands[0]))
        return nothing(shader);
    bool compares = is_comparison(instruction->opcode);
    ImageOperands optional = image_operands(shader, instruction, 2 + compares);
    LLVMTypeRef type = texel_type_of(shader, instruction);
    LLVMValueRef coordinates = operand(shader, instruction, 1);
    LLVMValueRef reference = compares ? operand(shader, instruction, 2) : NULL;
    uint32_t count = coordinate_count(sampling.texture->kind);
    if (instruction->opcode >= SpvOpImageSampleProjImplicitLod &&
        instruction->opcode <= SpvOpImageSampleProjDrefExplicitLod)
        project(shader, &coordinates, &reference, count);
    check_sampled(&sampling, ir_scalar_type(type), compares);
    check_offset(shader, optional.offset);
    append_floats(&sampling, coordinates, count, LANES);
    append_offset(&sampling, optional.offset, 3);
    if (compares)
        append_float(&sampling, reference);
    DxOperation operation = append_level(&sampling, &optional, compares);
    LLVMValueRef result = finish_sampling(&sampling, operation, texel_overload(shader, type));
    return with_status(shader, instruction, texel_from(shader, type, result), result);
}

static LLVMValueRef gather_at(Sampling sampling, const Instruction *instruction, LLVMValueRef offset,
                              LLVMValueRef compared_component) {
    Shader *shader = sampling.shader;
    LLVMTypeRef type = texel_type_of(shader, instruction);
    LLVMValueRef detail = operand(shader, instruction, 2);
    append_offset(&sampling, offset, 2);
    if (is_comparison(instruction->opcode)) {
        append(shader, &sampling.arguments, compared_component ? compared_component : ir_number(shader->ir, 0));
        append_float(&sampling, detail);
        return finish_sampling(&sampling, DX_TEXTURE_GATHER_CMP, texel_overload(shader, type));
    }
    if (detail == ir_number(shader->ir, GATHER_RAW))
        return finish_sampling(&sampling, DX_TEXTURE_GATHER_RAW, ir_scalar_type(type));
    if (texel_overload(shader, type) != ir_scalar_type(type))
        dxil_error(shader, "64-bit numbers can be gathered only with GatherRaw [sampled-element]");
    append(shader, &sampling.arguments, detail);
    return finish_sampling(&sampling, DX_TEXTURE_GATHER, texel_overload(shader, type));
}

LLVMValueRef lift_gather(Shader *shader, const Instruction *instruction) {
    Sampling sampling = {.shader = shader};
    if (!start_sampling(&sampling, instruction->operands[0], instruction->operands[0]))
        return nothing(shader);
    check_sampler(&sampling, is_comparison(instruction->opcode));
    ImageOperands optional = image_operands(shader, instruction, 3);
    if (optional.bias || optional.level)
        return dxil_lacks(shader, "gathering from a chosen level");
    LLVMTypeRef type = texel_type_of(shader, instruction);
    append_floats(&sampling, operand(shader, instruction, 1), coordinate_count(sampling.texture->kind), LANES);
    LLVMValueRef result = NULL, lanes[LANES];
    if (!optional.offsets) {
        result = gather_at(sampling, instruction, optional.offset, optional.sample);
        return with_status(shader, instruction, texel_from(shader, type, result), result);
    }
    // Each offset names one texel: the last of the four that are gathered there.
    for (uint32_t i = 0; i < LANES; i++) {
        result = gather_at(sampling, instruction, ir_extract(shader->ir, optional.offsets, i), optional.sample);
        lanes[i] = ir_extract(shader->ir, result, LANES - 1);
    }
    return with_status(shader, instruction, ir_compose(shader->ir, type, lanes), result);
}

// The level that would be read, and the one that the derivatives alone give.
LLVMValueRef lift_level_of_detail(Shader *shader, const Instruction *instruction) {
    Sampling sampling = {.shader = shader};
    if (!start_sampling(&sampling, instruction->operands[0], instruction->operands[0]))
        return nothing(shader);
    if (has_comparing_sampler(&sampling))
        need_model(shader, 8, "the level of detail for a sampler that compares");
    append_floats(&sampling, operand(shader, instruction, 1), dimension_count(sampling.texture->kind), 3);
    LLVMValueRef levels[2];
    for (uint32_t i = 0; i < COUNT_OF(levels); i++) {
        Sampling one = sampling;
        append(shader, &one.arguments, flag_value(shader, i == 0));
        levels[i] = finish_sampling(&one, DX_CALCULATE_LOD, LLVMFloatTypeInContext(shader->ir->context));
    }
    return ir_compose(shader->ir, lift_type(&shader->lifter, instruction->type), levels);
}

// (feedback, texture, sampler, coordinates, [bias | level | gradients], [least level])
LLVMValueRef lift_feedback(Shader *shader, const Instruction *instruction) {
    DxOperation operation = instruction->operands[1];
    Descriptor feedback = descriptor_of(shader, instruction->operands[2], false);
    Sampling sampling = {.shader = shader};
    append(shader, &sampling.arguments, feedback.handle);
    if (!start_sampling(&sampling, instruction->operands[3], instruction->operands[4]) || !feedback.resource)
        return nothing(shader);

    append_floats(&sampling, operand(shader, instruction, 5), coordinate_count(sampling.texture->kind), LANES);
    uint32_t next = 6;
    if (operation == DX_WRITE_SAMPLER_FEEDBACK_GRAD) {
        append_gradients(&sampling, (LLVMValueRef[]){operand(shader, instruction, 6), operand(shader, instruction, 7)});
        next += 2;
    } else if (operation != DX_WRITE_SAMPLER_FEEDBACK) {
        append_float(&sampling, operand(shader, instruction, next++));
    }
    if (operation != DX_WRITE_SAMPLER_FEEDBACK_LEVEL)
        append_float(&sampling, next < instruction->operand_count ? operand(shader, instruction, next) : NULL);
    return finish_sampling(&sampling, operation, NULL);
}

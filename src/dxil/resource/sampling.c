// The operations that go through a sampler.
#include "dxil/resource/access.h"

typedef struct Sampling {
    Shader *shader;
    const Resource *texture, *sampler;
    DxValues arguments; // start with the two handles
} Sampling;

static bool start_sampling(Sampling *sampling, Id image_id, Id sampler_id) {
    Shader *shader = sampling->shader;
    ResourceHandle texture = descriptor_of(shader, image_id, false), sampler = descriptor_of(shader, sampler_id, true);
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

static DxValue *as_float(Shader *shader, DxValue *value) {
    return value ? dx_resize(shader->dx, value, shader->dx->f32, false) : NULL;
}

static void append_float(Sampling *sampling, DxValue *value) {
    append(sampling->shader, &sampling->arguments, as_float(sampling->shader, value));
}

static void append_floats(Sampling *sampling, DxValue *value, uint32_t count, uint32_t room) {
    for (uint32_t i = 0; i < room; i++)
        append_float(sampling, i < count ? lane_at(sampling->shader, value, i) : NULL);
}

static void append_offset(Sampling *sampling, DxValue *offset, uint32_t room) {
    ResourceKind kind = sampling->texture->kind;
    bool is_cube = kind == KIND_TEXTURE_CUBE || kind == KIND_TEXTURE_CUBE_ARRAY;
    append_lanes(sampling->shader, &sampling->arguments, offset ? offset : dx_number(sampling->shader->dx, 0),
                 is_cube ? 0 : dimension_count(kind), room);
}

static void append_gradients(Sampling *sampling, DxValue *const gradients[2]) {
    for (int i = 0; i < 2; i++)
        append_floats(sampling, gradients[i], dimension_count(sampling->texture->kind), 3);
}

static DxValue *finish_sampling(const Sampling *sampling, DxOperation operation, DxType *overload) {
    return dx_call(sampling->shader, operation, overload, sampling->arguments.items, sampling->arguments.count);
}

static DxOperation append_level(Sampling *sampling, const ImageOperands *optional, bool compares) {
    if (optional->level && compares && dx_is_zero(optional->level))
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

static void check_sampled(const Sampling *sampling, DxType *scalar, bool compares) {
    Shader *shader = sampling->shader;
    const Resource *texture = sampling->texture;
    ElementType element = texture->reflected->shape.element;
    check_sampler(sampling, compares);
    if (compares && texture->kind == KIND_TEXTURE_3D)
        dxil_lacks(shader, "comparisons on 3D textures");
    else if (scalar_bytes(scalar) > WORD_SIZE || (compares && element < ELEMENT_FLOAT16))
        dxil_error(shader, "the elements of '%s' cannot be sampled in this way [sampled-element]", texture->name);
    else if (element < ELEMENT_FLOAT16)
        need_model(shader, 7, "sampling a texture of integers");
}

static void project(Shader *shader, DxValue **coordinates, DxValue **reference, uint32_t count) {
    DxValue *divisor = dx_extract(shader->dx, *coordinates, count);
    *coordinates = calculate(shader, OP_FDIV, *coordinates, dx_splat(divisor, (*coordinates)->type->count));
    if (*reference)
        *reference = calculate(shader, OP_FDIV, *reference, divisor);
}

DxValue *translate_sample(Shader *shader, const Instruction *instruction) {
    Sampling sampling = {.shader = shader};
    if (!start_sampling(&sampling, instruction->operands[0], instruction->operands[0]))
        return nothing(shader);
    bool compares = is_comparison(instruction->opcode);
    ImageOperands optional = image_operands(shader, instruction, 2 + compares);
    DxType *type = texel_type_of(shader, instruction);
    DxValue *coordinates = operand(shader, instruction, 1);
    DxValue *reference = compares ? operand(shader, instruction, 2) : NULL;
    uint32_t count = coordinate_count(sampling.texture->kind);
    if (instruction->opcode >= SpvOpImageSampleProjImplicitLod &&
        instruction->opcode <= SpvOpImageSampleProjDrefExplicitLod)
        project(shader, &coordinates, &reference, count);
    check_sampled(&sampling, dx_scalar_type(type), compares);
    check_offset(shader, optional.offset);
    append_floats(&sampling, coordinates, count, LANES);
    append_offset(&sampling, optional.offset, 3);
    if (compares)
        append_float(&sampling, reference);
    DxOperation operation = append_level(&sampling, &optional, compares);
    DxValue *result = finish_sampling(&sampling, operation, texel_overload(shader, type));
    return with_status(shader, instruction, texel_from(shader, type, result), result);
}

static DxValue *gather_at(Sampling sampling, const Instruction *instruction, DxValue *offset,
                          DxValue *compared_component) {
    Shader *shader = sampling.shader;
    DxType *type = texel_type_of(shader, instruction);
    DxValue *detail = operand(shader, instruction, 2);
    append_offset(&sampling, offset, 2);
    if (is_comparison(instruction->opcode)) {
        append(shader, &sampling.arguments, compared_component ? compared_component : dx_number(shader->dx, 0));
        append_float(&sampling, detail);
        return finish_sampling(&sampling, DX_TEXTURE_GATHER_CMP, texel_overload(shader, type));
    }
    if (detail == dx_number(shader->dx, GATHER_RAW))
        return finish_sampling(&sampling, DX_TEXTURE_GATHER_RAW, dx_scalar_type(type));
    if (texel_overload(shader, type) != dx_scalar_type(type))
        dxil_error(shader, "64-bit numbers can be gathered only with GatherRaw [sampled-element]");
    append(shader, &sampling.arguments, detail);
    return finish_sampling(&sampling, DX_TEXTURE_GATHER, texel_overload(shader, type));
}

DxValue *translate_gather(Shader *shader, const Instruction *instruction) {
    Sampling sampling = {.shader = shader};
    if (!start_sampling(&sampling, instruction->operands[0], instruction->operands[0]))
        return nothing(shader);
    check_sampler(&sampling, is_comparison(instruction->opcode));
    ImageOperands optional = image_operands(shader, instruction, 3);
    if (optional.bias || optional.level)
        return dxil_lacks(shader, "gathering from a chosen level");
    DxType *type = texel_type_of(shader, instruction);
    append_floats(&sampling, operand(shader, instruction, 1), coordinate_count(sampling.texture->kind), LANES);
    DxValue *result = NULL, *lanes[LANES];
    if (!optional.offsets) {
        result = gather_at(sampling, instruction, optional.offset, optional.sample);
        return with_status(shader, instruction, texel_from(shader, type, result), result);
    }
    // Each offset names one texel: the last of the four that are gathered there.
    for (uint32_t i = 0; i < LANES; i++) {
        result = gather_at(sampling, instruction, dx_extract(shader->dx, optional.offsets, i), optional.sample);
        lanes[i] = dx_extract(shader->dx, result, LANES - 1);
    }
    return with_status(shader, instruction, dx_compose(type, lanes), result);
}

// The level that would be read, and the one that the derivatives alone give.
DxValue *translate_level_of_detail(Shader *shader, const Instruction *instruction) {
    Sampling sampling = {.shader = shader};
    if (!start_sampling(&sampling, instruction->operands[0], instruction->operands[0]))
        return nothing(shader);
    if (has_comparing_sampler(&sampling))
        need_model(shader, 8, "the level of detail for a sampler that compares");
    append_floats(&sampling, operand(shader, instruction, 1), dimension_count(sampling.texture->kind), 3);
    DxValue *levels[2];
    for (uint32_t i = 0; i < COUNT_OF(levels); i++) {
        Sampling one = sampling;
        append(shader, &one.arguments, flag_value(shader, i == 0));
        levels[i] = finish_sampling(&one, DX_CALCULATE_LOD, shader->dx->f32);
    }
    return dx_compose(type_for(shader, instruction->type), levels);
}

// (feedback, texture, sampler, coordinates, [bias | level | gradients], [least level])
DxValue *translate_feedback(Shader *shader, const Instruction *instruction) {
    DxOperation operation = instruction->operands[1];
    ResourceHandle feedback = descriptor_of(shader, instruction->operands[2], false);
    Sampling sampling = {.shader = shader};
    append(shader, &sampling.arguments, feedback.handle);
    if (!start_sampling(&sampling, instruction->operands[3], instruction->operands[4]) || !feedback.resource)
        return nothing(shader);

    append_floats(&sampling, operand(shader, instruction, 5), coordinate_count(sampling.texture->kind), LANES);
    uint32_t next = 6;
    if (operation == DX_WRITE_SAMPLER_FEEDBACK_GRAD) {
        append_gradients(&sampling, (DxValue *[]){operand(shader, instruction, 6), operand(shader, instruction, 7)});
        next += 2;
    } else if (operation != DX_WRITE_SAMPLER_FEEDBACK) {
        append_float(&sampling, operand(shader, instruction, next++));
    }
    if (operation != DX_WRITE_SAMPLER_FEEDBACK_LEVEL)
        append_float(&sampling, next < instruction->operand_count ? operand(shader, instruction, next) : NULL);
    return finish_sampling(&sampling, operation, NULL);
}

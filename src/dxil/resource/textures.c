// Reading, writing and measuring textures and typed buffers, and atomic operations on any resource.
#include "dxil/resource/access.h"

enum { LEAST_OFFSET = -8, MOST_OFFSET = 7, CUBE_FACES = 6 };

ImageOperands image_operands(Shader *shader, const Instruction *instruction, uint32_t mask_index) {
    ImageOperands found = {0};
    const struct {
        uint32_t mask;
        DxValue **value;
    } optional[] = {{SpvImageOperandsBiasMask, &found.bias},
                    {SpvImageOperandsLodMask, &found.level},
                    {SpvImageOperandsGradMask, &found.gradients[0]},
                    {SpvImageOperandsGradMask, &found.gradients[1]},
                    {SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask, &found.offset},
                    {SpvImageOperandsConstOffsetsMask, &found.offsets},
                    {SpvImageOperandsSampleMask, &found.sample},
                    {SpvImageOperandsMinLodMask, &found.least_level}};
    uint32_t mask = mask_index < instruction->operand_count ? instruction->operands[mask_index] : 0;
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        if (mask & optional[i].mask)
            *optional[i].value = operand(shader, instruction, ++mask_index);
    if (mask & SpvImageOperandsOffsetsMask)
        found.offsets = operand(shader, instruction, instruction->operand_count - 1u);
    return found;
}

uint32_t dimension_count(ResourceKind kind) {
    switch (kind) {
    case KIND_TEXTURE_3D:
    case KIND_TEXTURE_CUBE:
    case KIND_TEXTURE_CUBE_ARRAY: return 3;
    case KIND_TEXTURE_1D:
    case KIND_TEXTURE_1D_ARRAY:
    case KIND_TYPED_BUFFER:
    case KIND_RAW_BUFFER: return 1;
    default: return 2;
    }
}

uint32_t coordinate_count(ResourceKind kind) {
    return dimension_count(kind) +
           ((kind >= KIND_TEXTURE_1D_ARRAY && kind <= KIND_TEXTURE_CUBE_ARRAY) || kind == KIND_FEEDBACK_2D_ARRAY);
}

void append_lanes(Shader *shader, DxValues *arguments, DxValue *value, uint32_t count, uint32_t room) {
    for (uint32_t i = 0; i < room; i++)
        ARRAY_PUSH(shader->dx->arena, *arguments, value && i < count ? lane_at(shader, value, i) : NULL);
}

DxType *texel_type_of(Shader *shader, const Instruction *instruction) {
    DxType *type = type_for(shader, instruction->type);
    return type->kind == TYPE_STRUCT ? dx_part_type(type, 1) : type;
}

// A 64-bit number is two of a texel's words.
DxType *texel_overload(Shader *shader, DxType *texel) {
    DxType *scalar = dx_scalar_type(texel);
    return scalar_bytes(scalar) > WORD_SIZE ? shader->dx->i32 : scalar;
}

DxValue *texel_from(Shader *shader, DxType *type, DxValue *result) {
    DxModule *dx = shader->dx;
    DxType *scalar = dx_scalar_type(type);
    DxValue *lanes[LANES];
    for (uint32_t i = 0; i < lane_count(type); i++) {
        if (dx_part_type(result->type, 0) == scalar) {
            lanes[i] = dx_extract(dx, result, i);
        } else if (i < LANES / 2) {
            DxValue *low = dx_extract(dx, result, 2 * i);
            lanes[i] = from_words(shader, scalar, low, dx_extract(dx, result, 2 * i + 1));
        } else {
            lanes[i] = dx_zero(scalar);
        }
    }
    return from_lanes(lanes, lane_count(type));
}

// CheckAccessFullyMapped must be applied directly to the operation's result. So it is called here, and the shader gets
// its answer as the status.
DxValue *with_status(Shader *shader, const Instruction *instruction, DxValue *texel, DxValue *result) {
    DxModule *dx = shader->dx;
    DxType *type = type_for(shader, instruction->type);
    if (type->kind != TYPE_STRUCT)
        return texel;
    DxValue *is_mapped =
        dx_call(shader, DX_CHECK_ACCESS_FULLY_MAPPED, dx->i32, LIST(dx_extract(dx, result, STATUS_LANE)));
    return dx_compose(type, (DxValue *[]){dx_cast(dx, OP_ZEXT, is_mapped, dx->i32), texel});
}

void check_offset(Shader *shader, DxValue *offset) {
    enum { MODEL_OF_ANY_OFFSET = 7 };
    for (uint32_t i = 0; offset && i < lane_count(offset->type); i++) {
        DxValue *lane = lane_at(shader, offset, i);
        long long amount = dx_is_number(lane) ? dx_signed_of(lane) : 0;
        if (!dx_is_constant(lane))
            need_model(shader, MODEL_OF_ANY_OFFSET, "a texel offset that is not a constant");
        else if ((amount < LEAST_OFFSET || amount > MOST_OFFSET) &&
                 (shader->model < MODEL_OF_ANY_OFFSET || !shader->options->is_from_hlsl))
            dxil_error(shader, "in Direct3D a texel offset is from %d to %d, not %lld [texel-offset-range]",
                       LEAST_OFFSET, MOST_OFFSET, amount);
    }
}

static DxValue *load_texture(Shader *shader, const Instruction *instruction, ResourceHandle texture, DxType *overload) {
    const Resource *resource = texture.resource;
    ImageOperands optional = image_operands(shader, instruction, 2);
    DxValue *level = is_multisampled(resource->kind) ? optional.sample : optional.level;
    if (!level && resource->resource_class == CLASS_SRV)
        level = dx_number(shader->dx, 0);
    DxValues arguments = {0};
    append(shader, &arguments, texture.handle);
    append(shader, &arguments, level);
    append_lanes(shader, &arguments, operand(shader, instruction, 1), coordinate_count(resource->kind), 3);
    check_offset(shader, optional.offset);
    append_lanes(shader, &arguments, optional.offset, dimension_count(resource->kind), 3);
    return dx_call(shader, DX_TEXTURE_LOAD, overload, arguments.items, arguments.count);
}

DxValue *translate_image_read(Shader *shader, const Instruction *instruction, ResourceHandle image) {
    DxType *type = texel_type_of(shader, instruction), *overload = texel_overload(shader, type);
    DxValue *result, *place = operand(shader, instruction, 1);
    if (!is_typed(image.resource->kind)) {
        DxValue *value = read_bytes(shader, image, place, type, &result);
        return with_status(shader, instruction, value, result);
    }
    result = image.resource->kind == KIND_TYPED_BUFFER
                 ? dx_call(shader, DX_BUFFER_LOAD, overload, LIST(image.handle, lane_at(shader, place, 0), NULL))
                 : load_texture(shader, instruction, image, overload);
    return with_status(shader, instruction, texel_from(shader, type, result), result);
}

// All four lanes must be written, so those that the value lacks repeat the ones before.
static void append_texel(Shader *shader, DxValues *arguments, DxValue *texel) {
    DxValue *lanes[LANES];
    bool is_wide = scalar_bytes(dx_scalar_type(texel->type)) > WORD_SIZE;
    for (uint32_t i = 0; i < (uint32_t)LANES >> is_wide; i++) {
        DxValue *lane = lane_at(shader, texel, i < lane_count(texel->type) ? i : 0);
        if (is_wide)
            to_words(shader, lane, &lanes[(size_t)2 * i]);
        else
            lanes[i] = lane;
    }
    for (uint32_t i = 0; i < LANES; i++)
        append(shader, arguments, lanes[i]);
    append(shader, arguments, dx_number(shader->dx, (1u << LANES) - 1));
}

DxValue *translate_image_write(Shader *shader, const Instruction *instruction, ResourceHandle image) {
    ResourceKind kind = image.resource->kind;
    DxValue *place = operand(shader, instruction, 1), *texel = operand(shader, instruction, 2);
    if (!is_typed(kind)) {
        write_bytes(shader, image, place, texel);
        return nothing(shader);
    }
    DxValues arguments = {0};
    append(shader, &arguments, image.handle);
    append_lanes(shader, &arguments, place, coordinate_count(kind), kind == KIND_TYPED_BUFFER ? 2 : 3);
    append_texel(shader, &arguments, texel);
    if (is_multisampled(kind))
        append(shader, &arguments, image_operands(shader, instruction, 3).sample);
    DxOperation operation = kind == KIND_TYPED_BUFFER ? DX_BUFFER_STORE
                            : is_multisampled(kind)   ? DX_TEXTURE_STORE_SAMPLE
                                                      : DX_TEXTURE_STORE;
    return dx_call(shader, operation, texel_overload(shader, texel->type), arguments.items, arguments.count);
}

DxValue *translate_image_query(Shader *shader, const Instruction *instruction, ResourceHandle image) {
    DxModule *dx = shader->dx;
    const Resource *resource = image.resource;
    bool has_levels =
        resource->kind < KIND_TYPED_BUFFER ? !is_multisampled(resource->kind) : resource->kind >= KIND_FEEDBACK_2D;
    DxValue *level = instruction->opcode == SpvOpImageQuerySizeLod ? operand(shader, instruction, 1)
                     : has_levels                                  ? dx_number(dx, 0)
                                                                   : NULL;
    DxValue *all = dx_call(shader, DX_GET_DIMENSIONS, NULL, LIST(image.handle, level)), *lanes[LANES];
    if (instruction->opcode == SpvOpImageQueryLevels || instruction->opcode == SpvOpImageQuerySamples)
        return dx_extract(dx, all, LANES - 1);
    DxType *type = type_for(shader, instruction->type);
    for (uint32_t i = 0; i < lane_count(type); i++)
        lanes[i] = dx_extract(dx, all, i);
    if (dx_part_count(type) == 3 && resource->resource_class == CLASS_UAV &&
        resource->reflected->image->dimension == SpvDimCube)
        lanes[2] = dx_binary(dx, OP_UDIV, lanes[2], dx_number(dx, CUBE_FACES));
    return from_lanes(lanes, lane_count(type));
}

// (texture, sample)
DxValue *translate_sample_position(Shader *shader, const Instruction *instruction) {
    ResourceHandle texture = descriptor_of(shader, instruction->operands[2], false);
    DxType *type = type_for(shader, instruction->type);
    if (!texture.resource)
        return dx_undefined(type);
    return texel_from(shader, type,
                      dx_call(shader, DX_SAMPLE_POSITION, NULL, LIST(texture.handle, operand(shader, instruction, 3))));
}

static ResourceHandle locate_texel(Shader *shader, const Instruction *pointer, DxValue *coordinates[3]) {
    ResourceHandle image = descriptor_of(shader, pointer->operands[0], false);
    if (image.resource && is_multisampled(image.resource->kind))
        dxil_lacks(shader, "atomic operations on multisampled textures");
    for (uint32_t i = 0; image.resource && i < coordinate_count(image.resource->kind); i++)
        coordinates[i] = lane_at(shader, operand(shader, pointer, 1), i);
    return image;
}

DxValue *update_resource(Shader *shader, Id pointer, Atomic atomic) {
    const Instruction *definition = descriptor_source(shader->module, pointer, false);
    DxValue *at[3] = {0};
    DxType *type = atomic.value->type;
    ResourceHandle target = definition->opcode == SpvOpImageTexelPointer ? locate_texel(shader, definition, at)
                                                                         : locate_word(shader, pointer, at);
    if (!target.resource)
        return atomic.value;
    if (atomic.kind == ATOMIC_COMPARE_EXCHANGE)
        return dx_call(shader, DX_ATOMIC_COMPARE_EXCHANGE, type,
                       LIST(target.handle, at[0], at[1], at[2], atomic.comparand, atomic.value));
    return dx_call(shader, DX_ATOMIC_BIN_OP, type,
                   LIST(target.handle, dx_number(shader->dx, atomic.kind), at[0], at[1], at[2], atomic.value));
}

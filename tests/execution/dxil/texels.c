#include "texels.h"

#include <math.h>

TextureShape texture_shape_of(ResourceKind kind) {
    static const TextureShape shapes[KIND_TYPED_BUFFER] = {
        [KIND_1D] = {.dimensions = 1},
        [KIND_2D] = {.dimensions = 2},
        [KIND_2D_MULTISAMPLED] = {.dimensions = 2, .is_multisampled = true},
        [KIND_3D] = {.dimensions = 3},
        [KIND_CUBE] = {.dimensions = 2, .is_cube = true},
        [KIND_1D_ARRAY] = {.dimensions = 1, .is_array = true},
        [KIND_2D_ARRAY] = {.dimensions = 2, .is_array = true},
        [KIND_2D_MULTISAMPLED_ARRAY] = {.dimensions = 2, .is_array = true, .is_multisampled = true},
        [KIND_CUBE_ARRAY] = {.dimensions = 2, .is_array = true, .is_cube = true}};
    return shapes[kind < KIND_TYPED_BUFFER ? kind : KIND_NONE];
}

uint32_t level_size(const Data *image, uint32_t level, uint32_t axis) {
    const uint32_t sizes[] = {image->extent.width, image->extent.height, image->extent.depth};
    return MAX(sizes[axis] >> level, 1u);
}

size_t level_offset(const Data *image, uint32_t level) {
    size_t texels = 0;
    for (uint32_t i = 0; i < level; i++)
        texels += (size_t)level_size(image, i, 0) * level_size(image, i, 1) * level_size(image, i, 2);
    return texels * image->layers * image->samples * image->format->size;
}

uint8_t *texel_at(const Storage *image, TexelAddress address) {
    const Data *data = image->data;
    if (address.level >= data->levels || address.layer >= data->layers || address.sample >= data->samples)
        return NULL;
    size_t index = address.layer;
    for (uint32_t axis = 3; axis--;) {
        uint32_t size = level_size(data, address.level, axis);
        if (address.position[axis] < 0 || address.position[axis] >= size)
            return NULL;
        index = index * size + (size_t)address.position[axis];
    }
    return image->bytes + level_offset(data, address.level) +
           (index * data->samples + address.sample) * data->format->size;
}

static bool holds_reals(const Format *format) {
    return format->encoding == ENCODING_FLOAT || format->encoding == ENCODING_NORMALIZED;
}

Texel texel_read(const Format *format, const uint8_t *bytes) {
    uint32_t size = format->size / format->channels, width = size * 8;
    Texel texel = {0};
    if (bytes)
        texel.channels[3] = holds_reals(format) ? (uint32_t)bits_from_real(1, 32) : 1;
    for (uint32_t i = 0; bytes && i < format->channels; i++) {
        uint64_t bits = 0;
        memcpy(&bits, bytes + i * size, size);
        if (format->encoding == ENCODING_NORMALIZED)
            bits = bits_from_real((double)bits / (double)low_bits(width), 32);
        else if (format->encoding == ENCODING_FLOAT && width != 32)
            bits = bits_from_real(real_from_bits(bits, width), 32);
        texel.channels[i] = (uint32_t)bits;
    }
    return texel;
}

void texel_write(const Format *format, uint8_t *bytes, Texel texel) {
    uint32_t size = format->size / format->channels, width = size * 8;
    for (uint32_t i = 0; i < format->channels; i++) {
        uint64_t bits = texel.channels[i];
        double real = real_from_bits(bits, 32);
        if (format->encoding == ENCODING_NORMALIZED)
            bits = (uint64_t)rint(fmin(fmax(real, 0), 1) * (double)low_bits(width));
        else if (format->encoding == ENCODING_FLOAT && width != 32)
            bits = bits_from_real(real, width);
        memcpy(bytes + i * size, &bits, size);
    }
}

uint32_t channel_from_scalar(Operand type, bool is_signed, uint64_t bits) {
    if (type.width == 16 && type.is_real)
        return (uint32_t)bits_from_real(real_from_bits(bits, type.width), 32);
    return (uint32_t)(is_signed ? (uint64_t)sign_extended(bits, type.width) : bits);
}

void set_texel_result(Step *step, Texel texel) {
    Operand type = step->instruction->result;
    for (uint32_t i = 0; i < 4; i++) {
        uint64_t bits = texel.channels[i];
        if (type.is_real && type.width != 32)
            bits = bits_from_real(real_from_bits(bits, 32), type.width);
        set_member(step, i, bits);
    }
    set_member(step, 4, true);
}

void texel_store_arguments(Step *step, const Format *format, uint8_t *bytes, uint32_t first) {
    Texel texel = {0};
    for (uint32_t i = 0; i < format->channels; i++)
        texel.channels[i] = channel_from_scalar(step->instruction->operands[first], format->encoding == ENCODING_SIGNED,
                                                argument(step, first + i));
    if (step_may_write(step) && bytes)
        texel_write(format, bytes, texel);
}

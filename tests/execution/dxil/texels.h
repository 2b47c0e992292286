// Where the texels of an image lie, and how they are encoded.
#pragma once

#include "handles.h"

// Four channels of 32 bits. Those of a float or normalized format are floats.
typedef struct Texel {
    uint32_t channels[4];
} Texel;

typedef struct TexelAddress {
    int64_t position[3];
    uint32_t layer, level, sample;
} TexelAddress;

typedef struct TextureShape {
    uint32_t dimensions; // of one layer or face
    bool is_array, is_cube, is_multisampled;
} TextureShape;

TextureShape texture_shape_of(ResourceKind kind);
uint32_t level_size(const Data *image, uint32_t level, uint32_t axis);
size_t level_offset(const Data *image, uint32_t level);
// NULL outside of the image.
uint8_t *texel_at(const Storage *image, TexelAddress address);

// NULL reads as zeros.
Texel texel_read(const Format *format, const uint8_t *bytes);
void texel_write(const Format *format, uint8_t *bytes, Texel texel);
// Between a channel and a scalar of a shader's type.
uint32_t channel_from_scalar(Operand type, bool is_signed, uint64_t bits);
// Sets the four values and the status of a load or sample.
void set_texel_result(Step *step, Texel texel);
// Writes the four arguments from `first` on. `bytes` may be NULL.
void texel_store_arguments(Step *step, const Format *format, uint8_t *bytes, uint32_t first);

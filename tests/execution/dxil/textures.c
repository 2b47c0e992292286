// The dx.op calls on textures that need no sampler.
#include "textures.h"

#include "operations.h"

TexelAddress texel_address_argument(Step *step, const View *view, uint32_t first) {
    TextureShape shape = texture_shape_of(view->kind);
    TexelAddress address = {.layer = shape.is_array ? word_argument(step, first + shape.dimensions) : 0};
    for (uint32_t axis = 0; axis < shape.dimensions; axis++)
        address.position[axis] = signed_argument(step, first + axis);
    return address;
}

static bool has_levels(const View *view) {
    return view->class == CLASS_SRV && !texture_shape_of(view->kind).is_multisampled;
}

void get_texture_dimensions(Step *step, const View *view) {
    const Data *image = view->storage->data;
    TextureShape shape = texture_shape_of(view->kind);
    uint32_t level = has_levels(view) ? word_argument(step, 1) : 0;
    for (uint32_t axis = 0; axis < shape.dimensions; axis++)
        set_member(step, axis, level < image->levels ? level_size(image, level, axis) : 0);
    if (shape.is_array)
        set_member(step, shape.dimensions, level < image->levels ? image->layers / (shape.is_cube ? 6 : 1) : 0);
    set_member(step, 3, shape.is_multisampled ? image->samples : has_levels(view) ? image->levels : 1);
}

static void load(Step *step, const View *view) {
    enum { LEVEL_OR_SAMPLE = 1, COORDINATES, OFFSETS = 5 };
    TextureShape shape = texture_shape_of(view->kind);
    TexelAddress address = texel_address_argument(step, view, COORDINATES);
    address.level = has_levels(view) ? word_argument(step, LEVEL_OR_SAMPLE) : 0;
    address.sample = shape.is_multisampled ? word_argument(step, LEVEL_OR_SAMPLE) : 0;
    for (uint32_t axis = 0; axis < shape.dimensions; axis++)
        address.position[axis] += sign_extended(argument_or(step, OFFSETS + axis, 0), 4);
    set_texel_result(step, texel_read(view->storage->data->format, texel_at(view->storage, address)));
}

static void store(Step *step, const View *view) {
    enum { COORDINATES = 1, VALUES = 4, SAMPLE = 9 };
    TexelAddress address = texel_address_argument(step, view, COORDINATES);
    if (step->instruction->operation == OP_TEXTURE_STORE_SAMPLE)
        address.sample = word_argument(step, SAMPLE);
    texel_store_arguments(step, view->storage->data->format, texel_at(view->storage, address), VALUES);
}

// Direct3D's standard patterns for 1, 2, 4 and 8 samples, one after the other, in sixteenths of a pixel.
static void set_sample_position(Step *step, uint32_t count, uint32_t index) {
    static const int8_t positions[][2] = {{0, 0},  {4, 4}, {-4, -4}, {-2, -6}, {6, -2},  {-6, 2}, {2, 6}, {1, -3},
                                          {-1, 3}, {5, 1}, {-3, -5}, {-5, 5},  {-7, -1}, {3, 7},  {7, -7}};
    bool exists = index < count && count - 1 + index < COUNT_OF(positions);
    for (uint32_t axis = 0; axis < 2; axis++)
        set_member(step, axis, bits_from_real(exists ? positions[count - 1 + index][axis] / 16.0 : 0, 32));
}

static void get_sample_position(Step *step, const View *view) {
    set_sample_position(step, view->storage->data->samples, word_argument(step, 1));
}

bool execute_texture_operation(Step *step) {
    switch (step->instruction->operation) {
    case OP_TEXTURE_LOAD: with_view(step, load); return true;
    case OP_TEXTURE_STORE:
    case OP_TEXTURE_STORE_SAMPLE: with_view(step, store); return true;
    case OP_TEXTURE_GET_SAMPLE_POSITION: with_view(step, get_sample_position); return true;
    case OP_RENDER_TARGET_GET_SAMPLE_POSITION: set_sample_position(step, 1, word_argument(step, 0)); return true;
    case OP_RENDER_TARGET_GET_SAMPLE_COUNT: set_result(step, 1); return true;
    default: return false;
    }
}

// The dx.op calls that sample and gather. Filters stop at the edge of a cube's face.
#include "operations.h"
#include "texels.h"

#include <math.h>

enum { SAMPLER = 1, COORDINATES, OFFSETS = 6, GATHER_CHANNEL = 8 };

// The positions of the arguments that only some operations have; 0 for none.
typedef struct Form {
    uint32_t operation;
    uint32_t reference, bias, level, gradients, clamp;
} Form;

static const Form forms[] = {
    {OP_SAMPLE, .clamp = 9},
    {OP_SAMPLE_BIAS, .bias = 9, .clamp = 10},
    {OP_SAMPLE_LEVEL, .level = 9},
    {OP_SAMPLE_GRAD, .gradients = 9, .clamp = 15},
    {OP_SAMPLE_CMP, .reference = 9, .clamp = 10},
    {OP_SAMPLE_CMP_LEVEL_ZERO, .reference = 9},
    {OP_SAMPLE_CMP_LEVEL, .reference = 9, .level = 10},
    {OP_SAMPLE_CMP_GRAD, .reference = 9, .gradients = 10, .clamp = 16},
    {OP_SAMPLE_CMP_BIAS, .reference = 9, .bias = 10, .clamp = 11},
    {OP_TEXTURE_GATHER_CMP, .reference = 9},
    {.operation = OP_TEXTURE_GATHER},
    {.operation = OP_TEXTURE_GATHER_RAW},
    {.operation = OP_CALCULATE_LOD},
};

typedef struct Lookup {
    Step *step;
    const Form *form;
    const Storage *image;
    const Data *sampler;
    TextureShape shape;
    double coordinates[3]; // from 0 to 1 across the layer or face
    uint32_t layer;
    double direction[3]; // into a cube
} Lookup;

static uint32_t major_axis(const double direction[3]) {
    double x = fabs(direction[0]), y = fabs(direction[1]), z = fabs(direction[2]);
    return z >= x && z >= y ? 2 : y >= x;
}

// Gives a vector's parts along the width, the height and the outward normal of a face.
static void to_face(uint32_t face, const double vector[3], double parts[3]) {
    double x = vector[0], y = vector[1], z = vector[2];
    const double faces[6][3] = {{-z, -y, x}, {z, -y, -x}, {x, z, y}, {x, -z, -y}, {x, -y, z}, {-x, -y, -z}};
    memcpy(parts, faces[face], sizeof faces[face]);
}

static void find_face(Lookup *lookup) {
    for (uint32_t axis = 0; axis < 3; axis++)
        lookup->direction[axis] = real_argument(lookup->step, COORDINATES + axis);
    uint32_t axis = major_axis(lookup->direction), face = 2 * axis + (lookup->direction[axis] < 0);
    to_face(face, lookup->direction, lookup->direction);
    for (uint32_t i = 0; i < 2; i++)
        lookup->coordinates[i] = (lookup->direction[i] / lookup->direction[2] + 1) / 2;
    lookup->layer = lookup->layer * 6 + face;
}

static void find_place(Lookup *lookup) {
    TextureShape shape = lookup->shape;
    if (shape.is_array && lookup->form->operation != OP_CALCULATE_LOD) {
        uint32_t count = lookup->image->data->layers / (shape.is_cube ? 6 : 1);
        double layer = rint(real_argument(lookup->step, COORDINATES + shape.dimensions + shape.is_cube));
        lookup->layer = (uint32_t)fmin(fmax(layer, 0), MAX(count, 1u) - 1);
    }
    for (uint32_t axis = 0; axis < shape.dimensions; axis++)
        lookup->coordinates[axis] = real_argument(lookup->step, COORDINATES + axis);
    if (shape.is_cube)
        find_face(lookup);
}

// How many texels a step along the screen's x or y passes.
static double footprint(const Lookup *lookup, uint32_t screen_axis) {
    uint32_t gradients = lookup->form->gradients;
    double change[3] = {0}, squares = 0;
    for (uint32_t axis = 0; axis < lookup->shape.dimensions + lookup->shape.is_cube; axis++)
        change[axis] = gradients ? real_argument(lookup->step, gradients + 3 * screen_axis + axis)
                                 : quad_derivative(lookup->step, COORDINATES + axis, screen_axis, false);
    if (lookup->shape.is_cube) {
        const double *on_face = lookup->direction;
        to_face(lookup->layer % 6, change, change);
        for (uint32_t i = 0; i < 2; i++)
            change[i] = (change[i] * on_face[2] - on_face[i] * change[2]) / (2 * on_face[2] * on_face[2]);
    }
    for (uint32_t axis = 0; axis < lookup->shape.dimensions; axis++)
        squares += pow(change[axis] * level_size(lookup->image->data, 0, axis), 2);
    return sqrt(squares);
}

static double unclamped_level(const Lookup *lookup) {
    const Form *form = lookup->form;
    if (form->level || form->operation == OP_SAMPLE_CMP_LEVEL_ZERO)
        return form->level ? real_argument(lookup->step, form->level) : 0;
    double bias = form->bias ? real_argument(lookup->step, form->bias) : 0;
    return log2(fmax(footprint(lookup, 0), footprint(lookup, 1))) + bias;
}

static double clamped_level(const Lookup *lookup) {
    uint32_t clamp = lookup->form->clamp, last = lookup->image->data->levels - 1;
    double least = clamp ? real_from_bits(argument_or(lookup->step, clamp, 0), 32) : 0;
    return last ? fmin(fmax(unclamped_level(lookup), fmax(least, 0)), last) : 0;
}

// The texel at the lower corner of those that a filter blends, and the weights of the ones after it.
static TexelAddress lower_corner(const Lookup *lookup, uint32_t level, bool blends, double weights[3]) {
    uint32_t code = lookup->form->operation;
    uint32_t offset_bits =
        code == OP_TEXTURE_GATHER || code == OP_TEXTURE_GATHER_CMP || code == OP_TEXTURE_GATHER_RAW ? 6 : 4;
    TexelAddress address = {.layer = lookup->layer, .level = level};
    for (uint32_t axis = 0; axis < lookup->shape.dimensions; axis++) {
        double position = lookup->coordinates[axis] * level_size(lookup->image->data, level, axis) - (blends ? 0.5 : 0);
        weights[axis] = blends && isfinite(position) ? position - floor(position) : 0;
        address.position[axis] = sign_extended(saturated_integer(floor(position), 32, true), 32) +
                                 sign_extended(argument_or(lookup->step, OFFSETS + axis, 0), offset_bits);
    }
    return address;
}

// `corner` has a bit for each axis.
static const uint8_t *corner_bytes(const Lookup *lookup, TexelAddress address, uint32_t corner) {
    for (uint32_t axis = 0; axis < lookup->shape.dimensions; axis++) {
        int64_t size = level_size(lookup->image->data, address.level, axis);
        int64_t position = address.position[axis] + (corner >> axis & 1);
        address.position[axis] = lookup->sampler->repeats && !lookup->shape.is_cube ? (position % size + size) % size
                                                                                    : MIN(MAX(position, 0), size - 1);
    }
    return texel_at(lookup->image, address);
}

static Texel corner_texel(const Lookup *lookup, TexelAddress address, uint32_t corner) {
    Texel texel = texel_read(lookup->image->data->format, corner_bytes(lookup, address, corner));
    for (uint32_t i = 0; i < 4 && lookup->form->reference; i++) {
        bool passes = real_argument(lookup->step, lookup->form->reference) < real_from_bits(texel.channels[i], 32);
        texel.channels[i] = (uint32_t)bits_from_real(passes, 32);
    }
    return texel;
}

static void add_filtered(const Lookup *lookup, uint32_t level, double share, double sums[4]) {
    double weights[3] = {0};
    TexelAddress address = lower_corner(lookup, level, true, weights);
    for (uint32_t corner = 0; corner < 8; corner++) {
        double weight = share;
        for (uint32_t axis = 0; axis < 3; axis++)
            weight *= corner >> axis & 1 ? weights[axis] : 1 - weights[axis];
        for (uint32_t i = 0; i < 4 && weight > 0; i++)
            sums[i] += weight * real_from_bits(corner_texel(lookup, address, corner).channels[i], 32);
    }
}

static Texel sample(const Lookup *lookup) {
    double level = clamped_level(lookup), sums[4] = {0};
    if (!lookup->sampler->is_linear)
        return corner_texel(lookup, lower_corner(lookup, (uint32_t)ceil(level - 0.5), false, sums), 0);
    add_filtered(lookup, (uint32_t)level, 1 - (level - floor(level)), sums);
    add_filtered(lookup, (uint32_t)ceil(level), level - floor(level), sums);
    Texel texel;
    for (uint32_t i = 0; i < 4; i++)
        texel.channels[i] = (uint32_t)bits_from_real(sums[i], 32);
    return texel;
}

static void gather(const Lookup *lookup) {
    static const uint32_t corners[] = {2, 3, 1, 0};
    Step *step = lookup->step;
    TexelAddress address = lower_corner(lookup, 0, true, (double[3]){0});
    bool is_raw = lookup->form->operation == OP_TEXTURE_GATHER_RAW;
    Texel texel = {0};
    for (uint32_t i = 0; i < 4 && !is_raw; i++)
        texel.channels[i] = corner_texel(lookup, address, corners[i]).channels[argument(step, GATHER_CHANNEL) % 4];
    set_texel_result(step, texel);
    for (uint32_t i = 0; i < 4 && is_raw; i++) {
        uint64_t bits = 0;
        memcpy(&bits, corner_bytes(lookup, address, corners[i]), MIN(lookup->image->data->format->size, sizeof bits));
        set_member(step, i, bits);
    }
}

static void look_up(Step *step, const Form *form) {
    enum { WANTS_CLAMPED_LEVEL = 5 };
    const View *image = view_argument(step, 0), *sampler = view_argument(step, SAMPLER);
    if (!image || !sampler)
        return;
    Lookup lookup = {.step = step,
                     .form = form,
                     .image = image->storage,
                     .sampler = sampler->storage->data,
                     .shape = texture_shape_of(image->kind)};
    find_place(&lookup);
    switch (form->operation) {
    case OP_CALCULATE_LOD:
        set_real_result(step, argument(step, WANTS_CLAMPED_LEVEL) ? clamped_level(&lookup) : unclamped_level(&lookup));
        break;
    case OP_TEXTURE_GATHER:
    case OP_TEXTURE_GATHER_CMP:
    case OP_TEXTURE_GATHER_RAW: gather(&lookup); break;
    default:
        set_texel_result(step, sample(&lookup));
        for (uint32_t i = 1; i < 4 && form->reference; i++)
            results(step)[i] = results(step)[0];
    }
}

bool execute_sampling_operation(Step *step) {
    for (const Form *form = forms; form != forms + COUNT_OF(forms); form++) {
        if (form->operation == step->instruction->operation) {
            look_up(step, form);
            return true;
        }
    }
    return false;
}

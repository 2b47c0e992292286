// Sampling, reading, writing and measuring images.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/operation.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"

#include <math.h>

// One image instruction. The optional operands are 0 where they are absent.
typedef struct ImageAccess {
    SpvOp opcode;
    Id image, coordinates;
    Id detail; // the reference, the component or the texel
    Id bias, level, gradients[2], offset, offsets, sample, least_level;
    Argument *status;
} ImageAccess;

static SpvOp sparse_opcode(SpvOp opcode) {
    switch (opcode) {
    case SpvOpImageFetch: return SpvOpImageSparseFetch;
    case SpvOpImageGather: return SpvOpImageSparseGather;
    case SpvOpImageDrefGather: return SpvOpImageSparseDrefGather;
    case SpvOpImageRead: return SpvOpImageSparseRead;
    default: return opcode - SpvOpImageSampleImplicitLod + SpvOpImageSparseSampleImplicitLod;
    }
}

static uint32_t list_operands(Lowerer *lowerer, const ImageAccess *access, uint32_t *operands) {
    bool is_fixed = access->offset && is_constant(lowerer, access->offset);
    const struct {
        Id value;
        uint32_t mask;
    } optional[] = {{access->bias, SpvImageOperandsBiasMask},
                    {access->level, SpvImageOperandsLodMask},
                    {access->gradients[0], SpvImageOperandsGradMask},
                    {access->gradients[1], SpvImageOperandsGradMask},
                    {access->offset, is_fixed ? SpvImageOperandsConstOffsetMask : SpvImageOperandsOffsetMask},
                    {access->offsets, SpvImageOperandsConstOffsetsMask},
                    {access->sample, SpvImageOperandsSampleMask},
                    {access->least_level, SpvImageOperandsMinLodMask}};
    operands[0] = access->image;
    operands[1] = access->coordinates;
    operands[2] = access->detail;
    uint32_t *mask = &operands[access->detail ? 3 : 2], *next = mask + 1;
    *mask = 0;
    for (size_t i = 0; i < COUNT_OF(optional); i++) {
        if (optional[i].value) {
            *mask |= optional[i].mask;
            *next++ = optional[i].value;
        }
    }
    return (uint32_t)((*mask ? next : mask) - operands);
}

enum { MOST_OPERANDS = 12 };

static Id emit_access(Lowerer *lowerer, const ImageAccess *access, Type *type) {
    uint32_t operands[MOST_OPERANDS], count = list_operands(lowerer, access, operands);
    if (!access->status)
        return emit(lowerer, access->opcode, type, operands, count);
    Id pair = module_intern(lowerer->module, SpvOpTypeStruct, 0,
                            OPERANDS(lower_type(lowerer, access->status->type), lower_type(lowerer, type)));
    Id both = emit_raw(lowerer, sparse_opcode(access->opcode), pair, operands, count)->result;
    access->status->value = emit_extract(lowerer, access->status->type, both, 0);
    return emit_extract(lowerer, type, both, 1);
}

static Id read_as(Lowerer *lowerer, const ImageAccess *access, const Type *image, Type *type) {
    Type *texel = texel_type(lowerer, image);
    Type *vector = type_components(lowerer->types, type->scalar, type->leaf_count);
    return convert_value(lowerer, convert_value(lowerer, emit_access(lowerer, access, texel), texel, vector), vector,
                         type);
}

Id read_plainly(Lowerer *lowerer, const Argument *resource, Id coordinates, Type *type, Argument *status) {
    ImageAccess access = {.opcode = resource->type->object->register_class == 'u' ? SpvOpImageRead : SpvOpImageFetch,
                          .image = resource->value,
                          .coordinates = coordinates,
                          .status = status};
    return emit_access(lowerer, &access, type);
}

static Id plain_image(Lowerer *lowerer, Id image, const Type *type) {
    if (!(type->object->flags & OBJECT_WITH_SAMPLER))
        return image;
    return emit_raw(lowerer, SpvOpImage, image_type(lowerer, type, SpvImageFormatUnknown), OPERANDS(image))->result;
}

// Starts an access from the image, its sampler and the coordinates. Returns the argument after them.
static Argument *start_sampling(const Operation *operation, ImageAccess *access) {
    Lowerer *lowerer = operation->lowerer;
    Argument *next = operation->arguments;
    Type *image = next->type;
    access->image = next++->value;
    if (!(image->object->flags & OBJECT_WITH_SAMPLER)) {
        Id type = module_intern(lowerer->module, SpvOpTypeSampledImage, 0, OPERANDS(lower_type(lowerer, image)));
        Id sampler = next++->value;
        access->image = emit_raw(lowerer, SpvOpSampledImage, type, OPERANDS(access->image, sampler))->result;
    }
    access->coordinates = next++->value;
    return next;
}

static Id offset_value(Lowerer *lowerer, const Argument *offset) {
    return offset->value == constant_null(lowerer, offset->type) ? 0 : offset->value;
}

// The arguments that may end a call: offsets, the least level, and the status. Returns the number of offsets.
static uint32_t read_optional_arguments(const Operation *operation, Argument *next, ImageAccess *access) {
    uint32_t offsets = 0;
    for (; next < operation->arguments + operation->count; next++) {
        const IntrinsicParameter *parameter = &operation->parameters[next - operation->arguments];
        if (parameter->is_output)
            access->status = next;
        else if (parameter->word != 'O')
            access->least_level = next->value;
        else if (!offsets++)
            access->offset = offset_value(operation->lowerer, next);
    }
    return offsets;
}

static Id lower_sample(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    uint32_t flags = operation->row->detail;
    const Type *image = operation->arguments[0].type;
    ImageAccess access = {0};
    Argument *next = start_sampling(operation, &access);
    access.detail = flags & SAMPLE_COMPARE ? next++->value : 0;
    access.bias = flags & SAMPLE_BIAS ? next++->value : 0;
    access.level = flags & SAMPLE_LEVEL ? next++->value : 0;
    if (flags & SAMPLE_LEVEL_ZERO)
        access.level = constant_null(lowerer, scalar_type(lowerer, SCALAR_FLOAT));
    for (int i = 0; i < 2 && flags & SAMPLE_GRADIENT; i++)
        access.gradients[i] = next++->value;
    read_optional_arguments(operation, next, &access);
    bool is_explicit = access.level || access.gradients[0];
    if (!is_explicit && lowerer->stage >= KILN_STAGE_VERTEX && lowerer->stage <= KILN_STAGE_GEOMETRY)
        reject(lowerer, "'%s' needs derivatives, which this stage does not have [sample-without-derivatives]",
               operation->row->name);
    if (flags & SAMPLE_COMPARE) {
        Type *result = lowerer->target->has_dxil_operations ? operation->type
                                                            : scalar_type(lowerer, texel_type(lowerer, image)->scalar);
        access.opcode = is_explicit ? SpvOpImageSampleDrefExplicitLod : SpvOpImageSampleDrefImplicitLod;
        return convert_value(lowerer, emit_access(lowerer, &access, result), result, operation->type);
    }
    access.opcode = is_explicit ? SpvOpImageSampleExplicitLod : SpvOpImageSampleImplicitLod;
    return read_as(lowerer, &access, image, operation->type);
}

static Id gather_at_offsets(const Operation *operation, ImageAccess access, const Argument *offsets) {
    enum { TEXELS = 4 };
    Lowerer *lowerer = operation->lowerer;
    const Type *image = operation->arguments[0].type;
    Id parts[TEXELS];
    bool are_constant = true;
    for (uint32_t i = 0; i < TEXELS; i++)
        are_constant &= is_constant(lowerer, parts[i] = offsets[i].value);
    access.offset = 0;
    if (are_constant && !lowerer->target->has_computed_offsets) {
        access.offsets = emit_construct(lowerer, type_array(lowerer->types, offsets->type, TEXELS), parts, TEXELS);
        return read_as(lowerer, &access, image, operation->type);
    }
    for (uint32_t i = 0; i < TEXELS; i++) {
        access.offset = offsets[i].value;
        parts[i] = extract_component(lowerer, read_as(lowerer, &access, image, operation->type), operation->type, i);
    }
    return from_components(lowerer, operation->type, parts);
}

static Id lower_gather(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    bool compares = operation->row->detail & SAMPLE_COMPARE;
    ImageAccess access = {.opcode = compares ? SpvOpImageDrefGather : SpvOpImageGather};
    Argument *next = start_sampling(operation, &access);
    access.detail = compares ? next++->value : constant_uint(lowerer, operation->row->code);
    access.sample = compares && operation->row->code ? constant_uint(lowerer, operation->row->code) : 0;
    if (read_optional_arguments(operation, next, &access) > 1)
        return gather_at_offsets(operation, access, next);
    return read_as(lowerer, &access, operation->arguments[0].type, operation->type);
}

// `level` is the sample of a multisampled image, and may be 0 for the first.
static ImageAccess texel_access(Lowerer *lowerer, Id image, const Type *type, Id coordinates, Id level) {
    ImageAccess access = {.opcode = type->object->register_class == 'u' ? SpvOpImageRead : SpvOpImageFetch,
                          .image = plain_image(lowerer, image, type),
                          .coordinates = coordinates};
    if (image_has_levels(type) || type->object->flags & OBJECT_MULTISAMPLED)
        *(image_has_levels(type) ? &access.level : &access.sample) = level ? level : constant_uint(lowerer, 0);
    return access;
}

Id load_texel(Lowerer *lowerer, Place place) {
    ImageAccess access = texel_access(lowerer, place.base, place.image, place.index, place.level);
    return read_as(lowerer, &access, place.image, place.type);
}

void store_texel(Lowerer *lowerer, Place place, Id value) {
    ImageAccess access = texel_access(lowerer, place.base, place.image, place.index, place.level);
    Type *written = type_components(lowerer->types, texel_type(lowerer, place.image)->scalar, place.type->leaf_count);
    access.detail = convert_value(lowerer, value, place.type, written);
    uint32_t operands[MOST_OPERANDS], count = list_operands(lowerer, &access, operands);
    emit_effect(lowerer, SpvOpImageWrite, operands, count);
}

// Vulkan takes an offset that is no constant only in a gather.
static void fold_in_offset(Lowerer *lowerer, ImageAccess *access, Type *point, Type *offset) {
    require_portable(lowerer, "a Load with an offset that is not a constant");
    Id steps[4];
    for (uint32_t i = 0; i < point->leaf_count; i++)
        steps[i] = i < offset->leaf_count ? extract_component(lowerer, access->offset, offset, i)
                                          : constant_null(lowerer, scalar_type(lowerer, SCALAR_INT));
    access->coordinates =
        lower_binary(lowerer, TOKEN_PLUS, point, access->coordinates, from_components(lowerer, point, steps));
    access->offset = 0;
}

static Id lower_load(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    Argument *arguments = operation->arguments, *next = arguments + 2;
    const Type *image = arguments[0].type;
    uint32_t count = image_coordinates(image);
    Type *point = type_components(lowerer->types, SCALAR_INT, count);
    Id level = image_has_levels(image) ? extract_component(lowerer, arguments[1].value, arguments[1].type, count) : 0;
    if (image->object->flags & OBJECT_MULTISAMPLED)
        level = next++->value;
    ImageAccess access = texel_access(lowerer, arguments[0].value, image,
                                      convert_value(lowerer, arguments[1].value, arguments[1].type, point), level);
    read_optional_arguments(operation, next, &access);
    if (access.offset && !is_constant(lowerer, access.offset) && !lowerer->target->has_computed_offsets)
        fold_in_offset(lowerer, &access, point, next->type);
    return read_as(lowerer, &access, image, operation->type);
}

static void lower_size(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    Argument *next = operation->arguments + 1, *end = operation->arguments + operation->count;
    const Type *type = operation->arguments[0].type;
    Id image = plain_image(lowerer, operation->arguments[0].value, type);
    Type *sizes = type_components(lowerer->types, SCALAR_UINT, image_size_count(type));
    Id level = operation->parameters[1].is_output ? constant_uint(lowerer, 0) : next++->value;
    Id size = image_has_levels(type) ? emit(lowerer, SpvOpImageQuerySizeLod, sizes, OPERANDS(image, level))
                                     : emit(lowerer, SpvOpImageQuerySize, sizes, OPERANDS(image));
    for (uint32_t i = 0; i < sizes->leaf_count; i++)
        next++->value = extract_component(lowerer, size, sizes, i);
    if (next < end)
        next->value = emit(lowerer, image_has_levels(type) ? SpvOpImageQueryLevels : SpvOpImageQuerySamples, next->type,
                           OPERANDS(image));
}

// Direct3D's standard patterns, in sixteenths of a pixel. The pattern of n samples starts at index n, and entry 0 is
// for a sample that is out of range.
static Id standard_sample_position(Lowerer *lowerer, Type *type, const Argument *arguments) {
    static const int8_t patterns[][2] = {{0, 0},  {0, 0},   {4, 4},   {-4, -4}, {-2, -6}, {6, -2},  {-6, 2}, {2, 6},
                                         {1, -3}, {-1, 3},  {5, 1},   {-3, -5}, {-5, 5},  {-7, -1}, {3, 7},  {7, -7},
                                         {1, 1},  {-1, -3}, {-3, 2},  {4, -1},  {-5, -2}, {2, 5},   {5, 3},  {3, -5},
                                         {-2, 6}, {0, -7},  {-4, -6}, {-6, 4},  {-8, 0},  {7, -4},  {6, 7},  {-7, -8}};
    Constant *values = NEW_ARRAY(lowerer->arena, Constant, 2 * COUNT_OF(patterns));
    for (size_t i = 0; i < 2 * COUNT_OF(patterns); i++)
        values[i].real = ldexp(patterns[i >> 1][i & 1], -4);
    Type *table = type_array(lowerer->types, type, COUNT_OF(patterns)), *word = scalar_type(lowerer, SCALAR_UINT);
    Id samples = emit(lowerer, SpvOpImageQuerySamples, word,
                      OPERANDS(plain_image(lowerer, arguments[0].value, arguments[0].type)));
    Id index = lower_binary(lowerer, TOKEN_PLUS, word, samples, arguments[1].value);
    Id is_known = lower_binary(lowerer, TOKEN_LESS, word, index, constant_uint(lowerer, COUNT_OF(patterns)));
    is_known = lower_binary(lowerer, TOKEN_AND, scalar_type(lowerer, SCALAR_BOOL), is_known,
                            lower_binary(lowerer, TOKEN_LESS, word, arguments[1].value, samples));
    index = emit(lowerer, SpvOpSelect, word, OPERANDS(is_known, index, constant_uint(lowerer, 0)));
    return load(lowerer, place_element(lowerer, value_place(constant_of(lowerer, table, values), table), index, type));
}

// Emits the row's Direct3D operation, with the call's arguments unchanged.
static Id as_direct3d_operation(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    return emit_with_arguments(operation, SpvOpExtInst,
                               OPERANDS(module_import(lowerer->module, DIRECT3D_SET), operation->row->code), 0);
}

Id lower_image(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    const Argument *arguments = operation->arguments;
    ImageAccess access = {0};
    switch (operation->row->lowering) {
    case LOWER_SAMPLE: return lower_sample(operation);
    case LOWER_GATHER: return lower_gather(operation);
    case LOWER_LOAD_TEXEL: return lower_load(operation);
    case LOWER_IMAGE_SIZE: lower_size(operation); return 0;
    case LOWER_SAMPLE_POSITION:
        return lowerer->target->has_dxil_operations ? as_direct3d_operation(operation)
                                                    : standard_sample_position(lowerer, operation->type, arguments);
    case LOWER_FEEDBACK: as_direct3d_operation(operation); return 0;
    case LOWER_LEVEL_OF_DETAIL:
        if (type_is_object(arguments[1].type, OBJECT_COMPARISON_SAMPLER))
            require_model(operation, 8);
        access.opcode = SpvOpImageQueryLod;
        start_sampling(operation, &access);
        return emit_extract(lowerer, operation->type,
                            emit_access(lowerer, &access, type_vector(lowerer->types, SCALAR_FLOAT, 2)),
                            operation->row->code);
    default:
        if (!may_be_pixel_shader(lowerer))
            reject(lowerer, "only a pixel shader can read a subpass input [subpass-stage]");
        access = (ImageAccess){.opcode = SpvOpImageRead,
                               .image = arguments[0].value,
                               .sample = operation->count > 1 ? arguments[1].value : 0};
        access.coordinates = constant_null(lowerer, type_vector(lowerer->types, SCALAR_INT, 2));
        return read_as(lowerer, &access, arguments[0].type, operation->type);
    }
}

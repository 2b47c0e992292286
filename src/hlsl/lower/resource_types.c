// The SPIR-V types of images, buffers and the other objects.
#include "hlsl/lower/spirv_types.h"

bool is_buffer(const Type *type) {
    return type->kind == TYPE_OBJECT && type->object->class >= OBJECT_BYTE_BUFFER &&
           type->object->class <= OBJECT_CONSTANT_BUFFER;
}

// Whether the counter is a buffer of its own, which in Direct3D it never is.
bool has_counter(const Lowerer *lowerer, const Type *type) {
    if (lowerer->target->has_inner_counters)
        return false;
    if (type_is_object(type, OBJECT_STRUCTURED_BUFFER))
        return type->object->register_class == 'u' && lowerer->program->uses_counters;
    return type_is_object(type, OBJECT_APPEND_BUFFER) || type_is_object(type, OBJECT_CONSUME_BUFFER);
}

Layout structured_layout(const Lowerer *lowerer) {
    static const Layout layouts[] = {[HLSL_LAYOUT_DEFAULT] = LAYOUT_RELAXED_STD430,
                                     [HLSL_LAYOUT_DX] = LAYOUT_SCALAR,
                                     [HLSL_LAYOUT_GL] = LAYOUT_STD430,
                                     [HLSL_LAYOUT_SCALAR] = LAYOUT_SCALAR};
    return layouts[lowerer->options->layout];
}

static SpvStorageClass storage_buffer_class(const Lowerer *lowerer) {
    return lowerer->module->version >= SPIRV_1_3 ? SpvStorageClassStorageBuffer : SpvStorageClassUniform;
}

Storage buffer_storage(const Lowerer *lowerer, const Type *buffer) {
    static const Layout constant_layouts[] = {[HLSL_LAYOUT_DEFAULT] = LAYOUT_RELAXED_STD140,
                                              [HLSL_LAYOUT_DX] = LAYOUT_DX_CONSTANTS,
                                              [HLSL_LAYOUT_GL] = LAYOUT_STD140,
                                              [HLSL_LAYOUT_SCALAR] = LAYOUT_SCALAR};
    char class = buffer->object->register_class;
    HlslLayout chosen = lowerer->options->layout;
    bool holds_constants =
        class == 'b' || (buffer->object->class == OBJECT_CONSTANT_BUFFER && chosen == HLSL_LAYOUT_DX);
    Layout constants = lowerer->target->constant_layout ? lowerer->target->constant_layout : constant_layouts[chosen];
    return (Storage){.class = class == 'b' ? SpvStorageClassUniform : storage_buffer_class(lowerer),
                     .layout = holds_constants ? constants : structured_layout(lowerer),
                     .row_major = buffer->row_major,
                     .is_read_only = class != 'u'};
}

Storage address_storage(const Lowerer *lowerer, uint32_t alignment) {
    return (Storage){
        .class = SpvStorageClassPhysicalStorageBuffer, .layout = structured_layout(lowerer), .alignment = alignment};
}

static void mark_block(Lowerer *lowerer, Id block, bool is_storage_buffer) {
    bool is_old_form = is_storage_buffer && storage_buffer_class(lowerer) == SpvStorageClassUniform;
    module_decorate(lowerer->module, block, NO_MEMBER, is_old_form ? SpvDecorationBufferBlock : SpvDecorationBlock,
                    NULL, 0);
}

Id block_type(Lowerer *lowerer, Type *contents, Layout layout, const char *name) {
    Id block = struct_type(lowerer, contents, layout, name);
    mark_block(lowerer, block, false);
    return block;
}

static Id wrapped_in_block(Lowerer *lowerer, Id member, const char *name) {
    Id block = module_add_global(lowerer->module, SpvOpTypeStruct, 0, OPERANDS(member));
    module_id(lowerer->module, block)->name = name;
    module_decorate(lowerer->module, block, 0, SpvDecorationOffset, OPERANDS(0));
    mark_block(lowerer, block, true);
    return block;
}

Id counter_type(Lowerer *lowerer) {
    Id *type = shared_id(lowerer, "counter", NULL, 0);
    if (!*type)
        *type =
            wrapped_in_block(lowerer, lower_type(lowerer, scalar_type(lowerer, SCALAR_UINT)), "type.ACSBuffer.counter");
    return *type;
}

static Id buffer_block_type(Lowerer *lowerer, const Type *buffer) {
    Storage storage = buffer_storage(lowerer, buffer);
    Type *element = buffer->element ? buffer->element : scalar_type(lowerer, SCALAR_UINT);
    const char *name =
        text_format(lowerer->arena, "type.%s.%s", buffer->object->name, type_name(lowerer->arena, element));
    Id block;
    if (buffer->object->class == OBJECT_CONSTANT_BUFFER) {
        block = struct_type(lowerer, element, storage.layout, name);
        mark_block(lowerer, block, buffer->object->register_class != 'b');
    } else {
        block = wrapped_in_block(lowerer, stored_type(lowerer, type_array(lowerer->types, element, 0), storage), name);
        decorate_matrix(lowerer, block, 0, element, storage);
        if (lowerer->target->describes_types)
            describe_member(lowerer, block, 0, element, storage.row_major ? MODIFIER_ROW_MAJOR : 0, storage.layout);
    }
    for (uint32_t i = 0;
         buffer->object->register_class == 't' && i < module_definition(lowerer->module, block)->operand_count; i++)
        module_decorate(lowerer->module, block, i, SpvDecorationNonWritable, NULL, 0);
    return block;
}

Type *texel_type(Lowerer *lowerer, const Type *image) {
    Scalar scalar = image->element->scalar;
    const ScalarInfo *info = &scalar_info[scalar];
    if ((info->bits == 16 && !lowerer->target->has_min_precision) || scalar == SCALAR_BOOL)
        scalar = scalar_is_float(scalar) ? SCALAR_FLOAT : scalar_integer(32, info->is_signed);
    return type_vector(lowerer->types, scalar, 4);
}

SpvImageFormat default_format(const Lowerer *lowerer, const Type *image) {
#define FORMATS(bits, suffix)                                                                                          \
    {                                                                                                                  \
        SpvImageFormatR##bits##suffix, SpvImageFormatRg##bits##suffix, SpvImageFormatUnknown,                          \
            SpvImageFormatRgba##bits##suffix                                                                           \
    }
    static const SpvImageFormat formats[SCALAR_COUNT][4] = {[SCALAR_INT] = FORMATS(32, i),
                                                            [SCALAR_UINT] = FORMATS(32, ui),
                                                            [SCALAR_PACKED_INT8] = FORMATS(32, ui),
                                                            [SCALAR_PACKED_UINT8] = FORMATS(32, ui),
                                                            [SCALAR_FLOAT] = FORMATS(32, f),
                                                            [SCALAR_MIN12INT] = FORMATS(16, i),
                                                            [SCALAR_MIN16INT] = FORMATS(16, i),
                                                            [SCALAR_MIN16UINT] = FORMATS(16, ui),
                                                            [SCALAR_HALF] = FORMATS(16, f),
                                                            [SCALAR_MIN10FLOAT] = FORMATS(16, f),
                                                            [SCALAR_MIN16FLOAT] = FORMATS(16, f),
                                                            [SCALAR_SHORT_MIN12INT] = FORMATS(16, i),
                                                            [SCALAR_SHORT_MIN10FLOAT] = FORMATS(16, f),
                                                            [SCALAR_SHORT_MIN16INT] = FORMATS(16, i),
                                                            [SCALAR_SHORT_MIN16UINT] = FORMATS(16, ui),
                                                            [SCALAR_SHORT_MIN16FLOAT] = FORMATS(16, f),
                                                            [SCALAR_INT64] = {SpvImageFormatR64i},
                                                            [SCALAR_UINT64] = {SpvImageFormatR64ui}};
#undef FORMATS
    bool has_format = image->object->register_class == 'u' || image->object->form == SpvDimBuffer;
    if (!has_format || lowerer->options->unknown_image_format || !lowerer->target->has_image_formats)
        return SpvImageFormatUnknown;
    return formats[image->element->scalar][image->element->leaf_count - 1];
}

Id image_type(Lowerer *lowerer, const Type *image, SpvImageFormat format) {
    enum { MAY_BE_DEPTH = 2, SAMPLED = 1, STORAGE = 2 };
    const ObjectInfo *object = image->object;
    if (object->flags & OBJECT_FEEDBACK && !lowerer->target->has_dxil_operations)
        reject(lowerer, "Vulkan has no sampler feedback [vulkan-feedback]");
    if (image->element->scalar == SCALAR_DOUBLE && lowerer->target->has_image_formats)
        reject(lowerer, "a Vulkan image cannot hold doubles [vulkan-double-image]");
    Id scalar = lower_type(lowerer, scalar_type(lowerer, texel_type(lowerer, image)->scalar));
    bool is_sampled = object->register_class == 't' && object->form != SpvDimSubpassData;
    return module_intern(lowerer->module, SpvOpTypeImage, 0,
                         OPERANDS(scalar, object->form, MAY_BE_DEPTH, !!(object->flags & OBJECT_ARRAYED),
                                  !!(object->flags & OBJECT_MULTISAMPLED), is_sampled ? SAMPLED : STORAGE, format));
}

Id descriptor_type(Lowerer *lowerer, Type *resource) {
    if (!is_buffer(resource))
        return lower_type(lowerer, resource);
    if (resource->element && type_is_resource(resource->element))
        reject(lowerer, "a '%s' cannot hold resources [buffer-element]", resource->object->name);
    Id *block = &lowered_type(lowerer, resource)->block;
    if (!*block)
        *block = buffer_block_type(lowerer, resource);
    return *block;
}

// A struct may point to itself, so the pointer's id exists before what it points to.
static Id buffer_pointer_type(Lowerer *lowerer, Type *pointer) {
    Module *module = lowerer->module;
    Type *canonical = type_object(lowerer->types, pointer->object, pointer->element, 0, false);
    if (canonical != pointer)
        return lower_type(lowerer, canonical);
    Storage storage = address_storage(lowerer, 0);
    if (pointer->element->kind != TYPE_STRUCT || !pointer->element->has_odd_leaves)
        return pointer_type(lowerer, storage.class, stored_type(lowerer, pointer->element, storage));
    Id id = lowered_type(lowerer, pointer)->stored[LAYOUT_NONE][0] = module_new_id(module);
    instruction_append(&module->globals,
                       instruction_create(module, SpvOpTypeForwardPointer, 0, 0, OPERANDS(id, storage.class)));
    Id pointee = stored_type(lowerer, pointer->element, storage);
    Instruction *definition = instruction_create(module, SpvOpTypePointer, 0, id, OPERANDS(storage.class, pointee));
    instruction_append(&module->globals, definition);
    module_remember(module, definition);
    return id;
}

uint32_t patch_length(const Lowerer *lowerer, const Type *patch) {
    if (patch->length - 1 >= MOST_CONTROL_POINTS)
        reject(lowerer, "a patch must have from 1 to %d control points [control-points]", MOST_CONTROL_POINTS);
    return patch->length;
}

Id object_type(Lowerer *lowerer, Type *type) {
    Module *module = lowerer->module;
    switch (type->object->class) {
    case OBJECT_SAMPLER:
    case OBJECT_COMPARISON_SAMPLER: return module_intern(module, SpvOpTypeSampler, 0, NULL, 0);
    case OBJECT_IMAGE: {
        Id image = image_type(lowerer, type, default_format(lowerer, type));
        return type->object->flags & OBJECT_WITH_SAMPLER
                   ? module_intern(module, SpvOpTypeSampledImage, 0, OPERANDS(image))
                   : image;
    }
    case OBJECT_ACCELERATION_STRUCTURE: return module_intern(module, SpvOpTypeAccelerationStructureKHR, 0, NULL, 0);
    case OBJECT_RAY_QUERY: return module_intern(module, SpvOpTypeRayQueryKHR, 0, NULL, 0);
    case OBJECT_HIT_OBJECT: return module_intern(module, DIRECT3D_HIT_OBJECT_TYPE, 0, NULL, 0);
    case OBJECT_PATCH:
        return lower_type(lowerer, type_array(lowerer->types, type->element, patch_length(lowerer, type)));
    case OBJECT_BUFFER_POINTER: return buffer_pointer_type(lowerer, type);
    case OBJECT_STREAM:
    case OBJECT_HEAP:
    case OBJECT_HEAP_ELEMENT:
        reject(lowerer, "a %s cannot be kept in a variable [object-in-variable]", type->object->name);
    default: break;
    }
    SpvStorageClass class = buffer_storage(lowerer, type).class;
    Id pointer = pointer_type(lowerer, class, descriptor_type(lowerer, type));
    if (!has_counter(lowerer, type))
        return pointer;
    return module_add_global(module, SpvOpTypeStruct, 0,
                             OPERANDS(pointer, pointer_type(lowerer, class, counter_type(lowerer))));
}

// Gives each resource of a DXIL job its registers and its shape. HLSL's front end has left both in the module. For
// other sources they follow from the set and the binding, by the rule in docs/dxil.md.
#include "reflect/reflector.h"

#include "ir/names.h"

#include <ctype.h>

enum {
    SHADER_RECORD_SPACE = 998,
    PUSH_CONSTANT_SPACE = 999,
    ARRAY_SPACES_OF_A_SET = 1000,
    SPACES_OF_AN_ALIAS = 100000
};

static const char *type_name_of(Arena *arena, const ResourceShape *shape, ResourceClass resource_class) {
    static const char *const names[] = {[KIND_NONE] = "",
                                        [KIND_TEXTURE_1D] = "Texture1D",
                                        [KIND_TEXTURE_2D] = "Texture2D",
                                        [KIND_TEXTURE_2D_MS] = "Texture2DMS",
                                        [KIND_TEXTURE_3D] = "Texture3D",
                                        [KIND_TEXTURE_CUBE] = "TextureCube",
                                        [KIND_TEXTURE_1D_ARRAY] = "Texture1DArray",
                                        [KIND_TEXTURE_2D_ARRAY] = "Texture2DArray",
                                        [KIND_TEXTURE_2D_MS_ARRAY] = "Texture2DMSArray",
                                        [KIND_TEXTURE_CUBE_ARRAY] = "TextureCubeArray",
                                        [KIND_TYPED_BUFFER] = "Buffer",
                                        [KIND_RAW_BUFFER] = "ByteAddressBuffer",
                                        [KIND_CONSTANT_BUFFER] = "cbuffer",
                                        [KIND_SAMPLER] = "SamplerState",
                                        [KIND_ACCELERATION_STRUCTURE] = "RaytracingAccelerationStructure"};
    if (shape->flags & RESOURCE_COMPARES)
        return "SamplerComparisonState";
    return resource_class == CLASS_UAV ? text_format(arena, "RW%s", names[shape->kind]) : names[shape->kind];
}

// The number of resources so far with the same binding and register class. They are the last in the list.
static uint32_t alias_count(const Reflection *reflection, const ReflectedResource *resource, char letter) {
    uint32_t count = 0;
    for (uint32_t i = reflection->resources.count; i > 0; i--) {
        const ReflectedResource *other = &reflection->resources.items[i - 1];
        if (other->set != resource->set || other->binding != resource->binding)
            break;
        count += other->hlsl && other->hlsl->register_class == letter;
    }
    return count;
}

// An array has a space of its own, since it takes a register for each element but only one binding. So has an alias,
// since no two ranges may overlap.
static void place(Arena *arena, const Reflection *reflection, ReflectedResource *resource,
                  ResourceClass resource_class) {
    bool is_array = resource->type.dimensions.count;
    HlslFacts *facts = NEW(arena, HlslFacts);
    *facts = (HlslFacts){.name = resource->name,
                         .type_name = type_name_of(arena, &resource->shape, resource_class),
                         .register_class = REGISTER_LETTERS[resource_class],
                         .has_register = resource->binding != REFLECTED_NONE,
                         .register_index = is_array ? 0 : resource->binding,
                         .register_space = is_array ? (resource->set + 1) * ARRAY_SPACES_OF_A_SET + resource->binding
                                                    : resource->set};
    facts->register_space += alias_count(reflection, resource, facts->register_class) * SPACES_OF_AN_ALIAS;
    resource->hlsl = facts;
}

// A format's name spells it out: "Rg16Snorm", "R11fG11fB10f".
static void apply_format(ResourceShape *shape, const char *format) {
    shape->lanes = 0;
    for (const char *letter = format; *letter && *letter != 'S'; letter++)
        shape->lanes += strchr("rgba", tolower(*letter)) != NULL;
    if (shape->element == ELEMENT_FLOAT32 && !text_ends_with(format, "f"))
        shape->element = normalized_element(32, text_ends_with(format, "Snorm"));
}

static ResourceShape image_shape(const ReflectedImage *image, bool is_storage) {
    bool is_layers = is_storage && image->dimension == SpvDimCube;
    ResourceShape shape = {
        .kind = is_layers ? KIND_TEXTURE_2D_ARRAY : image_kind(image->dimension, image->arrayed, image->multisampled),
        .element =
            element_type(image->texel.bits, image->texel.kind == REFLECTED_FLOAT, image->texel.kind == REFLECTED_INT),
        .lanes = image->texel.bits == 64 ? 1 : 4};
    if (image->format && image_format_name(image->format))
        apply_format(&shape, image_format_name(image->format));
    return shape;
}

static ResourceShape constants_shape(const ReflectedType *type) {
    return (ResourceShape){.kind = KIND_CONSTANT_BUFFER, .flags = RESOURCE_IS_BLOCK, .size = type->structure->size};
}

static bool is_coherent(const Module *module, Id variable) {
    const Id holders[] = {variable, without_arrays(module, pointee_of(module, variable))->result};
    for (size_t i = 0; i < COUNT_OF(holders); i++)
        for (const Decoration *item = module_id(module, holders[i])->decorations; item; item = item->next)
            if (item->kind == SpvDecorationCoherent || item->kind == SpvDecorationVolatile)
                return true;
    return false;
}

// CLASS_COUNT if Direct3D has nothing like it.
static ResourceClass give_shape(ReflectedResource *resource) {
    switch (resource->kind) {
    case DESCRIPTOR_SAMPLER: resource->shape.kind = KIND_SAMPLER; return CLASS_SAMPLER;
    case DESCRIPTOR_UNIFORM_BUFFER: resource->shape = constants_shape(&resource->type); return CLASS_CBV;
    case DESCRIPTOR_ACCELERATION_STRUCTURE: resource->shape.kind = KIND_ACCELERATION_STRUCTURE; return CLASS_SRV;
    case DESCRIPTOR_STORAGE_BUFFER:
        resource->shape.kind = KIND_RAW_BUFFER;
        return resource->writable ? CLASS_UAV : CLASS_SRV;
    default: break;
    }
    bool is_storage = resource->kind == DESCRIPTOR_STORAGE_IMAGE || resource->kind == DESCRIPTOR_STORAGE_TEXEL_BUFFER;
    if (resource->image)
        resource->shape = image_shape(resource->image, is_storage);
    return !resource->shape.kind ? CLASS_COUNT : is_storage ? CLASS_UAV : CLASS_SRV;
}

typedef struct Mapper {
    Arena *arena;
    const Module *module;
    Reflection *reflection;
    const bool *compares; // once it is needed
} Mapper;

static void add_mapped(Mapper *mapper, ReflectedResource resource) {
    ResourceClass resource_class = give_shape(&resource);
    if (resource_class == CLASS_SAMPLER && !mapper->compares)
        mapper->compares = find_comparisons(mapper->arena, mapper->module);
    if (resource_class == CLASS_SAMPLER && mapper->compares[resource.variable])
        resource.shape.flags |= RESOURCE_COMPARES;
    if (resource_class == CLASS_UAV && is_coherent(mapper->module, resource.variable))
        resource.shape.flags |= RESOURCE_COHERENT;
    resource.shape.order = mapper->reflection->resources.count;
    resource.counter = NULL;
    if (resource_class != CLASS_COUNT)
        place(mapper->arena, mapper->reflection, &resource, resource_class);
    ARRAY_PUSH(mapper->arena, mapper->reflection->resources, resource);
}

static void add_halves(Mapper *mapper, ReflectedResource resource) {
    resource.kind = DESCRIPTOR_SAMPLED_IMAGE;
    add_mapped(mapper, resource);
    resource.kind = DESCRIPTOR_SAMPLER;
    resource.name = text_format(mapper->arena, "%s_sampler", resource.name);
    resource.image = NULL;
    add_mapped(mapper, resource);
}

static void add_declared(Mapper *mapper, ReflectedResource resource, const Decoration *shape) {
    memcpy(&resource.shape, shape->values, sizeof resource.shape);
    bool has_register = resource.hlsl->has_register;
    resource.set = has_register ? resource.hlsl->register_space : 0;
    resource.binding = has_register ? resource.hlsl->register_index : REFLECTED_NONE;
    ARRAY_PUSH(mapper->arena, mapper->reflection->resources, resource);
}

static void add_blocks(Mapper *mapper, const ReflectedBlocks *blocks, uint32_t space) {
    FOR_EACH(const ReflectedBlock, block, *blocks)
        add_mapped(mapper, (ReflectedResource){.name = block->name,
                                               .kind = DESCRIPTOR_UNIFORM_BUFFER,
                                               .set = space,
                                               .count = 1,
                                               .type = block->type,
                                               .attachment_index = REFLECTED_NONE,
                                               .location = REFLECTED_NONE,
                                               .used = block->used,
                                               .readable = true,
                                               .variable = block->variable});
}

static bool is_counting(const Module *module, const Instruction *instruction) {
    return instruction->opcode == SpvOpExtInst && instruction->operands[1] == DX_BUFFER_UPDATE_COUNTER &&
           text_equal((const char *)module_definition(module, instruction->operands[0])->operands, DIRECT3D_SET);
}

// A counter is part of its buffer's view.
static void link_counter(const Module *module, Reflection *reflection, const Instruction *counting) {
    Id variable = root_of_descriptor(module, module_definition(module, counting->operands[2]));
    FOR_EACH(ReflectedResource, buffer, reflection->resources)
        if (buffer->variable == variable)
            buffer->counter = buffer;
}

void reflect_registers(Arena *arena, const Module *module, Reflection *reflection) {
    Mapper mapper = {arena, module, reflection, NULL};
    Reflection vulkan = *reflection;
    memset(&reflection->resources, 0, sizeof reflection->resources);
    FOR_EACH(const ReflectedResource, resource, vulkan.resources) {
        const Decoration *shape =
            module_find_decoration(module, resource->variable, NO_MEMBER, (SpvDecoration)DECORATION_RESOURCE_SHAPE);
        if (shape)
            add_declared(&mapper, *resource, shape);
        else if (resource->kind == DESCRIPTOR_COMBINED_IMAGE_SAMPLER)
            add_halves(&mapper, *resource);
        else
            add_mapped(&mapper, *resource);
    }
    add_blocks(&mapper, &reflection->push_constants, PUSH_CONSTANT_SPACE);
    add_blocks(&mapper, &reflection->shader_records, SHADER_RECORD_SPACE);
    sort_resources(reflection);
    for (const Function *function = module->first_function; function; function = function->next)
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTRUCTION(instruction, block->code)
                if (is_counting(module, instruction))
                    link_counter(module, reflection, instruction);
}

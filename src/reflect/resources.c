#include "reflect/reflector.h"

#include <stdlib.h>

// SPV_QCOM_image_processing, which is newer than the oldest SPIR-V headers that Kiln builds with.
enum { WEIGHT_TEXTURE_QCOM = 4487, BLOCK_MATCH_TEXTURE_QCOM = 4488 };

static bool is_decorated(const Module *module, Id id, SpvDecoration kind) {
    return module_find_decoration(module, id, NO_MEMBER, kind) != NULL;
}

// GLSL's `readonly buffer` decorates each member, and HLSL's StructuredBuffer does too.
static bool applies_throughout(const Module *module, Id variable, const Instruction *element, SpvDecoration kind) {
    uint32_t members = 0;
    for (const Decoration *item = module_id(module, element->result)->decorations; item; item = item->next)
        members += item->kind == kind && item->member != NO_MEMBER;
    return is_decorated(module, variable, kind) || (members && members >= element->operand_count);
}

// A GLSL block with no instance name is known by the block's name.
static const char *variable_name(const Module *module, Id variable, const ReflectedType *type) {
    const IdInfo *info = module_id(module, variable);
    const char *name = name_or_empty(info->facts && info->facts->name ? info->facts->name : info->name);
    return *name || !type->structure ? name : type->structure->name;
}

static DescriptorKind describe_image(Reflector *reflector, const Instruction *type, ReflectedResource *resource) {
    bool combined = type->opcode == SpvOpTypeSampledImage;
    const uint32_t *operands = (combined ? module_definition(reflector->module, type->operands[0]) : type)->operands;
    ReflectedImage *image = NEW(reflector->arena, ReflectedImage);
    *image = (ReflectedImage){.texel = reflect_type(reflector, operands[0]),
                              .dimension = operands[1],
                              .depth = operands[2] == 1,
                              .arrayed = operands[3],
                              .multisampled = operands[4],
                              .format = operands[6]};
    resource->image = image;
    bool storage = operands[5] == 2;
    if (image->dimension == SpvDimBuffer)
        return storage ? DESCRIPTOR_STORAGE_TEXEL_BUFFER : DESCRIPTOR_UNIFORM_TEXEL_BUFFER;
    if (image->dimension == SpvDimSubpassData)
        return DESCRIPTOR_INPUT_ATTACHMENT;
    if (!combined && is_decorated(reflector->module, resource->variable, (SpvDecoration)WEIGHT_TEXTURE_QCOM))
        return DESCRIPTOR_SAMPLE_WEIGHT_IMAGE;
    if (!combined && is_decorated(reflector->module, resource->variable, (SpvDecoration)BLOCK_MATCH_TEXTURE_QCOM))
        return DESCRIPTOR_BLOCK_MATCH_IMAGE;
    return combined ? DESCRIPTOR_COMBINED_IMAGE_SAMPLER : storage ? DESCRIPTOR_STORAGE_IMAGE : DESCRIPTOR_SAMPLED_IMAGE;
}

static DescriptorKind describe_kind(Reflector *reflector, SpvStorageClass storage, const Instruction *element,
                                    ReflectedResource *resource) {
    if (storage == SpvStorageClassStorageBuffer ||
        is_decorated(reflector->module, element->result, SpvDecorationBufferBlock))
        return DESCRIPTOR_STORAGE_BUFFER;
    if (storage != SpvStorageClassUniformConstant)
        return storage == SpvStorageClassUniform ? DESCRIPTOR_UNIFORM_BUFFER : DESCRIPTOR_ATOMIC_COUNTER;
    switch (element->opcode) {
    case SpvOpTypeSampler: return DESCRIPTOR_SAMPLER;
    case SpvOpTypeAccelerationStructureKHR: return DESCRIPTOR_ACCELERATION_STRUCTURE;
    case SpvOpTypeImage:
    case SpvOpTypeSampledImage: return describe_image(reflector, element, resource);
    default: return DESCRIPTOR_UNIFORM;
    }
}

static bool is_storage(DescriptorKind kind) {
    return kind == DESCRIPTOR_STORAGE_BUFFER || kind == DESCRIPTOR_STORAGE_IMAGE ||
           kind == DESCRIPTOR_STORAGE_TEXEL_BUFFER || kind == DESCRIPTOR_ATOMIC_COUNTER;
}

static ReflectedResource reflect_resource(Reflector *reflector, const Instruction *variable, bool used) {
    const Module *module = reflector->module;
    Id id = variable->result;
    const Instruction *element = without_arrays(module, pointee_of(module, id));
    uint32_t set = decoration_value(module, id, NO_MEMBER, SpvDecorationDescriptorSet);
    ReflectedResource resource = {.type = reflect_type(reflector, pointee_of(module, id)),
                                  .set = set == REFLECTED_NONE ? 0 : set,
                                  .binding = decoration_value(module, id, NO_MEMBER, SpvDecorationBinding),
                                  .count = 1,
                                  .attachment_index =
                                      decoration_value(module, id, NO_MEMBER, SpvDecorationInputAttachmentIndex),
                                  .location = decoration_value(module, id, NO_MEMBER, SpvDecorationLocation),
                                  .used = used,
                                  .readable = !applies_throughout(module, id, element, SpvDecorationNonReadable),
                                  .hlsl = module_id(module, id)->facts,
                                  .variable = id};
    resource.name = variable_name(module, id, &resource.type);
    resource.kind = describe_kind(reflector, variable->operands[0], element, &resource);
    resource.writable = is_storage(resource.kind) && !applies_throughout(module, id, element, SpvDecorationNonWritable);
    FOR_EACH(const ReflectedDimension, dimension, resource.type.dimensions)
        resource.count *= dimension->length;
    return resource;
}

static int compare_resources(const void *left, const void *right) {
    const ReflectedResource *a = left, *b = right;
    if (a->set != b->set)
        return a->set < b->set ? -1 : 1;
    if (a->binding != b->binding)
        return a->binding < b->binding ? -1 : 1;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    int order = strcmp(a->name, b->name);
    return order ? order : a->variable < b->variable ? -1 : 1;
}

void sort_resources(Reflection *reflection) {
    if (reflection->resources.count)
        qsort(reflection->resources.items, reflection->resources.count, sizeof(ReflectedResource), compare_resources);
}

// Without -fspv-reflect, DXC and glslang tie a counter to its buffer only by name.
static bool is_counter_of(const Module *module, const ReflectedResource *counter, const ReflectedResource *buffer) {
    Id named = buffer->hlsl ? buffer->hlsl->counter
                            : decoration_value(module, buffer->variable, NO_MEMBER, SpvDecorationCounterBuffer);
    if (named != REFLECTED_NONE)
        return counter->variable == named;
    static const char prefix[] = "counter.var.";
    if (text_starts_with(counter->name, prefix))
        return text_equal(counter->name + strlen(prefix), buffer->name);
    return text_starts_with(counter->name, buffer->name) && text_equal(counter->name + strlen(buffer->name), "@count");
}

static void link_counters(const Module *module, Reflection *reflection) {
    FOR_EACH(ReflectedResource, buffer, reflection->resources)
        if (buffer->kind == DESCRIPTOR_STORAGE_BUFFER && buffer->writable)
            FOR_EACH(const ReflectedResource, counter, reflection->resources)
                if (counter->kind == DESCRIPTOR_STORAGE_BUFFER && is_counter_of(module, counter, buffer))
                    buffer->counter = counter;
}

static void add_block(Reflector *reflector, ReflectedBlocks *blocks, const Instruction *variable, bool used) {
    ReflectedType type = reflect_type(reflector, pointee_of(reflector->module, variable->result));
    if (type.structure)
        ARRAY_PUSH(
            reflector->arena, *blocks,
            (ReflectedBlock){variable_name(reflector->module, variable->result, &type), type, used, variable->result});
}

void reflect_resources(Reflector *reflector, const bool *used) {
    Reflection *reflection = reflector->reflection;
    bool is_kernel = reflector->module->memory_model == SpvMemoryModelOpenCL;
    FOR_EACH_INSTRUCTION(global, reflector->module->globals) {
        if (global->opcode != SpvOpVariable || is_kernel)
            continue;
        switch (global->operands[0]) {
        case SpvStorageClassUniformConstant:
        case SpvStorageClassUniform:
        case SpvStorageClassStorageBuffer:
        case SpvStorageClassAtomicCounter:
            ARRAY_PUSH(reflector->arena, reflection->resources,
                       reflect_resource(reflector, global, used[global->result]));
            break;
        case SpvStorageClassPushConstant:
            add_block(reflector, &reflection->push_constants, global, used[global->result]);
            break;
        case SpvStorageClassShaderRecordBufferKHR:
            add_block(reflector, &reflection->shader_records, global, used[global->result]);
            break;
        default: break;
        }
    }
    sort_resources(reflection);
    link_counters(reflector->module, reflection);
}

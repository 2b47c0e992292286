#include "cost/vulkan/descriptors.h"

#include "spirv/raw.h"

enum { UNBOUNDED_COUNT = 1024 };

typedef struct NewBinding {
    bool is_used;
    uint32_t set, binding;
} NewBinding;

static VkDescriptorType descriptor_type(DescriptorKind kind) {
    switch (kind) {
    case DESCRIPTOR_SAMPLER: return VK_DESCRIPTOR_TYPE_SAMPLER;
    case DESCRIPTOR_COMBINED_IMAGE_SAMPLER: return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    case DESCRIPTOR_SAMPLED_IMAGE: return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    case DESCRIPTOR_STORAGE_IMAGE: return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    case DESCRIPTOR_UNIFORM_TEXEL_BUFFER: return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    case DESCRIPTOR_STORAGE_TEXEL_BUFFER: return VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    case DESCRIPTOR_UNIFORM_BUFFER: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case DESCRIPTOR_STORAGE_BUFFER: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    case DESCRIPTOR_INPUT_ATTACHMENT: return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    case DESCRIPTOR_ACCELERATION_STRUCTURE: return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    default: return VK_DESCRIPTOR_TYPE_MAX_ENUM;
    }
}

// Resources come sorted by set, binding and kind, so those that share a descriptor follow one another.
static NewBinding add_resource(Arena *arena, DescriptorPlan *plan, const ReflectedResource *resource,
                               const ReflectedResource *last, VkShaderStageFlags stage) {
    bool shares_set = last && last->set == resource->set;
    if (!shares_set)
        ARRAY_PUSH(arena, plan->sets, (SetBindings){0});
    SetBindings *set = &ARRAY_LAST(plan->sets);
    if (!shares_set || last->binding != resource->binding || last->kind != resource->kind)
        ARRAY_PUSH(arena, *set,
                   (VkDescriptorSetLayoutBinding){set->count, descriptor_type(resource->kind), 0, stage, NULL});
    uint32_t *count = &ARRAY_LAST(*set).descriptorCount;
    *count = MAX(*count, resource->count ? resource->count : UNBOUNDED_COUNT);
    return (NewBinding){true, plan->sets.count - 1, set->count - 1};
}

// Returns how many numbers it has replaced.
static uint32_t renumber(Bytes binary, const NewBinding *numbers) {
    uint32_t count = 0;
    FOR_EACH_RAW(instruction, binary) {
        if (raw_opcode(instruction) == SpvOpFunction)
            break;
        if (raw_opcode(instruction) != SpvOpDecorate || !numbers[instruction[1]].is_used ||
            (instruction[2] != SpvDecorationDescriptorSet && instruction[2] != SpvDecorationBinding))
            continue;
        const NewBinding *own = &numbers[instruction[1]];
        ((uint32_t *)instruction)[3] = instruction[2] == SpvDecorationBinding ? own->binding : own->set;
        count++;
    }
    return count;
}

const char *plan_descriptors(Arena *arena, const Reflection *reflection, Bytes binary, VkShaderStageFlags stage,
                             DescriptorPlan *plan) {
    NewBinding *numbers = NEW_ARRAY(arena, NewBinding, reflection->module->ids.count);
    const ReflectedResource *last = NULL;
    uint32_t used_count = 0;
    *plan = (DescriptorPlan){.binary = bytes_copy(arena, binary)};
    FOR_EACH(const ReflectedResource, resource, reflection->resources) {
        if (!resource->used)
            continue;
        if (descriptor_type(resource->kind) == VK_DESCRIPTOR_TYPE_MAX_ENUM)
            return text_format(arena, "Kiln lays out no resource of the kind %s", descriptor_kind_name(resource->kind));
        numbers[resource->variable] = add_resource(arena, plan, resource, last, stage);
        last = resource;
        used_count++;
    }
    FOR_EACH(const ReflectedBlock, block, reflection->push_constants)
        if (block->used)
            plan->push_constant_size = MAX(plan->push_constant_size, ROUND_UP(block->type.structure->size, 4));
    return renumber(plan->binary, numbers) == 2 * used_count ? NULL : "a resource has no set and binding of its own";
}

// The descriptor sets and push constants of a pipeline, from a module's reflection.
//
// A module may have resources of two kinds at one binding, or more spaces than a GPU has sets, so those that the entry
// point uses are numbered anew, without gaps.
#pragma once

#include "cost/vulkan/driver.h"
#include "reflect/reflect.h"

typedef ARRAY(VkDescriptorSetLayoutBinding) SetBindings;

typedef struct DescriptorPlan {
    ARRAY(SetBindings) sets;
    uint32_t push_constant_size;
    Bytes binary; // the module with the new numbers
} DescriptorPlan;

// Returns NULL, or why there can be no such layout.
const char *plan_descriptors(Arena *arena, const Reflection *reflection, Bytes binary, VkShaderStageFlags stage,
                             DescriptorPlan *plan);

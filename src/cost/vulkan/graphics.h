// The fixed state of a graphics pipeline, chosen so that the driver can leave out none of the measured stage's work.
#pragma once

#include "cost/vulkan/driver.h"
#include "reflect/reflect.h"

// Fills in the state, and makes the render pass, which the caller destroys.
VkResult describe_graphics(Arena *arena, const VulkanDriver *driver, const Reflection *measured,
                           const EntryPoint *entry, VkGraphicsPipelineCreateInfo *info);

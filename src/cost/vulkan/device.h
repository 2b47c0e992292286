// A device with every feature that shaders can use, and the check of a module against them.
#pragma once

#include "cost/vulkan/driver.h"
#include "ir/module.h"

// Does nothing if there is one.
VkResult device_create(VulkanDriver *driver);
// NULL, or the name of something that the module needs and the device lacks.
const char *device_missing_feature(Arena *arena, const VulkanDriver *driver, const Module *module);

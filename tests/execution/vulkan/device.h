// The first Vulkan 1.3 device, with all its shader features on.
#pragma once

#include "ir/module.h"

#include <vulkan/vulkan.h>

typedef struct Features {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh;
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic_float;
    VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT image_int64;
    VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR barycentric;
    VkPhysicalDeviceComputeShaderDerivativesFeaturesNV derivatives;
    VkPhysicalDeviceShaderClockFeaturesKHR clock;
    VkPhysicalDeviceAccelerationStructureFeaturesKHR scenes;
    VkPhysicalDeviceRayQueryFeaturesKHR ray_queries;
    VkPhysicalDeviceRayTracingPipelineFeaturesKHR ray_pipelines;
} Features;

// It points into itself, so it may not move.
typedef struct Device {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice handle;
    VkQueue queue;
    VkPhysicalDeviceProperties2 properties;
    VkPhysicalDeviceSubgroupProperties subgroups;
    VkPhysicalDeviceRayTracingPipelinePropertiesKHR rays;
    Features features;
    Strings extensions; // those that are on
} Device;

// The loader exports no function of an extension.
#define EXTENDED(handle, function) ((PFN_##function)vkGetDeviceProcAddr(handle, #function))

bool device_open(Device *device, Arena *arena);
void device_close(Device *device);
// The name of something that the module needs and the device lacks, or NULL.
const char *device_lacks(const Device *device, const Module *module);

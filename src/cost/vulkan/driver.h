// A Vulkan driver and one of its GPUs. Only a worker opens one, since a driver may crash or hang.
#pragma once

#include "base/hash.h"
#include "base/strings.h"

#define VK_NO_PROTOTYPES
#include <uv.h>
#include <vulkan/vulkan_core.h>

// clang-format off
#define VULKAN_FUNCTIONS(X) \
    X(DestroyInstance) X(EnumeratePhysicalDevices) X(EnumerateDeviceExtensionProperties) \
    X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceFeatures2) X(CreateDevice) \
    X(DestroyDevice) X(CreateDescriptorSetLayout) X(DestroyDescriptorSetLayout) X(CreatePipelineLayout) \
    X(DestroyPipelineLayout) X(CreateShaderModule) X(DestroyShaderModule) X(CreateRenderPass) X(DestroyRenderPass) \
    X(CreateComputePipelines) X(CreateGraphicsPipelines) X(DestroyPipeline) X(GetPipelineExecutablePropertiesKHR) \
    X(GetPipelineExecutableStatisticsKHR) X(GetPipelineExecutableInternalRepresentationsKHR)
// clang-format on

typedef struct Gpu {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceDriverProperties driver;
    Strings extensions;
} Gpu;

// `{.arena = arena}` is a closed one.
typedef struct VulkanDriver {
#define DECLARE(name) PFN_vk##name name;
    VULKAN_FUNCTIONS(DECLARE)
#undef DECLARE
    Arena *arena;
    uv_lib_t loader; // never closed: drivers leave threads and handlers behind
    VkInstance instance;
    Strings usable_names; // of all the GPUs that give statistics
    Gpu gpu;
    bool is_simulated;                   // it is an AMD family that the machine need not have
    VkDevice device;                     // set by device_create
    VkPhysicalDeviceFeatures2 *features; // those that the device has, in a chain
} VulkanDriver;

// `name` is an AMD family, part of a GPU's name, or NULL for the best. Returns NULL, or a message.
const char *driver_open(VulkanDriver *driver, const char *name);
void driver_close(VulkanDriver *driver);

// Its name and version.
const char *driver_description(const VulkanDriver *driver);
// Stands for all that its results depend on besides the pipeline.
Hash driver_identity(const VulkanDriver *driver);

static inline bool gpu_has_extension(const Gpu *gpu, const char *name) {
    return strings_find(gpu->extensions, name) >= 0;
}

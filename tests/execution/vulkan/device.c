#include "device.h"

#include "base/strings.h"

#include <stddef.h>

typedef struct Extension {
    const char *spirv;
    const char *vulkan; // NULL if Vulkan 1.3 has it
    VkStructureType features;
    size_t offset;
} Extension;

#define FEATURES(type, member) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type, offsetof(Features, member)

// A module that uses any other extension is skipped.
static const Extension extensions[] = {
    {.spirv = "SPV_KHR_16bit_storage"},
    {.spirv = "SPV_KHR_8bit_storage"},
    {.spirv = "SPV_KHR_float_controls"},
    {.spirv = "SPV_KHR_integer_dot_product"},
    {.spirv = "SPV_KHR_multiview"},
    {.spirv = "SPV_KHR_non_semantic_info"},
    {.spirv = "SPV_KHR_physical_storage_buffer"},
    {.spirv = "SPV_KHR_shader_draw_parameters"},
    {.spirv = "SPV_KHR_storage_buffer_storage_class"},
    {.spirv = "SPV_KHR_terminate_invocation"},
    {.spirv = "SPV_KHR_vulkan_memory_model"},
    {.spirv = "SPV_EXT_demote_to_helper_invocation"},
    {.spirv = "SPV_EXT_descriptor_indexing"},
    {.spirv = "SPV_EXT_shader_viewport_index_layer"},
    {.spirv = "SPV_EXT_shader_stencil_export", .vulkan = "VK_EXT_shader_stencil_export"},
    {.spirv = "SPV_GOOGLE_hlsl_functionality1", .vulkan = "VK_GOOGLE_hlsl_functionality1"},
    {.spirv = "SPV_GOOGLE_user_type", .vulkan = "VK_GOOGLE_user_type"},
    {"SPV_EXT_mesh_shader", "VK_EXT_mesh_shader", FEATURES(MESH_SHADER_FEATURES_EXT, mesh)},
    {"SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float",
     FEATURES(SHADER_ATOMIC_FLOAT_FEATURES_EXT, atomic_float)},
    {"SPV_EXT_shader_image_int64", "VK_EXT_shader_image_atomic_int64",
     FEATURES(SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT, image_int64)},
    {"SPV_KHR_fragment_shader_barycentric", "VK_KHR_fragment_shader_barycentric",
     FEATURES(FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR, barycentric)},
    {"SPV_KHR_compute_shader_derivatives", "VK_KHR_compute_shader_derivatives",
     FEATURES(COMPUTE_SHADER_DERIVATIVES_FEATURES_NV, derivatives)},
    {"SPV_KHR_shader_clock", "VK_KHR_shader_clock", FEATURES(SHADER_CLOCK_FEATURES_KHR, clock)},
    {"SPV_KHR_ray_query", "VK_KHR_ray_query", FEATURES(RAY_QUERY_FEATURES_KHR, ray_queries)},
    {"SPV_KHR_ray_tracing", "VK_KHR_ray_tracing_pipeline", FEATURES(RAY_TRACING_PIPELINE_FEATURES_KHR, ray_pipelines)},
    // Those two rest on these.
    {"", "VK_KHR_acceleration_structure", FEATURES(ACCELERATION_STRUCTURE_FEATURES_KHR, scenes)},
    {.spirv = "", .vulkan = "VK_KHR_deferred_host_operations"},
};

typedef struct Requirement {
    SpvCapability capability;
    const char *name;
    size_t offset;
} Requirement;

#define NEEDS(capability, member)                                                                                      \
    { SpvCapability##capability, #capability, offsetof(Features, member) }

static const Requirement requirements[] = {
    NEEDS(Geometry, core.features.geometryShader),
    NEEDS(Tessellation, core.features.tessellationShader),
    NEEDS(Float16, v12.shaderFloat16),
    NEEDS(Float64, core.features.shaderFloat64),
    NEEDS(Int8, v12.shaderInt8),
    NEEDS(Int16, core.features.shaderInt16),
    NEEDS(Int64, core.features.shaderInt64),
    NEEDS(Int64Atomics, v12.shaderBufferInt64Atomics),
    NEEDS(MinLod, core.features.shaderResourceMinLod),
    NEEDS(SparseResidency, core.features.shaderResourceResidency),
    NEEDS(StorageImageMultisample, core.features.shaderStorageImageMultisample),
    NEEDS(StorageImageReadWithoutFormat, core.features.shaderStorageImageReadWithoutFormat),
    NEEDS(StorageBuffer16BitAccess, v11.storageBuffer16BitAccess),
    NEEDS(StorageInputOutput16, v11.storageInputOutput16),
    NEEDS(ShaderNonUniform, v12.shaderSampledImageArrayNonUniformIndexing),
    NEEDS(RuntimeDescriptorArray, v12.runtimeDescriptorArray),
    NEEDS(PhysicalStorageBufferAddresses, v12.bufferDeviceAddress),
    NEEDS(VulkanMemoryModel, v12.vulkanMemoryModel),
    NEEDS(DemoteToHelperInvocation, v13.shaderDemoteToHelperInvocation),
};

static void chain_features(Features *features, VkStructureType type, size_t offset) {
    VkBaseOutStructure *added = (VkBaseOutStructure *)((char *)features + offset);
    *added = (VkBaseOutStructure){type, features->core.pNext};
    features->core.pNext = added;
}

static void choose_features(Device *device, Arena *arena) {
    Features *features = &device->features;
    features->core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    chain_features(features, FEATURES(VULKAN_1_1_FEATURES, v11));
    chain_features(features, FEATURES(VULKAN_1_2_FEATURES, v12));
    chain_features(features, FEATURES(VULKAN_1_3_FEATURES, v13));
    uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(device->physical, NULL, &count, NULL);
    VkExtensionProperties *offered = NEW_ARRAY(arena, VkExtensionProperties, count);
    vkEnumerateDeviceExtensionProperties(device->physical, NULL, &count, offered);
    for (const Extension *extension = extensions; extension < extensions + COUNT_OF(extensions); extension++) {
        for (uint32_t i = 0; i < count && extension->vulkan; i++) {
            if (!text_equal(offered[i].extensionName, extension->vulkan))
                continue;
            ARRAY_PUSH(arena, device->extensions, extension->vulkan);
            if (extension->features)
                chain_features(features, extension->features, extension->offset);
        }
    }
    vkGetPhysicalDeviceFeatures2(device->physical, &features->core);
    features->mesh.primitiveFragmentShadingRateMeshShader = VK_FALSE;
}

bool device_open(Device *device, Arena *arena) {
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    uint32_t count = 1;
    if (vkCreateInstance(&instance, NULL, &device->instance) != VK_SUCCESS ||
        vkEnumeratePhysicalDevices(device->instance, &count, &device->physical) < 0 || !count)
        return false;
    device->rays.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR;
    device->subgroups.pNext = &device->rays;
    device->subgroups.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES;
    device->properties = (VkPhysicalDeviceProperties2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                                       .pNext = &device->subgroups};
    vkGetPhysicalDeviceProperties2(device->physical, &device->properties);
    if (device->properties.properties.apiVersion < VK_API_VERSION_1_3)
        return false;
    choose_features(device, arena);
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &device->features.core,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = device->extensions.count,
                               .ppEnabledExtensionNames = device->extensions.items};
    if (vkCreateDevice(device->physical, &info, NULL, &device->handle) != VK_SUCCESS)
        return false;
    vkGetDeviceQueue(device->handle, 0, 0, &device->queue);
    return true;
}

void device_close(Device *device) {
    if (device->handle)
        vkDestroyDevice(device->handle, NULL);
    if (device->instance)
        vkDestroyInstance(device->instance, NULL);
}

static bool has_extension(const Device *device, const char *name) {
    for (const Extension *extension = extensions; extension < extensions + COUNT_OF(extensions); extension++) {
        if (text_equal(extension->spirv, name))
            return !extension->vulkan || strings_find(device->extensions, extension->vulkan) >= 0;
    }
    return false;
}

const char *device_lacks(const Device *device, const Module *module) {
    FOR_EACH(const char *, extension, module->extensions) {
        if (!has_extension(device, *extension))
            return *extension;
    }
    for (const Requirement *need = requirements; need < requirements + COUNT_OF(requirements); need++) {
        if (module_has_capability(module, need->capability) &&
            !*(const VkBool32 *)((const char *)&device->features + need->offset))
            return need->name;
    }
    // These capabilities and their feature bits are in the same order.
    for (uint32_t i = 0; i <= SpvCapabilityGroupNonUniformQuad - SpvCapabilityGroupNonUniform; i++) {
        if (module_has_capability(module, SpvCapabilityGroupNonUniform + i) &&
            !(device->subgroups.supportedOperations >> i & 1))
            return "a kind of subgroup operation";
    }
    return NULL;
}

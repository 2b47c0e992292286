#include "cost/vulkan/device.h"

#include "ir/names.h"

#define FEATURES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name

// An extension of Vulkan, the one of SPIR-V that it allows, and its struct of features.
static const struct {
    const char *name, *spirv_name;
    VkStructureType features; // 0 for none
} extensions[] = {
    {"VK_KHR_pipeline_executable_properties", "", FEATURES(PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR)},
    {"VK_EXT_transform_feedback", "", FEATURES(TRANSFORM_FEEDBACK_FEATURES_EXT)},
    {"VK_KHR_deferred_host_operations", "", 0},
    {"VK_KHR_acceleration_structure", "", FEATURES(ACCELERATION_STRUCTURE_FEATURES_KHR)},
    {"VK_KHR_ray_query", "SPV_KHR_ray_query", FEATURES(RAY_QUERY_FEATURES_KHR)},
    {"VK_EXT_mesh_shader", "SPV_EXT_mesh_shader", FEATURES(MESH_SHADER_FEATURES_EXT)},
    {"VK_KHR_fragment_shading_rate", "SPV_KHR_fragment_shading_rate", FEATURES(FRAGMENT_SHADING_RATE_FEATURES_KHR)},
    {"VK_KHR_fragment_shader_barycentric", "SPV_KHR_fragment_shader_barycentric",
     FEATURES(FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR)},
    {"VK_EXT_fragment_shader_interlock", "SPV_EXT_fragment_shader_interlock",
     FEATURES(FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT)},
    {"VK_KHR_shader_clock", "SPV_KHR_shader_clock", FEATURES(SHADER_CLOCK_FEATURES_KHR)},
    {"VK_EXT_shader_atomic_float", "SPV_EXT_shader_atomic_float_add", FEATURES(SHADER_ATOMIC_FLOAT_FEATURES_EXT)},
    {"VK_EXT_shader_atomic_float2", "SPV_EXT_shader_atomic_float_min_max",
     FEATURES(SHADER_ATOMIC_FLOAT_2_FEATURES_EXT)},
    {"VK_EXT_shader_image_atomic_int64", "SPV_EXT_shader_image_int64",
     FEATURES(SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT)},
    {"VK_KHR_workgroup_memory_explicit_layout", "SPV_KHR_workgroup_memory_explicit_layout",
     FEATURES(WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR)},
    {"VK_NV_compute_shader_derivatives", "SPV_NV_compute_shader_derivatives",
     FEATURES(COMPUTE_SHADER_DERIVATIVES_FEATURES_NV)},
    {"VK_EXT_shader_stencil_export", "SPV_EXT_shader_stencil_export", 0},
    {"VK_EXT_post_depth_coverage", "SPV_KHR_post_depth_coverage", 0},
    {"VK_EXT_conservative_rasterization", "SPV_EXT_fragment_fully_covered", 0},
    {"VK_EXT_shader_viewport_index_layer", "SPV_EXT_shader_viewport_index_layer", 0},
    {"VK_EXT_shader_subgroup_ballot", "SPV_KHR_shader_ballot", 0},
    {"VK_EXT_shader_subgroup_vote", "SPV_KHR_subgroup_vote", 0},
};

// Extensions of SPIR-V that Vulkan 1.2 has, or that drivers take without the one of Vulkan that goes with them.
#define USUAL_EXTENSIONS                                                                                               \
    "SPV_KHR_variable_pointers SPV_KHR_shader_draw_parameters SPV_KHR_8bit_storage SPV_KHR_16bit_storage "             \
    "SPV_KHR_float_controls SPV_KHR_storage_buffer_storage_class SPV_EXT_descriptor_indexing "                         \
    "SPV_KHR_vulkan_memory_model SPV_KHR_physical_storage_buffer SPV_EXT_physical_storage_buffer SPV_KHR_multiview "   \
    "SPV_KHR_device_group SPV_EXT_demote_to_helper_invocation SPV_KHR_terminate_invocation "                           \
    "SPV_KHR_non_semantic_info SPV_KHR_relaxed_extended_instruction SPV_KHR_no_integer_wrap_decoration "               \
    "SPV_KHR_ray_tracing SPV_GOOGLE_decorate_string SPV_GOOGLE_hlsl_functionality1 SPV_GOOGLE_user_type"

// Any other is allowed by the extension of Vulkan with the same name, or with "shader_" in it, or by one of these.
static const char *const other_names[][2] = {
    {"SPV_KHR_compute_shader_derivatives", "VK_NV_compute_shader_derivatives"},
    {"SPV_NV_compute_shader_derivatives", "VK_KHR_compute_shader_derivatives"},
    {"SPV_KHR_ray_cull_mask", "VK_KHR_ray_tracing_maintenance1"},
    {"SPV_EXT_fragment_invocation_density", "VK_EXT_fragment_density_map"},
    {"SPV_EXT_shader_atomic_float16_add", "VK_EXT_shader_atomic_float2"},
    {"SPV_NV_shader_atomic_fp16_vector", "VK_NV_shader_atomic_float16_vector"},
    {"SPV_NV_shading_rate", "VK_NV_shading_rate_image"},
};

#define CORE(member) FEATURES(FEATURES_2), offsetof(VkPhysicalDeviceFeatures2, features.member)
#define OF_1_1(member) FEATURES(VULKAN_1_1_FEATURES), offsetof(VkPhysicalDeviceVulkan11Features, member)
#define OF_1_2(member) FEATURES(VULKAN_1_2_FEATURES), offsetof(VkPhysicalDeviceVulkan12Features, member)

// Those that some desktop GPUs lack. A driver need not refuse a module that has one, and may give figures for it.
static const struct {
    SpvCapability capability;
    VkStructureType features;
    size_t offset;
} capabilities[] = {
    {SpvCapabilityFloat64, CORE(shaderFloat64)},
    {SpvCapabilityInt64, CORE(shaderInt64)},
    {SpvCapabilityInt16, CORE(shaderInt16)},
    {SpvCapabilitySparseResidency, CORE(shaderResourceResidency)},
    {SpvCapabilityStorageInputOutput16, OF_1_1(storageInputOutput16)},
    {SpvCapabilityFloat16, OF_1_2(shaderFloat16)},
    {SpvCapabilityInt8, OF_1_2(shaderInt8)},
    {SpvCapabilityInt64Atomics, OF_1_2(shaderBufferInt64Atomics)},
};

// Each struct of features is a header and then flags, of which Vulkan 1.2's has the most.
static void add_features(VulkanDriver *driver, VkStructureType type) {
    VkPhysicalDeviceVulkan12Features *added = NEW(driver->arena, VkPhysicalDeviceVulkan12Features);
    added->sType = type;
    added->pNext = driver->features->pNext;
    driver->features->pNext = added;
}

static void *find_features(const VulkanDriver *driver, VkStructureType type) {
    VkBaseOutStructure *features = (VkBaseOutStructure *)driver->features;
    while (features && features->sType != type)
        features = features->pNext;
    return features;
}

// Returns the extensions.
static Strings choose_features(VulkanDriver *driver) {
    Strings names = {0};
    driver->features = NEW(driver->arena, VkPhysicalDeviceFeatures2);
    driver->features->sType = FEATURES(FEATURES_2);
    add_features(driver, FEATURES(VULKAN_1_1_FEATURES));
    add_features(driver, FEATURES(VULKAN_1_2_FEATURES));
    if (driver->gpu.properties.apiVersion >= VK_API_VERSION_1_3)
        add_features(driver, FEATURES(VULKAN_1_3_FEATURES));
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (!gpu_has_extension(&driver->gpu, extensions[i].name))
            continue;
        ARRAY_PUSH(driver->arena, names, extensions[i].name);
        if (extensions[i].features)
            add_features(driver, extensions[i].features);
    }
    driver->GetPhysicalDeviceFeatures2(driver->gpu.handle, driver->features);
    // These add checks of bounds to the code, which a game has only if it asks for them.
    VkPhysicalDeviceVulkan13Features *newest = find_features(driver, FEATURES(VULKAN_1_3_FEATURES));
    driver->features->features.robustBufferAccess = false;
    if (newest)
        newest->robustImageAccess = false;
    return names;
}

VkResult device_create(VulkanDriver *driver) {
    if (driver->device)
        return VK_SUCCESS;
    Strings names = choose_features(driver);
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               driver->features,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = names.count,
                               .ppEnabledExtensionNames = names.items};
    VkDevice device;
    VkResult result = driver->CreateDevice(driver->gpu.handle, &info, NULL, &device);
    driver->device = result == VK_SUCCESS ? device : NULL;
    return result;
}

// With no kernel to ask, RADV 22 hides the mesh shaders that it can compile. The GPUs with shading rates have them.
static bool compiles_for(const VulkanDriver *driver, const char *extension) {
    return gpu_has_extension(&driver->gpu, extension) ||
           (driver->is_simulated && text_equal(extension, VK_EXT_MESH_SHADER_EXTENSION_NAME) &&
            gpu_has_extension(&driver->gpu, VK_KHR_FRAGMENT_SHADING_RATE_EXTENSION_NAME));
}

// NULL, or what the GPU lacks for this extension of SPIR-V.
static const char *missing_extension(Arena *arena, const VulkanDriver *driver, const char *name) {
    for (size_t i = 0; i < COUNT_OF(other_names); i++)
        if (text_equal(name, other_names[i][0]) && gpu_has_extension(&driver->gpu, other_names[i][1]))
            return NULL;
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (*name && text_equal(name, extensions[i].spirv_name))
            return compiles_for(driver, extensions[i].name) ? NULL : extensions[i].name;
    const char *author = text_starts_with(name, "SPV_") ? name + strlen("SPV_") : name;
    int length = (int)strcspn(author, "_");
    bool is_allowed =
        strings_find(text_split(arena, USUAL_EXTENSIONS, " "), name) >= 0 ||
        gpu_has_extension(&driver->gpu, text_format(arena, "VK_%s", author)) ||
        gpu_has_extension(&driver->gpu, text_format(arena, "VK_%.*s_shader%s", length, author, author + length));
    return is_allowed ? NULL : name;
}

const char *device_missing_feature(Arena *arena, const VulkanDriver *driver, const Module *module) {
    if (module->version >= SPIRV_1_6 && driver->gpu.properties.apiVersion < VK_API_VERSION_1_3)
        return "Vulkan 1.3";
    FOR_EACH(const char *, name, module->extensions) {
        const char *missing = missing_extension(arena, driver, *name);
        if (missing)
            return missing;
    }
    for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
        const char *features = find_features(driver, capabilities[i].features);
        if (module_has_capability(module, capabilities[i].capability) &&
            !*(const VkBool32 *)(features + capabilities[i].offset))
            return text_format(arena, "the capability %s", capability_name(capabilities[i].capability));
    }
    return NULL;
}

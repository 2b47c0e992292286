// Stands in for the Vulkan loader and a driver, so that tests can have GPUs that the machine lacks, and a driver that
// fails. It compiles nothing. These variables describe it:
//
//   FAKE_GPUS        a letter for each GPU: Integrated, Discrete, or Software, which gives no statistics
//   FAKE_EXTENSIONS  names with spaces between
//   FAKE_FEATURES    if it is set, the GPU has the core's features
//   FAKE_BUILD       goes into the UUID of pipeline caches
//   FAKE_STATISTICS  "NAME=VALUE;..." for each executable, with '|' between executables
//   FAKE_FOLDER      gets each module, and in `log` a line for each pipeline
//
// An entry point named `crash`, `hang` or `refuse` makes it do that.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

static const char *setting(const char *name) {
    return getenv(name) ? getenv(name) : "";
}

// The part at `index`, or NULL. It runs on to the end of the text.
static const char *part(const char *text, const char *separator, uint32_t index) {
    for (; text && index; index--)
        text = (text = strpbrk(text, separator)) ? text + 1 : NULL;
    return text && *text ? text : NULL;
}

static FILE *open_in_folder(const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", setting("FAKE_FOLDER"), name);
    return fopen(path, "ab");
}

static VkResult create_instance(const void *info, const void *allocator, const void **instance) {
    *instance = "instance";
    return VK_SUCCESS;
}

static VkResult create(void *parent, const void *info, const void *allocator, const void **handle) {
    return create_instance(info, allocator, handle);
}

static void destroy(void) {
}

static VkResult list_gpus(VkInstance instance, uint32_t *count, const char **gpus) {
    for (*count = 0; setting("FAKE_GPUS")[*count]; ++*count)
        if (gpus)
            gpus[*count] = setting("FAKE_GPUS") + *count;
    return VK_SUCCESS;
}

static VkResult list_extensions(const char *gpu, const char *layer, uint32_t *count, VkExtensionProperties *items) {
    const char *name;
    for (*count = 0; *gpu != 'S' && (name = part(setting("FAKE_EXTENSIONS"), " ", *count)); ++*count)
        if (items)
            sscanf(name, "%255s", items[*count].extensionName);
    return VK_SUCCESS;
}

static void get_properties(const char *gpu, VkPhysicalDeviceProperties *properties) {
    *properties = (VkPhysicalDeviceProperties){VK_API_VERSION_1_2,
                                               .deviceType = *gpu == 'D' ? VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU
                                                                         : VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
                                               .limits = {.maxBoundDescriptorSets = 4,
                                                          .maxPushConstantsSize = 128,
                                                          .maxColorAttachments = 4,
                                                          .maxComputeWorkGroupInvocations = 128,
                                                          .maxComputeSharedMemorySize = 16384,
                                                          .maxVertexInputAttributes = 16,
                                                          .maxVertexOutputComponents = 128,
                                                          .maxFragmentInputComponents = 128}};
    sprintf(properties->deviceName, "Fake %s", *gpu == 'D' ? "Discrete" : *gpu == 'I' ? "Integrated" : "Software");
    snprintf((char *)properties->pipelineCacheUUID, VK_UUID_SIZE, "%s", setting("FAKE_BUILD"));
}

static void get_driver(const char *gpu, VkPhysicalDeviceProperties2 *properties) {
    VkPhysicalDeviceDriverProperties *driver = properties->pNext;
    sprintf(driver->driverName, "fake");
    sprintf(driver->driverInfo, "1.0");
}

static void set_flags(void *first, const void *end) {
    for (VkBool32 *flag = first; flag != end; flag++)
        *flag = *setting("FAKE_FEATURES") != 0;
}

static void get_features(const char *gpu, VkPhysicalDeviceFeatures2 *features) {
    set_flags(&features->features, &features->features + 1);
    for (VkBaseOutStructure *item = features->pNext; item; item = item->pNext) {
        if (item->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES)
            set_flags(item + 1, (VkPhysicalDeviceVulkan11Features *)item + 1);
        if (item->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)
            set_flags(item + 1, (VkPhysicalDeviceVulkan12Features *)item + 1);
    }
}

static VkResult create_device(const char *gpu, const VkDeviceCreateInfo *info, const void *allocator,
                              const void **device) {
    FILE *file = open_in_folder("extensions");
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        fprintf(file, "%s\n", info->ppEnabledExtensionNames[i]);
    fclose(file);
    return create_instance(info, allocator, device);
}

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info, const void *allocator,
                              const void **module) {
    static int count;
    char name[64];
    sprintf(name, "%d-%d.spv", (int)getpid(), count++);
    FILE *file = open_in_folder(name);
    fwrite(info->pCode, 1, info->codeSize, file);
    fclose(file);
    return create_instance(info, allocator, module);
}

static VkResult compile(const char *entry) {
    FILE *log = open_in_folder("log");
    fprintf(log, "%s\n", entry);
    fclose(log);
    if (!strcmp(entry, "crash"))
        abort();
    while (!strcmp(entry, "hang"))
        pause();
    return strcmp(entry, "refuse") ? VK_SUCCESS : VK_ERROR_UNKNOWN;
}

static VkResult create_compute(VkDevice device, VkPipelineCache cache, uint32_t count,
                               const VkComputePipelineCreateInfo *info) {
    return compile(info->stage.pName);
}

static VkResult create_graphics(VkDevice device, VkPipelineCache cache, uint32_t count,
                                const VkGraphicsPipelineCreateInfo *info) {
    return compile(info->pStages[info->stageCount - 1].pName);
}

static VkResult list_executables(VkDevice device, const void *info, uint32_t *count,
                                 VkPipelineExecutablePropertiesKHR *items) {
    for (*count = 0; part(setting("FAKE_STATISTICS"), "|", *count); ++*count)
        if (items)
            items[*count].stages = VK_SHADER_STAGE_ALL;
    return VK_SUCCESS;
}

static VkResult list_statistics(VkDevice device, const VkPipelineExecutableInfoKHR *info, uint32_t *count,
                                VkPipelineExecutableStatisticKHR *items) {
    const char *all = part(setting("FAKE_STATISTICS"), "|", info->executableIndex), *one;
    for (*count = 0; (one = part(all, ";", *count)) && one < all + strcspn(all, "|"); ++*count) {
        if (!items)
            continue;
        VkPipelineExecutableStatisticKHR *item = &items[*count];
        const char *value = strchr(one, '=') + 1;
        snprintf(item->name, sizeof item->name, "%.*s", (int)(value - 1 - one), one);
        item->format = *value == 't'     ? VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR
                       : *value == '-'   ? VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR
                       : value[1] == '.' ? VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR
                                         : VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR;
        if (value[1] == '.')
            item->value.f64 = strtod(value, NULL);
        else
            item->value.u64 = *value == 't' ? 1 : strtoull(value, NULL, 10);
    }
    return VK_SUCCESS;
}

static VkResult list_no_texts(VkDevice device, const void *info, uint32_t *count) {
    *count = 0;
    return VK_SUCCESS;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *pName) {
#define OFFER(name, function)                                                                                          \
    if (!strncmp(pName, name, strlen(name)))                                                                           \
    return (PFN_vkVoidFunction)(function)
    OFFER("vkCreateInstance", create_instance);
    OFFER("vkCreateDevice", create_device);
    OFFER("vkCreateShaderModule", create_module);
    OFFER("vkCreateComputePipelines", create_compute);
    OFFER("vkCreateGraphicsPipelines", create_graphics);
    OFFER("vkCreate", create);
    OFFER("vkDestroy", destroy);
    OFFER("vkEnumeratePhysicalDevices", list_gpus);
    OFFER("vkEnumerateDeviceExtensionProperties", list_extensions);
    OFFER("vkGetPhysicalDeviceProperties2", get_driver);
    OFFER("vkGetPhysicalDeviceProperties", get_properties);
    OFFER("vkGetPhysicalDeviceFeatures2", get_features);
    OFFER("vkGetPipelineExecutableProperties", list_executables);
    OFFER("vkGetPipelineExecutableStatistics", list_statistics);
    OFFER("vkGetPipelineExecutableInternalRepresentations", list_no_texts);
    return NULL;
}
// NOLINTEND(misc-unused-parameters)

#include "cost/vulkan/driver.h"

#include "base/files.h"
#include "base/programs.h"
#include "base/record.h"
#include "cost/families.h"
#include "platform/system.h"

#include <stdlib.h>

#define INSTALL_RADV "install Mesa's RADV (mesa-vulkan-drivers on Debian, Ubuntu and Fedora, vulkan-radeon on Arch)"
#define INSTALL_ANY "install your GPU's Vulkan driver, or for '--gpu vangogh' and AMD's other GPUs " INSTALL_RADV

// A pipeline from a driver's own cache may come without statistics, and layers such as overlays only cost time.
static void prepare_environment(Arena *arena) {
    static const char *const values[][2] = {{"MESA_SHADER_CACHE_DISABLE", "true"},
                                            {"__GL_SHADER_DISK_CACHE", "0"},
                                            {"AMD_VK_USE_PIPELINE_CACHE", "false"},
                                            {"MESA_VK_IGNORE_CONFORMANCE_WARNING", "true"}};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        uv_os_setenv(values[i][0], values[i][1]);
    if (!environment_value(arena, "VK_LOADER_LAYERS_DISABLE"))
        uv_os_setenv("VK_LOADER_LAYERS_DISABLE", "~implicit~");
}

static bool create_instance(VulkanDriver *driver, PFN_vkGetInstanceProcAddr find) {
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "kiln",
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkInstance instance;
    if (((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, NULL, &instance) != VK_SUCCESS)
        return false;
    driver->instance = instance;
#define LOAD(name) driver->name = (PFN_vk##name)find(instance, "vk" #name);
    VULKAN_FUNCTIONS(LOAD)
    return true;
}

// Returns whether it gives statistics.
static bool describe_gpu(const VulkanDriver *driver, Gpu *gpu) {
    uint32_t count = 0;
    driver->GetPhysicalDeviceProperties(gpu->handle, &gpu->properties);
    driver->EnumerateDeviceExtensionProperties(gpu->handle, NULL, &count, NULL);
    VkExtensionProperties *extensions = NEW_ARRAY(driver->arena, VkExtensionProperties, count);
    driver->EnumerateDeviceExtensionProperties(gpu->handle, NULL, &count, extensions);
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(driver->arena, gpu->extensions, extensions[i].extensionName);
    if (gpu->properties.apiVersion < VK_API_VERSION_1_2 ||
        !gpu_has_extension(gpu, VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME))
        return false;
    gpu->driver.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES;
    driver->GetPhysicalDeviceProperties2(
        gpu->handle,
        &(VkPhysicalDeviceProperties2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &gpu->driver});
    return true;
}

// 0 if it is not wanted. A RADV that cannot stand in for a family would offer the machine's own GPU.
static int rank(const VulkanDriver *driver, const Gpu *gpu, const char *name) {
    VkPhysicalDeviceType type = gpu->properties.deviceType;
    if (driver->is_simulated && gpu->driver.driverID != VK_DRIVER_ID_MESA_RADV)
        return 0;
    if (name && !strstr(text_lower(driver->arena, gpu->properties.deviceName), text_lower(driver->arena, name)))
        return 0;
    return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3 : type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
}

// Adds the GPUs that give no statistics to `others`.
static bool choose_gpu(VulkanDriver *driver, PFN_vkGetInstanceProcAddr find, const char *name, Strings *others) {
    driver_close(driver);
    uint32_t count = 0;
    if (!create_instance(driver, find) || driver->EnumeratePhysicalDevices(driver->instance, &count, NULL) < 0)
        return false;
    VkPhysicalDevice *handles = NEW_ARRAY(driver->arena, VkPhysicalDevice, count);
    if (driver->EnumeratePhysicalDevices(driver->instance, &count, handles) < 0)
        return false;
    int best = 0;
    for (uint32_t i = 0; i < count; i++) {
        Gpu gpu = {.handle = handles[i]};
        bool is_usable = describe_gpu(driver, &gpu);
        strings_add_once(driver->arena, is_usable ? &driver->usable_names : others,
                         text_copy(driver->arena, gpu.properties.deviceName));
        if (is_usable && rank(driver, &gpu, name) > best) {
            best = rank(driver, &gpu, name);
            driver->gpu = gpu;
        }
    }
    return best;
}

// Only RADV has families, so asking for one overrules a choice of other drivers.
static bool choose_family(VulkanDriver *driver, PFN_vkGetInstanceProcAddr find, const char *name) {
    uv_os_setenv("RADV_FORCE_FAMILY", name);
    if (choose_gpu(driver, find, name, &(Strings){0}))
        return true;
    uv_os_unsetenv("VK_DRIVER_FILES");
    uv_os_unsetenv("VK_ICD_FILENAMES");
    return choose_gpu(driver, find, name, &(Strings){0});
}

const char *driver_open(VulkanDriver *driver, const char *name) {
    Arena *arena = driver->arena;
    PFN_vkGetInstanceProcAddr find;
    prepare_environment(arena);
    if (uv_dlopen(VULKAN_LIBRARY, &driver->loader) != 0 ||
        uv_dlsym(&driver->loader, "vkGetInstanceProcAddr", (void **)&find) != 0) {
        uv_dlclose(&driver->loader);
        return "cannot load " VULKAN_LIBRARY ", the Vulkan loader (libvulkan1 on Debian), which comes with a "
               "driver; " INSTALL_ANY;
    }
    Strings others = {0};
    driver->is_simulated = name && is_amd_family(arena, name);
    if (driver->is_simulated)
        return choose_family(driver, find, name)
                   ? NULL
                   : text_format(arena, "no driver here compiles for '%s'; on Linux, " INSTALL_RADV, name);
    if (choose_gpu(driver, find, name, &others))
        return NULL;
    if (name)
        return text_format(arena,
                           "'%s' names neither an AMD family, such as vangogh for the Steam Deck, nor a GPU that gives "
                           "statistics; 'kiln cost --list-gpus' shows the names",
                           name);
    if (others.count)
        return text_format(arena, "%s gives no statistics, which takes Vulkan 1.2 and %s; " INSTALL_ANY,
                           strings_join(arena, others, " or "), VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
    return "Vulkan finds no GPU; " INSTALL_ANY;
}

void driver_close(VulkanDriver *driver) {
    if (driver->device)
        driver->DestroyDevice(driver->device, NULL);
    if (driver->instance)
        driver->DestroyInstance(driver->instance, NULL);
    driver->device = NULL;
    driver->instance = NULL;
    driver->usable_names = (Strings){0};
}

const char *driver_description(const VulkanDriver *driver) {
    const VkPhysicalDeviceDriverProperties *own = &driver->gpu.driver;
    return *own->driverInfo
               ? text_format(driver->arena, "%s %s", own->driverName, own->driverInfo)
               : text_format(driver->arena, "%s %u", own->driverName, driver->gpu.properties.driverVersion);
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// Such as RADV_PERFTEST=pswave32, which changes the code. Those that override a drirc file are in lower case.
static const char *driver_variables(Arena *arena) {
    Strings prefixes = text_split(
                arena, "radv_ aco_ nir_ amd_ amdvlk_ anv_ intel_ nak_ nvk_ __gl_ drirc_ mesa_vk_ mesa_spirv_", " "),
            found = {0};
    uv_env_item_t *items;
    int count;
    if (uv_os_environ(&items, &count) != 0)
        return "";
    for (int i = 0; i < count; i++)
        FOR_EACH(const char *, prefix, prefixes)
            if (text_starts_with(text_lower(arena, items[i].name), *prefix))
                ARRAY_PUSH(arena, found, text_format(arena, "%s=%s", items[i].name, items[i].value));
    uv_os_free_environ(items, count);
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, compare_texts);
    return strings_join(arena, found, "\n");
}

// Mesa's settings for programs, some of which change the code. Those that it comes with go with its version.
static void put_drirc_files(Buffer *record) {
    const char *home = environment_value(record->arena, "HOME");
    const char *paths[] = {"/etc/drirc", text_format(record->arena, "%s/.drirc", home ? home : "")};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Bytes content;
        put_bytes(record, file_read(record->arena, paths[i], INT32_MAX, &content) == 0 ? content : bytes_of(""));
    }
}

// The UUID of a driver's pipeline caches tells apart even two builds of one version.
Hash driver_identity(const VulkanDriver *driver) {
    const VkPhysicalDeviceProperties *properties = &driver->gpu.properties;
    Buffer record = {.arena = driver->arena};
    put_text(&record, driver_description(driver));
    put_text(&record, properties->deviceName);
    put_number(&record, properties->deviceID);
    put_number(&record, properties->driverVersion);
    put_bytes(&record, BYTES_OF(properties->pipelineCacheUUID));
    put_text(&record, driver_variables(driver->arena));
    put_drirc_files(&record);
    return hash_bytes(buffer_bytes(&record));
}

#include "gpu.h"

#include <stdio.h>
#include <string.h>

enum { MOST_LISTED = 64 };

bool gpu_check(Gpu *gpu, VkResult result, const char *call) {
    if (result < 0 && !gpu->has_failed)
        fprintf(stderr, "game: %s failed with %d\n", call, result);
    gpu->has_failed |= result < 0;
    return !gpu->has_failed;
}

static uint32_t find_queue_family(const Gpu *gpu) {
    VkPhysicalDeviceProperties properties;
    VkQueueFamilyProperties families[MOST_LISTED];
    uint32_t count = MOST_LISTED;
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    vkGetPhysicalDeviceProperties(gpu->physical, &properties);
    vkGetPhysicalDeviceQueueFamilyProperties(gpu->physical, &count, families);
    for (uint32_t i = 0; i < count && properties.apiVersion >= VK_API_VERSION_1_3; i++)
        if ((families[i].queueFlags & needed) == needed &&
            (!gpu->window || glfwGetPhysicalDevicePresentationSupport(gpu->instance, gpu->physical, i)))
            return i;
    return UINT32_MAX;
}

static bool create_device(Gpu *gpu, uint32_t family) {
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = family,
                                     .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkPhysicalDeviceVulkan13Features features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                 .dynamicRendering = true, .maintenance4 = true,
                                                 .shaderDemoteToHelperInvocation = true};
    VkDeviceCreateInfo device = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 &features,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue,
                                 .enabledExtensionCount = gpu->window != NULL,
                                 .ppEnabledExtensionNames = &(const char *){VK_KHR_SWAPCHAIN_EXTENSION_NAME}};
    if (!CHECK(gpu, vkCreateDevice, gpu->physical, &device, NULL, &gpu->device))
        return false;
    vkGetDeviceQueue(gpu->device, family, 0, &gpu->queue);
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                    VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return CHECK(gpu, vkCreateCommandPool, gpu->device, &pool, NULL, &gpu->pool) &&
           CHECK(gpu, vkAllocateCommandBuffers, gpu->device,
                 &(VkCommandBufferAllocateInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                .commandPool = gpu->pool, .commandBufferCount = 1},
                 &gpu->commands) &&
           CHECK(gpu, vkCreateFence, gpu->device, &fence, NULL, &gpu->acquired);
}

bool gpu_start(Gpu *gpu) {
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    if (gpu->window)
        instance.ppEnabledExtensionNames = glfwGetRequiredInstanceExtensions(&instance.enabledExtensionCount);
    VkPhysicalDevice devices[MOST_LISTED];
    uint32_t count = MOST_LISTED;
    if (!CHECK(gpu, vkCreateInstance, &instance, NULL, &gpu->instance) ||
        !CHECK(gpu, vkEnumeratePhysicalDevices, gpu->instance, &count, devices) ||
        (gpu->window && !CHECK(gpu, glfwCreateWindowSurface, gpu->instance, gpu->window, NULL, &gpu->surface)))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        gpu->physical = devices[i];
        uint32_t family = find_queue_family(gpu);
        if (family != UINT32_MAX)
            return create_device(gpu, family);
    }
    fputs("game: no device has Vulkan 1.3\n", stderr);
    return false;
}

void gpu_end(Gpu *gpu) {
    if (gpu->swapchain)
        vkDestroySwapchainKHR(gpu->device, gpu->swapchain, NULL);
    if (gpu->device) {
        vkDestroyFence(gpu->device, gpu->acquired, NULL);
        vkDestroyCommandPool(gpu->device, gpu->pool, NULL);
        vkDestroyDevice(gpu->device, NULL);
    }
    if (gpu->surface)
        vkDestroySurfaceKHR(gpu->instance, gpu->surface, NULL);
    vkDestroyInstance(gpu->instance, NULL);
}

static bool allocate(Gpu *gpu, VkMemoryRequirements needs, VkMemoryPropertyFlags flags, VkDeviceMemory *memory) {
    VkPhysicalDeviceMemoryProperties offer;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &offer);
    uint32_t type = 0; // Vulkan promises one for each use here
    while (!(needs.memoryTypeBits >> type & 1) || (offer.memoryTypes[type].propertyFlags & flags) != flags)
        type++;
    return CHECK(gpu, vkAllocateMemory, gpu->device,
                 &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type}, NULL, memory);
}

static VkImageSubresourceRange whole(VkFormat format) {
    return (VkImageSubresourceRange){
        format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
}

Image image_create(Gpu *gpu, VkFormat format, VkExtent2D size, VkImageUsageFlags usage) {
    Image image = {.format = format, .size = size};
    VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = format,
                              .extent = {size.width, size.height, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = usage};
    if (!CHECK(gpu, vkCreateImage, gpu->device, &info, NULL, &image.image))
        return image;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, image.image, &needs);
    VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image.image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
                                  .subresourceRange = whole(format)};
    if (allocate(gpu, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &image.memory) &&
        CHECK(gpu, vkBindImageMemory, gpu->device, image.image, image.memory, 0))
        gpu_check(gpu, vkCreateImageView(gpu->device, &view, NULL, &image.view), "vkCreateImageView");
    return image;
}

void image_destroy(const Gpu *gpu, const Image *image) {
    vkDestroyImageView(gpu->device, image->view, NULL);
    vkDestroyImage(gpu->device, image->image, NULL);
    vkFreeMemory(gpu->device, image->memory, NULL);
}

HostBuffer host_buffer_create(Gpu *gpu, VkDeviceSize size, VkBufferUsageFlags usage) {
    HostBuffer buffer = {0};
    if (!CHECK(gpu, vkCreateBuffer, gpu->device,
               &(VkBufferCreateInfo){VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage}, NULL,
               &buffer.buffer))
        return buffer;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, buffer.buffer, &needs);
    if (allocate(gpu, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                 &buffer.memory) &&
        CHECK(gpu, vkBindBufferMemory, gpu->device, buffer.buffer, buffer.memory, 0) &&
        CHECK(gpu, vkMapMemory, gpu->device, buffer.memory, 0, size, 0, &buffer.data))
        memset(buffer.data, 0, size);
    return buffer;
}

void host_buffer_destroy(const Gpu *gpu, const HostBuffer *buffer) {
    vkDestroyBuffer(gpu->device, buffer->buffer, NULL);
    vkFreeMemory(gpu->device, buffer->memory, NULL);
}

bool frame_begin(Gpu *gpu) {
    return CHECK(gpu, vkBeginCommandBuffer, gpu->commands,
                 &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
}

static void change_layout(const Gpu *gpu, const Image *image, VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    NULL,
                                    VK_ACCESS_MEMORY_WRITE_BIT,
                                    VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    from,
                                    to,
                                    VK_QUEUE_FAMILY_IGNORED,
                                    VK_QUEUE_FAMILY_IGNORED,
                                    image->image,
                                    whole(image->format)};
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         NULL, 0, NULL, 1, &barrier);
}

void frame_discard(const Gpu *gpu, const Image *image) {
    change_layout(gpu, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
}

void frame_barrier(const Gpu *gpu) {
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0,
                         NULL);
}

static bool create_swapchain(Gpu *gpu) {
    VkSurfaceCapabilitiesKHR limits;
    VkSurfaceFormatKHR formats[MOST_LISTED];
    uint32_t count = MOST_LISTED;
    if (!CHECK(gpu, vkGetPhysicalDeviceSurfaceCapabilitiesKHR, gpu->physical, gpu->surface, &limits) ||
        !CHECK(gpu, vkGetPhysicalDeviceSurfaceFormatsKHR, gpu->physical, gpu->surface, &count, formats))
        return false;
    VkSurfaceFormatKHR format = formats[0];
    for (uint32_t i = 0; i < count; i++)
        if (formats[i].format == VK_FORMAT_B8G8R8A8_SRGB || formats[i].format == VK_FORMAT_R8G8B8A8_SRGB)
            format = formats[i];
    int width, height;
    glfwGetFramebufferSize(gpu->window, &width, &height);
    gpu->window_size = limits.currentExtent.width != UINT32_MAX ? limits.currentExtent : (VkExtent2D){width, height};
    VkSwapchainCreateInfoKHR info = {VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                     .surface = gpu->surface,
                                     .minImageCount = limits.minImageCount,
                                     .imageFormat = format.format,
                                     .imageColorSpace = format.colorSpace,
                                     .imageExtent = gpu->window_size,
                                     .imageArrayLayers = 1,
                                     .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                     .preTransform = limits.currentTransform,
                                     .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                     .presentMode = VK_PRESENT_MODE_FIFO_KHR};
    return gpu->window_size.width && CHECK(gpu, vkCreateSwapchainKHR, gpu->device, &info, NULL, &gpu->swapchain);
}

// A swapchain that no longer fits its window is made again for the next frame.
static bool check_swapchain(Gpu *gpu, VkResult result, const char *call) {
    if (result != VK_ERROR_OUT_OF_DATE_KHR)
        return gpu_check(gpu, result, call);
    vkDestroySwapchainKHR(gpu->device, gpu->swapchain, NULL);
    gpu->swapchain = VK_NULL_HANDLE;
    return false;
}

static bool copy_to_window(Gpu *gpu, const Image *picture, uint32_t *index) {
    VkImage images[MOST_LISTED];
    uint32_t count = MOST_LISTED;
    if ((!gpu->swapchain && !create_swapchain(gpu)) ||
        !CHECK(gpu, vkGetSwapchainImagesKHR, gpu->device, gpu->swapchain, &count, images) ||
        !check_swapchain(
            gpu, vkAcquireNextImageKHR(gpu->device, gpu->swapchain, UINT64_MAX, VK_NULL_HANDLE, gpu->acquired, index),
            "vkAcquireNextImageKHR") ||
        !CHECK(gpu, vkWaitForFences, gpu->device, 1, &gpu->acquired, true, UINT64_MAX) ||
        !CHECK(gpu, vkResetFences, gpu->device, 1, &gpu->acquired))
        return false;
    Image target = {.image = images[*index]};
    VkImageSubresourceLayers layer = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkImageBlit blit = {layer,
                        {{0}, {picture->size.width, picture->size.height, 1}},
                        layer,
                        {{0}, {gpu->window_size.width, gpu->window_size.height, 1}}};
    frame_discard(gpu, &target);
    vkCmdBlitImage(gpu->commands, picture->image, VK_IMAGE_LAYOUT_GENERAL, target.image, VK_IMAGE_LAYOUT_GENERAL, 1,
                   &blit, VK_FILTER_LINEAR);
    change_layout(gpu, &target, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    return true;
}

bool frame_end(Gpu *gpu, const Image *picture) {
    uint32_t index = 0;
    bool is_shown = gpu->window && copy_to_window(gpu, picture, &index);
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &gpu->commands};
    VkPresentInfoKHR present = {VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, .swapchainCount = 1, .pSwapchains = &gpu->swapchain,
                                .pImageIndices = &index};
    if (CHECK(gpu, vkEndCommandBuffer, gpu->commands) &&
        CHECK(gpu, vkQueueSubmit, gpu->queue, 1, &submit, VK_NULL_HANDLE) && CHECK(gpu, vkQueueWaitIdle, gpu->queue) &&
        is_shown)
        check_swapchain(gpu, vkQueuePresentKHR(gpu->queue, &present), "vkQueuePresentKHR");
    return !gpu->has_failed;
}

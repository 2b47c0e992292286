// Just enough Vulkan 1.3. Every image stays in the general layout, and each frame is waited for.
#pragma once

#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>
#include <stdbool.h>

// Set `window`, or leave it NULL, and zero the rest.
typedef struct Gpu {
    GLFWwindow *window;
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkSurfaceKHR surface;
    VkSwapchainKHR swapchain;
    VkExtent2D window_size;
    VkFence acquired;
    bool has_failed; // it sticks
} Gpu;

typedef struct Image {
    VkImage image;
    VkImageView view;
    VkDeviceMemory memory;
    VkFormat format;
    VkExtent2D size;
} Image;

typedef struct HostBuffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    void *data;
} HostBuffer;

// Returns whether all has gone well so far, and says so if this is the first failure.
bool gpu_check(Gpu *gpu, VkResult result, const char *call);
#define CHECK(gpu, function, ...) (!(gpu)->has_failed && gpu_check(gpu, function(__VA_ARGS__), #function))

bool gpu_start(Gpu *gpu);
void gpu_end(Gpu *gpu);

Image image_create(Gpu *gpu, VkFormat format, VkExtent2D size, VkImageUsageFlags usage);
void image_destroy(const Gpu *gpu, const Image *image);
HostBuffer host_buffer_create(Gpu *gpu, VkDeviceSize size, VkBufferUsageFlags usage);
void host_buffer_destroy(const Gpu *gpu, const HostBuffer *buffer);

bool frame_begin(Gpu *gpu);
// Forgets the image's content, and makes it ready for any use.
void frame_discard(const Gpu *gpu, const Image *image);
// What follows sees all that came before.
void frame_barrier(const Gpu *gpu);
// Runs the frame, and shows `picture` if there is a window.
bool frame_end(Gpu *gpu, const Image *picture);

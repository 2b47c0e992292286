#include "run.h"

void run_fail(Run *run, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!run->problem)
        run->problem = text_format_list(run->arena, format, arguments);
    va_end(arguments);
}

bool run_check(Run *run, VkResult result, const char *call) {
    if (result != VK_SUCCESS)
        run_fail(run, "%s gave VkResult %d", call, result);
    return result == VK_SUCCESS;
}

bool run_own(Run *run, VkObjectType type, void *handle) {
    ARRAY_PUSH(run->arena, run->owned, (Owned){type, handle});
    return true;
}

static bool begin_commands(Run *run) {
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandBufferAllocateInfo buffer = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandBufferCount = 1};
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    return CREATE(run, vkCreateCommandPool, COMMAND_POOL, &pool, &buffer.commandPool) &&
           run_check(run, vkAllocateCommandBuffers(run->device->handle, &buffer, &run->commands),
                     "vkAllocateCommandBuffers") &&
           run_check(run, vkBeginCommandBuffer(run->commands, &begin), "vkBeginCommandBuffer");
}

bool run_execute(Run *run) {
    bool computes = run->shaders.items[0].stage == KILN_STAGE_COMPUTE;
    bool traces = run->shaders.items[0].stage == KILN_STAGE_LIBRARY;
    run->bind_point = computes ? VK_PIPELINE_BIND_POINT_COMPUTE
                      : traces ? VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR
                               : VK_PIPELINE_BIND_POINT_GRAPHICS;
    if (begin_commands(run))
        run_bind_resources(run);
    if (!run->problem)
        (computes ? run_dispatch : traces ? run_trace : run_draw)(run);
    if (run->problem)
        return false;
    run_read_images_back(run);
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &run->commands};
    return run_check(run, vkEndCommandBuffer(run->commands), "vkEndCommandBuffer") &&
           run_check(run, vkQueueSubmit(run->device->queue, 1, &submit, VK_NULL_HANDLE), "vkQueueSubmit") &&
           run_check(run, vkQueueWaitIdle(run->device->queue), "vkQueueWaitIdle");
}

static void destroy(VkDevice device, Owned owned) {
    switch (owned.type) {
    case VK_OBJECT_TYPE_COMMAND_POOL: vkDestroyCommandPool(device, owned.handle, NULL); break;
    case VK_OBJECT_TYPE_DEVICE_MEMORY: vkFreeMemory(device, owned.handle, NULL); break;
    case VK_OBJECT_TYPE_BUFFER: vkDestroyBuffer(device, owned.handle, NULL); break;
    case VK_OBJECT_TYPE_BUFFER_VIEW: vkDestroyBufferView(device, owned.handle, NULL); break;
    case VK_OBJECT_TYPE_IMAGE: vkDestroyImage(device, owned.handle, NULL); break;
    case VK_OBJECT_TYPE_IMAGE_VIEW: vkDestroyImageView(device, owned.handle, NULL); break;
    case VK_OBJECT_TYPE_SAMPLER: vkDestroySampler(device, owned.handle, NULL); break;
    case VK_OBJECT_TYPE_DESCRIPTOR_POOL: vkDestroyDescriptorPool(device, owned.handle, NULL); break;
    case VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT: vkDestroyDescriptorSetLayout(device, owned.handle, NULL); break;
    case VK_OBJECT_TYPE_PIPELINE_LAYOUT: vkDestroyPipelineLayout(device, owned.handle, NULL); break;
    case VK_OBJECT_TYPE_SHADER_MODULE: vkDestroyShaderModule(device, owned.handle, NULL); break;
    case VK_OBJECT_TYPE_ACCELERATION_STRUCTURE_KHR:
        EXTENDED(device, vkDestroyAccelerationStructureKHR)(device, owned.handle, NULL);
        break;
    case VK_OBJECT_TYPE_RENDER_PASS: vkDestroyRenderPass(device, owned.handle, NULL); break;
    case VK_OBJECT_TYPE_FRAMEBUFFER: vkDestroyFramebuffer(device, owned.handle, NULL); break;
    default: vkDestroyPipeline(device, owned.handle, NULL);
    }
}

void run_end(Run *run) {
    // The command buffer goes first, since it refers to everything else.
    if (run->commands)
        destroy(run->device->handle, run->owned.items[0]);
    while (run->owned.count > (run->commands ? 1 : 0))
        destroy(run->device->handle, run->owned.items[--run->owned.count]);
}

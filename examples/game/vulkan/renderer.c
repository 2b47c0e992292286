// The game's three passes on Vulkan.
#include "../renderer.h"
#include "pass.h"

#include <stdlib.h>
#include <string.h>

struct Renderer {
    Gpu gpu;
    Image pattern, light, depth, picture;
    VkSampler repeating;
    HostBuffer blocks, pixels;
    Pass passes[PASS_COUNT];
};

const char renderer_bundle_path[] = "build/shaders/game.kiln";

static bool make_resources(Renderer *renderer) {
    Gpu *gpu = &renderer->gpu;
    VkExtent2D doubled = {2 * WIDTH, 2 * HEIGHT};
    renderer->pattern = image_create(gpu, VK_FORMAT_R8G8B8A8_UNORM, (VkExtent2D){PATTERN_SIZE, PATTERN_SIZE},
                                     VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
    renderer->light = image_create(gpu, VK_FORMAT_R16G16B16A16_SFLOAT, doubled,
                                   VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
    renderer->depth = image_create(gpu, VK_FORMAT_D32_SFLOAT, doubled, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    renderer->picture = image_create(gpu, VK_FORMAT_R8G8B8A8_SRGB, (VkExtent2D){WIDTH, HEIGHT},
                                     VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    renderer->blocks = host_buffer_create(gpu, PASS_COUNT * SLOT_SIZE, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    renderer->pixels = host_buffer_create(gpu, WIDTH * HEIGHT * 4, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    renderer->passes[SCENE_PASS].color = &renderer->light;
    renderer->passes[SCENE_PASS].depth = &renderer->depth;
    renderer->passes[POST_PASS].color = &renderer->picture;
    VkSamplerCreateInfo sampler = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .magFilter = VK_FILTER_LINEAR,
                                   .minFilter = VK_FILTER_LINEAR};
    return CHECK(gpu, vkCreateSampler, gpu->device, &sampler, NULL, &renderer->repeating);
}

static void destroy_resources(const Renderer *renderer) {
    const Gpu *gpu = &renderer->gpu;
    for (int pass = 0; pass < PASS_COUNT; pass++)
        pass_destroy(gpu, &renderer->passes[pass]);
    const Image *images[] = {&renderer->pattern, &renderer->light, &renderer->depth, &renderer->picture, NULL};
    for (const Image **image = images; *image; image++)
        image_destroy(gpu, *image);
    host_buffer_destroy(gpu, &renderer->blocks);
    host_buffer_destroy(gpu, &renderer->pixels);
    vkDestroySampler(gpu->device, renderer->repeating, NULL);
}

Renderer *renderer_create(GLFWwindow *window) {
    Renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer)
        return NULL;
    renderer->gpu.window = window;
    if (gpu_start(&renderer->gpu) && make_resources(renderer))
        return renderer;
    renderer_destroy(renderer);
    return NULL;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer)
        return;
    if (renderer->gpu.device)
        destroy_resources(renderer);
    gpu_end(&renderer->gpu);
    free(renderer);
}

bool renderer_make_pass(Renderer *renderer, PassId id, const KilnBundle *bundle, const KilnJobId jobs[2]) {
    VkBuffer blocks = renderer->blocks.buffer;
    const Offer offers[] = {
        {"flow", VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, .buffer = {blocks, PATTERN_PASS * SLOT_SIZE, SLOT_SIZE}},
        {"frame", VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, .buffer = {blocks, SCENE_PASS * SLOT_SIZE, SLOT_SIZE}},
        {"grade", VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, .buffer = {blocks, POST_PASS * SLOT_SIZE, SLOT_SIZE}},
        {"pattern", VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
         .image = {VK_NULL_HANDLE, renderer->pattern.view, VK_IMAGE_LAYOUT_GENERAL}},
        {"pattern", VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
         .image = {VK_NULL_HANDLE, renderer->pattern.view, VK_IMAGE_LAYOUT_GENERAL}},
        {"repeating", VK_DESCRIPTOR_TYPE_SAMPLER, .image.sampler = renderer->repeating},
        {"light", VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
         .image = {renderer->repeating, renderer->light.view, VK_IMAGE_LAYOUT_GENERAL}},
        {0}};
    memcpy(renderer->passes[id].jobs, jobs, sizeof renderer->passes[id].jobs);
    return pass_make(&renderer->gpu, bundle, offers, &renderer->passes[id]);
}

char *renderer_slots(const Renderer *renderer) {
    return renderer->blocks.data;
}

bool renderer_draw(Renderer *renderer) {
    Gpu *gpu = &renderer->gpu;
    if (!frame_begin(gpu))
        return false;
    frame_discard(gpu, &renderer->pattern);
    pass_dispatch(gpu, &renderer->passes[PATTERN_PASS], renderer->pattern.size);
    pass_draw(gpu, &renderer->passes[SCENE_PASS], GRID * GRID * 6, SHAPE_COUNT);
    pass_draw(gpu, &renderer->passes[POST_PASS], 3, 1);
    if (!gpu->window) {
        VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                  .imageExtent = {WIDTH, HEIGHT, 1}};
        vkCmdCopyImageToBuffer(gpu->commands, renderer->picture.image, VK_IMAGE_LAYOUT_GENERAL, renderer->pixels.buffer,
                               1, &copy);
        frame_barrier(gpu);
    }
    return frame_end(gpu, &renderer->picture);
}

const void *renderer_pixels(const Renderer *renderer) {
    return renderer->pixels.data;
}

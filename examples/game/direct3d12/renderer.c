// The game's three passes on Direct3D 12.
#include "../renderer.h"
#include "pass.h"
#include "swap_chain.h"

#include <stdio.h>
#include <stdlib.h>

// The heap starts with a view of each pass's block.
enum { PAINTED_PATTERN_VIEW = PASS_COUNT, PATTERN_VIEW, LIGHT_VIEW, VIEW_COUNT };
enum { ROW_SIZE = WIDTH * 4 };
_Static_assert(ROW_SIZE % D3D12_TEXTURE_DATA_PITCH_ALIGNMENT == 0, "the rows that are read back have no padding");

struct Renderer {
    Device device;
    SwapChain *swap_chain;
    Resource pattern, blocks, pixels;
    Target light, depth, picture;
    DescriptorHeap views, samplers, color_views, depth_views;
    Pass passes[PASS_COUNT];
};

const char renderer_bundle_path[] = "build/shaders/game_direct3d12.kiln";

// Says what has failed, if anything has, and lets the next call be made.
static bool is_well(Device *device) {
    const char *call = device->failed_call;
    if (call)
        fprintf(stderr, "game: %s gives 0x%08x\n", call, (unsigned)device->error);
    device->failed_call = NULL;
    return !call;
}

static Resource image_create(Device *device, DXGI_FORMAT format, UINT width, UINT height, D3D12_RESOURCE_FLAGS flags) {
    return texture_create(device, (D3D12_RESOURCE_DESC){D3D12_RESOURCE_DIMENSION_TEXTURE2D, .Width = width,
                                                        .Height = height, .DepthOrArraySize = 1, .MipLevels = 1,
                                                        .Format = format, .SampleDesc.Count = 1, .Flags = flags});
}

static bool make_resources(Renderer *renderer) {
    Device *device = &renderer->device;
    renderer->pattern = image_create(device, DXGI_FORMAT_R8G8B8A8_UNORM, PATTERN_SIZE, PATTERN_SIZE,
                                     D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS);
    renderer->light.image = image_create(device, DXGI_FORMAT_R16G16B16A16_FLOAT, 2 * WIDTH, 2 * HEIGHT,
                                         D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
    renderer->depth.image =
        image_create(device, DXGI_FORMAT_D32_FLOAT, 2 * WIDTH, 2 * HEIGHT, D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL);
    renderer->picture.image =
        image_create(device, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, WIDTH, HEIGHT, D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
    renderer->blocks = buffer_create(device, D3D12_HEAP_TYPE_UPLOAD, PASS_COUNT * SLOT_SIZE, D3D12_RESOURCE_FLAG_NONE);
    renderer->pixels = buffer_create(device, D3D12_HEAP_TYPE_READBACK, ROW_SIZE * HEIGHT, D3D12_RESOURCE_FLAG_NONE);
    renderer->views = heap_create(device, D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, VIEW_COUNT);
    renderer->samplers = heap_create(device, D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, 1);
    renderer->color_views = heap_create(device, D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 2);
    renderer->depth_views = heap_create(device, D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 1);
    renderer->passes[SCENE_PASS] = (Pass){.color = &renderer->light, .depth = &renderer->depth};
    renderer->passes[POST_PASS] = (Pass){.color = &renderer->picture};
    return !device->failed_call;
}

static void write_shader_views(const Renderer *renderer) {
    ID3D12Device *device = renderer->device.handle;
    DescriptorHeap views = renderer->views;
    D3D12_GPU_VIRTUAL_ADDRESS slots = ID3D12Resource_GetGPUVirtualAddress(renderer->blocks.handle);
    for (PassId pass = 0; pass < PASS_COUNT; pass++)
        ID3D12Device_CreateConstantBufferView(
            device, &(D3D12_CONSTANT_BUFFER_VIEW_DESC){slots + pass * SLOT_SIZE, SLOT_SIZE}, heap_slot(views, pass));
    ID3D12Device_CreateUnorderedAccessView(device, renderer->pattern.handle, NULL, NULL,
                                           heap_slot(views, PAINTED_PATTERN_VIEW));
    ID3D12Device_CreateShaderResourceView(device, renderer->pattern.handle, NULL, heap_slot(views, PATTERN_VIEW));
    ID3D12Device_CreateShaderResourceView(device, renderer->light.image.handle, NULL, heap_slot(views, LIGHT_VIEW));
    const D3D12_TEXTURE_ADDRESS_MODE wrap = D3D12_TEXTURE_ADDRESS_MODE_WRAP;
    D3D12_SAMPLER_DESC repeating = {D3D12_FILTER_MIN_MAG_MIP_LINEAR, wrap, wrap, wrap,
                                    .ComparisonFunc = D3D12_COMPARISON_FUNC_NEVER};
    ID3D12Device_CreateSampler(device, &repeating, heap_slot(renderer->samplers, 0));
}

static void write_target_views(Renderer *renderer) {
    ID3D12Device *device = renderer->device.handle;
    renderer->light.view = heap_slot(renderer->color_views, 0);
    renderer->picture.view = heap_slot(renderer->color_views, 1);
    renderer->depth.view = heap_slot(renderer->depth_views, 0);
    ID3D12Device_CreateRenderTargetView(device, renderer->light.image.handle, NULL, renderer->light.view);
    ID3D12Device_CreateRenderTargetView(device, renderer->picture.image.handle, NULL, renderer->picture.view);
    ID3D12Device_CreateDepthStencilView(device, renderer->depth.image.handle, NULL, renderer->depth.view);
}

static bool takes_dxil(const Device *device) {
    if (device_shader_model(device) >= D3D_SHADER_MODEL_6_0)
        return true;
    fputs("game: this Direct3D 12 takes no DXIL, as it lacks shader model 6.0\n", stderr);
    return false;
}

Renderer *renderer_create(struct GLFWwindow *window) {
    Renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer)
        return NULL;
    Device *device = &renderer->device;
    if (device_start(device) && takes_dxil(device) && make_resources(renderer) &&
        (!window || (renderer->swap_chain = swap_chain_create(device, window, WIDTH, HEIGHT)))) {
        write_shader_views(renderer);
        write_target_views(renderer);
        return renderer;
    }
    is_well(device);
    renderer_destroy(renderer);
    return NULL;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer)
        return;
    for (PassId pass = 0; pass < PASS_COUNT; pass++)
        pass_destroy(&renderer->passes[pass]);
    void *objects[] = {renderer->swap_chain,           renderer->pattern.handle,     renderer->blocks.handle,
                       renderer->pixels.handle,        renderer->light.image.handle, renderer->depth.image.handle,
                       renderer->picture.image.handle, renderer->views.handle,       renderer->samplers.handle,
                       renderer->color_views.handle,   renderer->depth_views.handle};
    for (size_t i = 0; i < sizeof objects / sizeof *objects; i++)
        release(objects[i]);
    device_end(&renderer->device);
    free(renderer);
}

// In DXIL, GLSL's combined sampler `light` is an image and the sampler `light_sampler`.
bool renderer_make_pass(Renderer *renderer, PassId id, const KilnBundle *bundle, const KilnJobId jobs[2]) {
    DescriptorHeap views = renderer->views;
    const Offer offers[] = {{"flow", KILN_DESCRIPTOR_UNIFORM_BUFFER, heap_table(views, PATTERN_PASS)},
                            {"frame", KILN_DESCRIPTOR_UNIFORM_BUFFER, heap_table(views, SCENE_PASS)},
                            {"grade", KILN_DESCRIPTOR_UNIFORM_BUFFER, heap_table(views, POST_PASS)},
                            {"pattern", KILN_DESCRIPTOR_STORAGE_IMAGE, heap_table(views, PAINTED_PATTERN_VIEW)},
                            {"pattern", KILN_DESCRIPTOR_SAMPLED_IMAGE, heap_table(views, PATTERN_VIEW)},
                            {"light", KILN_DESCRIPTOR_SAMPLED_IMAGE, heap_table(views, LIGHT_VIEW)},
                            {"repeating", KILN_DESCRIPTOR_SAMPLER, heap_table(renderer->samplers, 0)},
                            {"light_sampler", KILN_DESCRIPTOR_SAMPLER, heap_table(renderer->samplers, 0)},
                            {0}};
    bool is_made = pass_make(&renderer->device, bundle, jobs, offers, &renderer->passes[id]);
    return is_well(&renderer->device) && is_made;
}

char *renderer_slots(const Renderer *renderer) {
    return renderer->blocks.mapped;
}

static bool read_picture(Renderer *renderer) {
    const Resource *picture = &renderer->picture.image;
    D3D12_TEXTURE_COPY_LOCATION from = {picture->handle, D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX,
                                        .SubresourceIndex = 0};
    D3D12_TEXTURE_COPY_LOCATION to = {
        renderer->pixels.handle, D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
        .PlacedFootprint.Footprint = {picture->description.Format, WIDTH, HEIGHT, 1, ROW_SIZE}};
    ID3D12GraphicsCommandList_CopyTextureRegion(renderer->device.commands, &to, 0, 0, 0, &from, NULL);
    return device_submit(&renderer->device);
}

bool renderer_draw(Renderer *renderer) {
    const D3D12_RESOURCE_STATES sampled =
        D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE | D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;
    Device *device = &renderer->device;
    ID3D12GraphicsCommandList_SetDescriptorHeaps(
        device->commands, 2, (ID3D12DescriptorHeap *[]){renderer->views.handle, renderer->samplers.handle});
    resource_use(device, &renderer->pattern, D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
    pass_dispatch(device, &renderer->passes[PATTERN_PASS], PATTERN_SIZE, PATTERN_SIZE);
    resource_use(device, &renderer->pattern, sampled);
    pass_draw(device, &renderer->passes[SCENE_PASS], GRID * GRID * 6, SHAPE_COUNT);
    resource_use(device, &renderer->light.image, sampled);
    pass_draw(device, &renderer->passes[POST_PASS], 3, 1);
    resource_use(device, &renderer->picture.image, D3D12_RESOURCE_STATE_COPY_SOURCE);
    if (renderer->swap_chain)
        swap_chain_show(device, renderer->swap_chain, &renderer->picture.image);
    else
        read_picture(renderer);
    return is_well(device);
}

const void *renderer_pixels(const Renderer *renderer) {
    return renderer->pixels.mapped;
}

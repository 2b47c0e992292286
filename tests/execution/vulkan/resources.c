// Buffers, images and samplers. Every image stays in the general layout.
#include "run.h"

static bool traces_rays(const Run *run) {
    return run->device->features.scenes.accelerationStructure;
}

static bool has_addresses(const Run *run) {
    return run->device->features.v12.bufferDeviceAddress;
}

static VkDeviceMemory allocate(Run *run, VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties types;
    vkGetPhysicalDeviceMemoryProperties(run->device->physical, &types);
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
    VkMemoryAllocateFlagsInfo addressable = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    if (has_addresses(run))
        info.pNext = &addressable;
    while (info.memoryTypeIndex + 1 < types.memoryTypeCount &&
           (!(needs.memoryTypeBits >> info.memoryTypeIndex & 1) ||
            (types.memoryTypes[info.memoryTypeIndex].propertyFlags & flags) != flags))
        info.memoryTypeIndex++;
    VkDeviceMemory memory = VK_NULL_HANDLE;
    return CREATE(run, vkAllocateMemory, DEVICE_MEMORY, &info, &memory) ? memory : VK_NULL_HANDLE;
}

// What the values do not fill is zero.
static void create_buffer(Run *run, Resource *resource, size_t least_size) {
    VkDevice device = run->device->handle;
    Bytes values = values_bytes(run->arena, resource->data->values);
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = MAX(values.size, least_size),
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                        VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                        VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                                        VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT};
    if (has_addresses(run))
        info.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    if (traces_rays(run))
        info.usage |= VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR |
                      VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                      VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
    if (!CREATE(run, vkCreateBuffer, BUFFER, &info, &resource->buffer))
        return;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, resource->buffer, &needs);
    VkDeviceMemory memory =
        allocate(run, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    void *mapped = NULL;
    if (!memory || !run_check(run, vkBindBufferMemory(device, resource->buffer, memory, 0), "vkBindBufferMemory") ||
        !run_check(run, vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "vkMapMemory"))
        return;
    resource->content = (Bytes){mapped, info.size};
    if (has_addresses(run))
        resource->address = vkGetBufferDeviceAddress(
            device, &(VkBufferDeviceAddressInfo){VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, resource->buffer});
    // This comes last, since buffers may hold one another's addresses.
    memcpy(memset(mapped, 0, info.size), run_bytes(run, resource->data->values).data, values.size);
}

Bytes run_bytes(Run *run, Values values) {
    values.items = arena_copy(run->arena, values.items, values.count * sizeof(Value));
    FOR_EACH(Value, value, values) {
        const Data *data = value->addressed ? test_file_find(run->test, DATA_BUFFER, value->addressed) : NULL;
        if (data)
            value->bits = run_resource(run, data, NULL, 0)->address;
        else if (value->addressed)
            run_fail(run, "%s", test_file_missing(run->test, DATA_BUFFER, value->addressed));
    }
    return values_bytes(run->arena, values);
}

Resource run_buffer(Run *run, size_t size) {
    static const Data nothing;
    Resource resource = {.data = &nothing};
    create_buffer(run, &resource, MAX(size, sizeof(uint32_t)));
    return resource;
}

static VkImageSubresourceRange range_of(const Data *data) {
    VkImageAspectFlags aspect =
        data->format->format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    return (VkImageSubresourceRange){aspect, 0, data->levels, 0, data->layers};
}

// The texels lie level after level. Returns their size.
static size_t lay_out_levels(Run *run, const Data *data, VkBufferImageCopy **copies) {
    size_t size = 0;
    *copies = NEW_ARRAY(run->arena, VkBufferImageCopy, data->levels);
    for (uint32_t level = 0; level < data->levels; level++) {
        VkExtent3D extent = {MAX(data->extent.width >> level, 1u), MAX(data->extent.height >> level, 1u),
                             MAX(data->extent.depth >> level, 1u)};
        (*copies)[level] = (VkBufferImageCopy){.bufferOffset = size,
                                               .imageSubresource = {range_of(data).aspectMask, level, 0, data->layers},
                                               .imageExtent = extent};
        size += (size_t)extent.width * extent.height * extent.depth * data->layers * data->format->size;
    }
    return size;
}

void run_wait_for_everything(Run *run, const Resource *image) {
    const VkAccessFlags access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, access, access | VK_ACCESS_HOST_READ_BIT};
    VkImageMemoryBarrier layout = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, .dstAccessMask = access, .newLayout = VK_IMAGE_LAYOUT_GENERAL};
    if (image) {
        layout.image = image->image;
        layout.subresourceRange = range_of(image->data);
    }
    vkCmdPipelineBarrier(run->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0, NULL,
                         image != NULL, &layout);
}

static VkImageViewType view_type_of(const ReflectedImage *image) {
    switch (image->dimension) {
    case SpvDim1D: return image->arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
    case SpvDim3D: return VK_IMAGE_VIEW_TYPE_3D;
    case SpvDimCube: return image->arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    default: return image->arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
    }
}

static void fill_image(Run *run, Resource *resource) {
    const Data *data = resource->data;
    VkBufferImageCopy *copies = NULL;
    create_buffer(run, resource, MAX(lay_out_levels(run, data, &copies), sizeof(VkClearColorValue)));
    if (run->problem)
        return;
    run_wait_for_everything(run, resource);
    VkImageSubresourceRange range = range_of(data);
    if (data->samples > 1)
        vkCmdClearColorImage(run->commands, resource->image, VK_IMAGE_LAYOUT_GENERAL,
                             (const VkClearColorValue *)resource->content.data, 1, &range);
    else
        vkCmdCopyBufferToImage(run->commands, resource->buffer, resource->image, VK_IMAGE_LAYOUT_GENERAL, data->levels,
                               copies);
    run_wait_for_everything(run, NULL);
}

static void create_image(Run *run, Resource *resource, const ReflectedImage *image, VkImageUsageFlags usage) {
    const Data *data = resource->data;
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .flags = image->dimension == SpvDimCube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
                              .imageType = image->dimension == SpvDim1D   ? VK_IMAGE_TYPE_1D
                                           : image->dimension == SpvDim3D ? VK_IMAGE_TYPE_3D
                                                                          : VK_IMAGE_TYPE_2D,
                              .format = data->format->format,
                              .extent = data->extent,
                              .mipLevels = data->levels,
                              .arrayLayers = data->layers,
                              .samples = data->samples,
                              .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    if (!CREATE(run, vkCreateImage, IMAGE, &info, &resource->image))
        return;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(run->device->handle, resource->image, &needs);
    VkDeviceMemory memory = allocate(run, needs, 0);
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = resource->image,
                                  .viewType = view_type_of(image),
                                  .format = info.format,
                                  .subresourceRange = range_of(data)};
    if (memory &&
        run_check(run, vkBindImageMemory(run->device->handle, resource->image, memory, 0), "vkBindImageMemory") &&
        CREATE(run, vkCreateImageView, IMAGE_VIEW, &view, &resource->view))
        fill_image(run, resource);
}

const Resource *run_resource(Run *run, const Data *data, const ReflectedImage *image, VkImageUsageFlags usage) {
    FOR_EACH(Resource *, known, run->resources) {
        if ((*known)->data == data)
            return *known;
    }
    Resource *resource = NEW(run->arena, Resource);
    resource->data = data;
    ARRAY_PUSH(run->arena, run->resources, resource);
    if (data->kind == DATA_IMAGE || data->kind == DATA_TARGET)
        create_image(run, resource,
                     image ? image : &(ReflectedImage){.dimension = SpvDim2D, .arrayed = data->layers > 1}, usage);
    else
        create_buffer(run, resource, sizeof(uint32_t));
    return resource;
}

VkSampler run_sampler(Run *run, const Data *data) {
    VkFilter filter = data->is_linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    VkSamplerAddressMode edges = data->repeats ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                .magFilter = filter,
                                .minFilter = filter,
                                .mipmapMode =
                                    data->is_linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                                .addressModeU = edges,
                                .addressModeV = edges,
                                .addressModeW = edges,
                                .compareEnable = data->compares,
                                .compareOp = VK_COMPARE_OP_LESS,
                                .maxLod = VK_LOD_CLAMP_NONE};
    VkSampler sampler = VK_NULL_HANDLE;
    return CREATE(run, vkCreateSampler, SAMPLER, &info, &sampler) ? sampler : VK_NULL_HANDLE;
}

void run_read_images_back(Run *run) {
    run_wait_for_everything(run, NULL);
    FOR_EACH(Resource *, item, run->resources) {
        const Resource *resource = *item;
        VkBufferImageCopy *copies = NULL;
        if (resource->image && resource->data->samples == 1 && lay_out_levels(run, resource->data, &copies))
            vkCmdCopyImageToBuffer(run->commands, resource->image, VK_IMAGE_LAYOUT_GENERAL, resource->buffer,
                                   resource->data->levels, copies);
    }
    run_wait_for_everything(run, NULL);
}

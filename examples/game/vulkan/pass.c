#include "pass.h"

#include <stdio.h>
#include <string.h>

enum { MOST_BINDINGS = 16 };

// What a pass's shaders declare, all in set 0.
typedef struct Interface {
    VkDescriptorSetLayoutBinding bindings[MOST_BINDINGS];
    const Offer *offers[MOST_BINDINGS];
    uint32_t count, workgroup_size[3];
} Interface;

static uint32_t stage_count(const Pass *pass) {
    return pass->color ? 2 : 1;
}

static VkShaderStageFlagBits stage_at(const Pass *pass, uint32_t index) {
    return !pass->color ? VK_SHADER_STAGE_COMPUTE_BIT
           : index      ? VK_SHADER_STAGE_FRAGMENT_BIT
                        : VK_SHADER_STAGE_VERTEX_BIT;
}

static bool add_resource(Interface *interface, const Offer *offer, const KilnResource *resource,
                         VkShaderStageFlags stage) {
    while (offer->name && (strcmp(offer->name, resource->name) != 0 || offer->kind != resource->kind))
        offer++;
    uint32_t slot = 0;
    while (slot < interface->count && interface->bindings[slot].binding != resource->binding)
        slot++;
    if (!offer->name || resource->set || resource->count != 1 || slot == MOST_BINDINGS ||
        (slot < interface->count && interface->offers[slot] != offer)) {
        fprintf(stderr, "game: there is nothing to bind to '%s'\n", resource->name);
        return false;
    }
    interface->count += slot == interface->count;
    interface->offers[slot] = offer;
    interface->bindings[slot] = (VkDescriptorSetLayoutBinding){resource->binding, offer->kind, 1,
                                                               interface->bindings[slot].stageFlags | stage, NULL};
    return true;
}

static bool read_interface(const KilnBundle *bundle, const Offer *offers, const Pass *pass, Interface *interface) {
    bool fits = true;
    for (uint32_t i = 0; fits && i < stage_count(pass); i++) {
        KilnError error = {.message = "the game has no push constants or vertex buffers"};
        const KilnReflection *reflection = kiln_bundle_reflect(bundle, pass->jobs[i], &error);
        fits = reflection && !reflection->push_constant_count && (i || !reflection->input_count);
        if (!fits)
            fprintf(stderr, "game: %s\n", error.message);
        else
            memcpy(interface->workgroup_size, reflection->workgroup_size, sizeof interface->workgroup_size);
        for (uint32_t r = 0; fits && r < reflection->resource_count; r++)
            fits = add_resource(interface, offers, &reflection->resources[r], stage_at(pass, i));
        kiln_bundle_free(bundle, reflection);
    }
    return fits;
}

static bool make_layout(Gpu *gpu, const Interface *interface, Pipeline *made) {
    VkDescriptorPoolSize sizes[MOST_BINDINGS] = {{VK_DESCRIPTOR_TYPE_SAMPLER, 1}}; // a pool may not be empty
    for (uint32_t i = 0; i < interface->count; i++)
        sizes[i] = (VkDescriptorPoolSize){interface->bindings[i].descriptorType, 1};
    VkDescriptorSetLayoutCreateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = interface->count, .pBindings = interface->bindings};
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                         .pSetLayouts = &made->set_layout};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                       .poolSizeCount = interface->count ? interface->count : 1, .pPoolSizes = sizes};
    return CHECK(gpu, vkCreateDescriptorSetLayout, gpu->device, &set, NULL, &made->set_layout) &&
           CHECK(gpu, vkCreatePipelineLayout, gpu->device, &layout, NULL, &made->layout) &&
           CHECK(gpu, vkCreateDescriptorPool, gpu->device, &pool, NULL, &made->pool) &&
           CHECK(gpu, vkAllocateDescriptorSets, gpu->device,
                 &(VkDescriptorSetAllocateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, made->pool, 1,
                                                &made->set_layout},
                 &made->set);
}

static void bind_offers(const Gpu *gpu, const Interface *interface, VkDescriptorSet set) {
    for (uint32_t i = 0; i < interface->count; i++) {
        const Offer *offer = interface->offers[i];
        VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = set,
                                      .dstBinding = interface->bindings[i].binding,
                                      .descriptorCount = 1,
                                      .descriptorType = offer->kind,
                                      .pImageInfo = &offer->image,
                                      .pBufferInfo = &offer->buffer};
        vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    }
}

static bool make_stage(Gpu *gpu, const KilnBundle *bundle, const Pass *pass, uint32_t index,
                       VkPipelineShaderStageCreateInfo *stage) {
    KilnError error;
    const KilnModule *module = kiln_bundle_load(bundle, pass->jobs[index], &error);
    if (!module) {
        fprintf(stderr, "game: %s\n", error.message);
        return false;
    }
    *stage = (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                               .stage = stage_at(pass, index),
                                               .pName = kiln_bundle_job(bundle, pass->jobs[index]).entry};
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = module->size,
                                     .pCode = module->code};
    bool is_made = CHECK(gpu, vkCreateShaderModule, gpu->device, &info, NULL, &stage->module);
    kiln_bundle_free(bundle, module);
    return is_made;
}

static bool make_graphics_pipeline(Gpu *gpu, const Pass *pass, const VkPipelineShaderStageCreateInfo *stages,
                                   Pipeline *made) {
    VkExtent2D size = pass->color->size;
    VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        &(VkPipelineRenderingCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = 1,
                                         .pColorAttachmentFormats = &pass->color->format,
                                         .depthAttachmentFormat =
                                             pass->depth ? pass->depth->format : VK_FORMAT_UNDEFINED},
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
                .pViewports = &(VkViewport){0, 0, (float)size.width, (float)size.height, 0, 1}, .scissorCount = 1,
                .pScissors = &(VkRect2D){.extent = size}},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                      .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, .depthTestEnable = pass->depth != NULL,
                .depthWriteEnable = pass->depth != NULL, .depthCompareOp = VK_COMPARE_OP_LESS},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
                .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}},
        .layout = made->layout};
    return CHECK(gpu, vkCreateGraphicsPipelines, gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &made->pipeline);
}

static bool make_pipeline(Gpu *gpu, const KilnBundle *bundle, const Pass *pass, Pipeline *made) {
    VkPipelineShaderStageCreateInfo stages[2] = {0};
    bool is_made = true;
    for (uint32_t i = 0; is_made && i < stage_count(pass); i++)
        is_made = make_stage(gpu, bundle, pass, i, &stages[i]);
    VkComputePipelineCreateInfo compute = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stages[0],
                                           .layout = made->layout};
    is_made = is_made && (pass->color ? make_graphics_pipeline(gpu, pass, stages, made)
                                      : CHECK(gpu, vkCreateComputePipelines, gpu->device, VK_NULL_HANDLE, 1, &compute,
                                              NULL, &made->pipeline));
    for (uint32_t i = 0; i < stage_count(pass); i++)
        vkDestroyShaderModule(gpu->device, stages[i].module, NULL);
    return is_made;
}

static void destroy_pipeline(const Gpu *gpu, const Pipeline *made) {
    vkDestroyPipeline(gpu->device, made->pipeline, NULL);
    vkDestroyDescriptorPool(gpu->device, made->pool, NULL);
    vkDestroyPipelineLayout(gpu->device, made->layout, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, made->set_layout, NULL);
}

bool pass_make(Gpu *gpu, const KilnBundle *bundle, const Offer *offers, Pass *pass) {
    Interface interface = {0};
    Pipeline made = {0};
    bool is_made = read_interface(bundle, offers, pass, &interface) && make_layout(gpu, &interface, &made) &&
                   make_pipeline(gpu, bundle, pass, &made);
    destroy_pipeline(gpu, is_made ? &pass->made : &made);
    if (is_made) {
        bind_offers(gpu, &interface, made.set);
        memcpy(made.workgroup_size, interface.workgroup_size, sizeof made.workgroup_size);
        pass->made = made;
    }
    return is_made;
}

void pass_destroy(const Gpu *gpu, const Pass *pass) {
    destroy_pipeline(gpu, &pass->made);
}

static void bind(const Gpu *gpu, const Pass *pass, VkPipelineBindPoint point) {
    vkCmdBindPipeline(gpu->commands, point, pass->made.pipeline);
    vkCmdBindDescriptorSets(gpu->commands, point, pass->made.layout, 0, 1, &pass->made.set, 0, NULL);
}

void pass_dispatch(const Gpu *gpu, const Pass *pass, VkExtent2D size) {
    const uint32_t *group = pass->made.workgroup_size;
    bind(gpu, pass, VK_PIPELINE_BIND_POINT_COMPUTE);
    vkCmdDispatch(gpu->commands, (size.width + group[0] - 1) / group[0], (size.height + group[1] - 1) / group[1], 1);
    frame_barrier(gpu);
}

static VkRenderingAttachmentInfo attachment(const Gpu *gpu, const Image *image, VkClearValue clear) {
    if (image)
        frame_discard(gpu, image);
    return (VkRenderingAttachmentInfo){
        VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = image ? image->view : VK_NULL_HANDLE,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .clearValue = clear};
}

void pass_draw(const Gpu *gpu, const Pass *pass, uint32_t vertex_count, uint32_t instance_count) {
    VkRenderingAttachmentInfo color = attachment(gpu, pass->color, (VkClearValue){.color.float32 = {0, 0, 0, 1}});
    VkRenderingAttachmentInfo depth = attachment(gpu, pass->depth, (VkClearValue){.depthStencil.depth = 1});
    vkCmdBeginRendering(gpu->commands,
                        &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea.extent = pass->color->size,
                                           .layerCount = 1, .colorAttachmentCount = 1, .pColorAttachments = &color,
                                           .pDepthAttachment = pass->depth ? &depth : NULL});
    bind(gpu, pass, VK_PIPELINE_BIND_POINT_GRAPHICS);
    vkCmdDraw(gpu->commands, vertex_count, instance_count, 0, 0);
    vkCmdEndRendering(gpu->commands);
    frame_barrier(gpu);
}

// The one dispatch or draw of a run.
#include "run.h"

enum { MOST_TARGETS = 8 };

static const VkShaderStageFlagBits stage_bits[KILN_STAGE_COUNT] = {
    [KILN_STAGE_VERTEX] = VK_SHADER_STAGE_VERTEX_BIT,
    [KILN_STAGE_HULL] = VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
    [KILN_STAGE_DOMAIN] = VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
    [KILN_STAGE_GEOMETRY] = VK_SHADER_STAGE_GEOMETRY_BIT,
    [KILN_STAGE_FRAGMENT] = VK_SHADER_STAGE_FRAGMENT_BIT,
    [KILN_STAGE_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT,
    [KILN_STAGE_TASK] = VK_SHADER_STAGE_TASK_BIT_EXT,
    [KILN_STAGE_MESH] = VK_SHADER_STAGE_MESH_BIT_EXT,
};

static const VkSpecializationInfo *specialization_of(Run *run) {
    ARRAY(VkSpecializationMapEntry) entries = {0};
    Buffer bytes = {.arena = run->arena};
    FOR_EACH(const Data, data, run->test->data) {
        uint32_t id = 0;
        if (data->kind != DATA_CONSTANT || !text_to_number(data->name, &id))
            continue;
        Bytes value = values_bytes(run->arena, data->values);
        ARRAY_PUSH(run->arena, entries, (VkSpecializationMapEntry){id, (uint32_t)bytes.size, value.size});
        buffer_append(&bytes, value.data, value.size);
    }
    VkSpecializationInfo info = {entries.count, entries.items, bytes.size, bytes.data};
    return arena_copy(run->arena, &info, sizeof info);
}

VkPipelineShaderStageCreateInfo run_stage(Run *run, const Shader *shader) {
    VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = shader->code.size,
                                       .pCode = (const uint32_t *)shader->code.data};
    VkPipelineShaderStageCreateInfo stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = stage_bits[shader->stage],
                                             .pName = shader->reflection->entry.name,
                                             .pSpecializationInfo = specialization_of(run)};
    (void)CREATE(run, vkCreateShaderModule, SHADER_MODULE, &module, &stage.module);
    return stage;
}

static const VkPipelineShaderStageCreateInfo *create_stages(Run *run) {
    ARRAY(VkPipelineShaderStageCreateInfo) stages = {0};
    FOR_EACH(const Shader, shader, run->shaders)
        ARRAY_PUSH(run->arena, stages, run_stage(run, shader));
    return run->problem ? NULL : stages.items;
}

bool run_bind_pipeline(Run *run, VkResult result, const VkPipeline *pipeline) {
    if (!run_check(run, result, "making the pipeline"))
        return false;
    vkCmdBindPipeline(run->commands, run->bind_point, *pipeline);
    return run_own(run, VK_OBJECT_TYPE_PIPELINE, *pipeline);
}

void run_dispatch(Run *run) {
    const VkPipelineShaderStageCreateInfo *stages = create_stages(run);
    if (!stages)
        return;
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stages[0], .layout = run->layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    if (run_bind_pipeline(run, vkCreateComputePipelines(run->device->handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline),
                          &pipeline))
        vkCmdDispatch(run->commands, run->test->groups[0], run->test->groups[1], run->test->groups[2]);
}

typedef struct Targets {
    ARRAY(VkAttachmentDescription) attachments;
    ARRAY(VkImageView) views;
    VkAttachmentReference colors[MOST_TARGETS], depth;
    VkPipelineColorBlendAttachmentState blends[MOST_TARGETS];
    uint32_t count, layers;
    VkRect2D area;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
} Targets;

// The resource may be NULL.
static VkAttachmentReference attach(Run *run, Targets *targets, const Resource *resource) {
    if (!resource)
        return (VkAttachmentReference){.attachment = VK_ATTACHMENT_UNUSED};
    ARRAY_PUSH(run->arena, targets->views, resource->view);
    ARRAY_PUSH(run->arena, targets->attachments,
               (VkAttachmentDescription){.format = resource->data->format->format,
                                         .samples = resource->data->samples,
                                         .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                         .finalLayout = VK_IMAGE_LAYOUT_GENERAL});
    return (VkAttachmentReference){targets->views.count - 1, VK_IMAGE_LAYOUT_GENERAL};
}

static bool create_pass(Run *run, Targets *targets) {
    ARRAY(VkAttachmentReference) inputs = {0};
    FOR_EACH(const Resource *, input, run->input_attachments)
        ARRAY_PUSH(run->arena, inputs, attach(run, targets, *input));
    VkSubpassDescription subpass = {.inputAttachmentCount = inputs.count,
                                    .pInputAttachments = inputs.items,
                                    .colorAttachmentCount = targets->count,
                                    .pColorAttachments = targets->colors,
                                    .pDepthStencilAttachment = &targets->depth};
    VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = targets->attachments.count,
                                   .pAttachments = targets->attachments.items,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass};
    VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .attachmentCount = targets->views.count,
                                           .pAttachments = targets->views.items,
                                           .width = targets->area.extent.width,
                                           .height = targets->area.extent.height,
                                           .layers = targets->layers};
    if (!CREATE(run, vkCreateRenderPass, RENDER_PASS, &pass, &targets->pass))
        return false;
    framebuffer.renderPass = targets->pass;
    return CREATE(run, vkCreateFramebuffer, FRAMEBUFFER, &framebuffer, &targets->framebuffer);
}

static Targets create_targets(Run *run) {
    Targets targets = {.depth.attachment = VK_ATTACHMENT_UNUSED, .layers = 1, .area.extent = {1, 1}};
    FOR_EACH(const Data, data, run->test->data) {
        if (data->kind != DATA_TARGET || targets.count == MOST_TARGETS)
            continue;
        bool is_depth = data->format->format == VK_FORMAT_D32_SFLOAT;
        const Resource *resource =
            run_resource(run, data, NULL,
                         is_depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
        *(is_depth ? &targets.depth : &targets.colors[targets.count]) = attach(run, &targets, resource);
        targets.blends[targets.count].colorWriteMask =
            VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT;
        targets.count += !is_depth;
        targets.layers = data->layers;
        targets.area.extent = (VkExtent2D){data->extent.width, data->extent.height};
    }
    return targets;
}

// Each attribute has a buffer of its own.
static VkPipelineVertexInputStateCreateInfo bind_attributes(Run *run) {
    ARRAY(VkVertexInputBindingDescription) buffers = {0};
    ARRAY(VkVertexInputAttributeDescription) attributes = {0};
    FOR_EACH(const Data, data, run->test->data) {
        uint32_t location = 0, binding = buffers.count;
        if (data->kind != DATA_ATTRIBUTE)
            continue;
        const Resource *resource = run_resource(run, data, NULL, 0);
        if (!data->format || !text_to_number(data->name, &location))
            run_fail(run, "an attribute needs a location and a format");
        if (run->problem)
            break;
        ARRAY_PUSH(run->arena, buffers,
                   (VkVertexInputBindingDescription){binding, data->format->size, VK_VERTEX_INPUT_RATE_VERTEX});
        ARRAY_PUSH(run->arena, attributes,
                   (VkVertexInputAttributeDescription){location, binding, data->format->format, 0});
        vkCmdBindVertexBuffers(run->commands, binding, 1, &resource->buffer, &(VkDeviceSize){0});
    }
    return (VkPipelineVertexInputStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                  NULL,
                                                  0,
                                                  buffers.count,
                                                  buffers.items,
                                                  attributes.count,
                                                  attributes.items};
}

static bool bind_graphics_pipeline(Run *run, const Targets *targets) {
    bool has_depth = targets->depth.attachment != VK_ATTACHMENT_UNUSED;
    VkViewport viewport = {0, 0, (float)targets->area.extent.width, (float)targets->area.extent.height, 0, 1};
    VkPipelineVertexInputStateCreateInfo attributes = bind_attributes(run);
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = run->test->topology};
    VkPipelineTessellationStateCreateInfo patches = {.sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
                                                     .patchControlPoints = run->test->patch_size};
    VkPipelineViewportStateCreateInfo view = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0, 1, &viewport, 1, &targets->area};
    VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineDepthStencilStateCreateInfo depth = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                   .depthTestEnable = has_depth,
                                                   .depthWriteEnable = has_depth,
                                                   .depthCompareOp = VK_COMPARE_OP_ALWAYS};
    VkPipelineColorBlendStateCreateInfo blend = {.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .attachmentCount = targets->count,
                                                 .pAttachments = targets->blends};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .renderPass = targets->pass,
                                         .stageCount = run->shaders.count,
                                         .pStages = create_stages(run),
                                         .pVertexInputState = &attributes,
                                         .pInputAssemblyState = &assembly,
                                         .pTessellationState = run->test->patch_size ? &patches : NULL,
                                         .pViewportState = &view,
                                         .pRasterizationState = &raster,
                                         .pMultisampleState = &samples,
                                         .pDepthStencilState = &depth,
                                         .pColorBlendState = &blend,
                                         .layout = run->layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    return info.pStages &&
           run_bind_pipeline(run,
                             vkCreateGraphicsPipelines(run->device->handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline),
                             &pipeline);
}

void run_draw(Run *run) {
    const TestFile *test = run->test;
    Targets targets = create_targets(run);
    if (!create_pass(run, &targets) || !bind_graphics_pipeline(run, &targets))
        return;
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = targets.pass,
                                   .framebuffer = targets.framebuffer,
                                   .renderArea = targets.area};
    vkCmdBeginRenderPass(run->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    if (run->shaders.items[0].stage == KILN_STAGE_TASK || run->shaders.items[0].stage == KILN_STAGE_MESH) {
        PFN_vkCmdDrawMeshTasksEXT draw = EXTENDED(run->device->handle, vkCmdDrawMeshTasksEXT);
        draw(run->commands, test->groups[0], test->groups[1], test->groups[2]);
    } else {
        vkCmdDraw(run->commands, test->vertex_count, test->instance_count, 0, 0);
    }
    vkCmdEndRenderPass(run->commands);
}

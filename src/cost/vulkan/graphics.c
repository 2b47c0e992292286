#include "cost/vulkan/graphics.h"

#include "cost/vulkan/stand_ins.h"

#define STATE(Type, name, ...)                                                                                         \
    arena_copy(arena, &(Type){.sType = VK_STRUCTURE_TYPE_PIPELINE_##name##_STATE_CREATE_INFO, __VA_ARGS__},            \
               sizeof(Type))

enum { MOST_LOCATIONS = 64, LOCATION_SIZE = 16 };

typedef struct Locations {
    VkFormat formats[MOST_LOCATIONS]; // undefined where no vector starts
    uint32_t count;
} Locations;

// A vector of three or four 64-bit components is one attribute, though it takes two locations.
static bool is_wide(const ReflectedType *type) {
    return type->bits == 64 && (!type->rows ? type->components : type->row_major ? type->columns : type->rows) > 2;
}

// It fills its locations with components of full width, so that none is a constant or is dropped.
static VkFormat format_for(const ReflectedType *type) {
    static const VkFormat formats[][3] = {
        {VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_R32G32B32A32_SINT, VK_FORMAT_R32G32B32A32_UINT},
        {VK_FORMAT_R64G64_SFLOAT, VK_FORMAT_R64G64_SINT, VK_FORMAT_R64G64_UINT},
        {VK_FORMAT_R64G64B64A64_SFLOAT, VK_FORMAT_R64G64B64A64_SINT, VK_FORMAT_R64G64B64A64_UINT}};
    return formats[(type->bits == 64) + is_wide(type)][type->kind == REFLECTED_FLOAT ? 0
                                                       : type->kind == REFLECTED_INT ? 1
                                                                                     : 2];
}

// Returns the location after the value.
static uint32_t add_locations(Locations *locations, const ReflectedType *type, uint32_t first) {
    uint32_t end = first + location_count(type);
    for (uint32_t at = first; at < MIN(end, (uint32_t)MOST_LOCATIONS);) {
        if (type->structure) {
            FOR_EACH(const ReflectedMember, member, type->structure->members)
                at = add_locations(locations, &member->type, at);
        } else {
            locations->formats[at] = format_for(type);
            at += 1 + is_wide(type);
            locations->count = MAX(locations->count, MIN(at, (uint32_t)MOST_LOCATIONS));
        }
    }
    return end;
}

static Locations locations_of(ReflectedVariables variables) {
    Locations locations = {0};
    FOR_EACH(const ReflectedVariable, variable, variables)
        add_locations(&locations, &variable->type, variable->location);
    return locations;
}

static VkPipelineVertexInputStateCreateInfo *vertex_input(Arena *arena, const Reflection *measured) {
    Locations inputs =
        measured->entry.stage == KILN_STAGE_VERTEX ? locations_of(measured->inputs.located) : (Locations){0};
    ARRAY(VkVertexInputAttributeDescription) attributes = {0};
    for (uint32_t i = 0; i < inputs.count; i++)
        if (inputs.formats[i])
            ARRAY_PUSH(arena, attributes,
                       (VkVertexInputAttributeDescription){i, 0, inputs.formats[i], i * LOCATION_SIZE});
    VkVertexInputBindingDescription *binding = NEW(arena, VkVertexInputBindingDescription);
    binding->stride = inputs.count * LOCATION_SIZE;
    return STATE(VkPipelineVertexInputStateCreateInfo, VERTEX_INPUT, .vertexBindingDescriptionCount = 1,
                 .pVertexBindingDescriptions = binding, .vertexAttributeDescriptionCount = attributes.count,
                 .pVertexAttributeDescriptions = attributes.items);
}

static VkPrimitiveTopology topology(const Reflection *measured, const EntryPoint *entry) {
    KilnStage stage = measured->entry.stage;
    if (stage == KILN_STAGE_HULL || stage == KILN_STAGE_DOMAIN)
        return VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    switch (stage == KILN_STAGE_GEOMETRY ? input_vertex_count(measured, entry) : 3) {
    case 1: return VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    case 2: return VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
    case 4: return VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY;
    case 6: return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY;
    default: return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    }
}

// With one sample, a driver folds what tells samples apart.
static VkSampleCountFlagBits sample_count(const Reflection *measured) {
    bool needs_several = module_has_capability(measured->module, SpvCapabilitySampleRateShading) ||
                         module_has_capability(measured->module, SpvCapabilityInterpolationFunction) ||
                         find_builtin(&measured->inputs, SpvBuiltInSampleMask) ||
                         find_builtin(&measured->outputs, SpvBuiltInSampleMask);
    FOR_EACH(const ReflectedVariable, input, measured->inputs.located)
        needs_several |= input->centroid;
    return needs_several ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT;
}

// An output with the index 1 is read only by a blend that has two sources.
static VkPipelineColorBlendStateCreateInfo *blending(Arena *arena, const Reflection *measured, uint32_t count) {
    VkPipelineColorBlendAttachmentState *attachments = NEW_ARRAY(arena, VkPipelineColorBlendAttachmentState, count);
    for (uint32_t i = 0; i < count; i++)
        attachments[i].colorWriteMask = 0xF;
    FOR_EACH(const ReflectedVariable, output, measured->outputs.located)
        if (output->index && count)
            attachments[0] = (VkPipelineColorBlendAttachmentState){true,
                                                                   VK_BLEND_FACTOR_ONE,
                                                                   VK_BLEND_FACTOR_SRC1_COLOR,
                                                                   .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                                                   .dstAlphaBlendFactor = VK_BLEND_FACTOR_SRC1_ALPHA,
                                                                   .colorWriteMask = 0xF};
    return STATE(VkPipelineColorBlendStateCreateInfo, COLOR_BLEND, .attachmentCount = count,
                 .pAttachments = attachments);
}

typedef ARRAY(VkAttachmentDescription) Attachments;

static VkAttachmentReference attach(Arena *arena, Attachments *attachments, VkFormat format,
                                    VkSampleCountFlagBits samples) {
    if (!format)
        return (VkAttachmentReference){VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL};
    ARRAY_PUSH(arena, *attachments,
               (VkAttachmentDescription){.format = format,
                                         .samples = samples,
                                         .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                         .finalLayout = VK_IMAGE_LAYOUT_GENERAL});
    return (VkAttachmentReference){attachments->count - 1, VK_IMAGE_LAYOUT_GENERAL};
}

static void attach_inputs(Arena *arena, const Reflection *measured, Attachments *attachments,
                          VkSubpassDescription *subpass) {
    VkAttachmentReference *inputs = NEW_ARRAY(arena, VkAttachmentReference, MOST_LOCATIONS);
    for (uint32_t i = 0; i < MOST_LOCATIONS; i++)
        inputs[i] = attach(arena, attachments, VK_FORMAT_UNDEFINED, 0);
    FOR_EACH(const ReflectedResource, resource, measured->resources) {
        if (resource->kind != DESCRIPTOR_INPUT_ATTACHMENT || !resource->used)
            continue;
        for (uint32_t i = resource->attachment_index;
             i < MOST_LOCATIONS && i - resource->attachment_index < resource->count; i++) {
            inputs[i] = attach(arena, attachments, format_for(&resource->image->texel),
                               resource->image->multisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT);
            subpass->inputAttachmentCount = MAX(subpass->inputAttachmentCount, i + 1);
        }
    }
    subpass->pInputAttachments = inputs;
}

// With one view, its index is a constant.
static VkResult create_render_pass(Arena *arena, const VulkanDriver *driver, const Reflection *measured,
                                   const Locations *colours, VkRenderPass *pass) {
    Attachments attachments = {0};
    VkSampleCountFlagBits samples = sample_count(measured);
    VkAttachmentReference outputs[MOST_LOCATIONS],
        depth = attach(arena, &attachments, VK_FORMAT_D32_SFLOAT_S8_UINT, samples);
    for (uint32_t i = 0; i < colours->count; i++)
        outputs[i] = attach(arena, &attachments, colours->formats[i], samples);
    VkSubpassDescription subpass = {
        .colorAttachmentCount = colours->count, .pColorAttachments = outputs, .pDepthStencilAttachment = &depth};
    attach_inputs(arena, measured, &attachments, &subpass);
    VkRenderPassMultiviewCreateInfo views = {VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO, .subpassCount = 1,
                                             .pViewMasks = &(uint32_t){3}};
    VkRenderPassCreateInfo info = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   find_builtin(&measured->inputs, SpvBuiltInViewIndex) ? &views : NULL,
                                   .attachmentCount = attachments.count,
                                   .pAttachments = attachments.items,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass};
    return driver->CreateRenderPass(driver->device, &info, NULL, pass);
}

VkResult describe_graphics(Arena *arena, const VulkanDriver *driver, const Reflection *measured,
                           const EntryPoint *entry, VkGraphicsPipelineCreateInfo *info) {
    static const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    Locations colours = measured->entry.stage == KILN_STAGE_FRAGMENT ? locations_of(measured->outputs.located)
                                                                     : (Locations){{VK_FORMAT_R32_SFLOAT}, 1};
    uint32_t viewport_count = module_has_capability(measured->module, SpvCapabilityMultiViewport) ||
                                      module_has_capability(measured->module, SpvCapabilityShaderViewportIndex)
                                  ? 2
                                  : 1;
    info->pVertexInputState = vertex_input(arena, measured);
    info->pInputAssemblyState =
        STATE(VkPipelineInputAssemblyStateCreateInfo, INPUT_ASSEMBLY, .topology = topology(measured, entry));
    info->pTessellationState = STATE(VkPipelineTessellationStateCreateInfo, TESSELLATION,
                                     .patchControlPoints = input_vertex_count(measured, entry));
    info->pViewportState = STATE(VkPipelineViewportStateCreateInfo, VIEWPORT, .viewportCount = viewport_count,
                                 .scissorCount = viewport_count);
    info->pRasterizationState = STATE(VkPipelineRasterizationStateCreateInfo, RASTERIZATION, .lineWidth = 1);
    info->pMultisampleState =
        STATE(VkPipelineMultisampleStateCreateInfo, MULTISAMPLE, .rasterizationSamples = sample_count(measured));
    info->pDepthStencilState = STATE(VkPipelineDepthStencilStateCreateInfo, DEPTH_STENCIL, .depthTestEnable = true,
                                     .depthWriteEnable = true, .depthCompareOp = VK_COMPARE_OP_LESS);
    info->pColorBlendState = blending(arena, measured, colours.count);
    info->pDynamicState = STATE(VkPipelineDynamicStateCreateInfo, DYNAMIC, .dynamicStateCount = COUNT_OF(dynamic),
                                .pDynamicStates = dynamic);
    return create_render_pass(arena, driver, measured, &colours, &info->renderPass);
}

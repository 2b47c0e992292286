#include "cost/vulkan/measure.h"

#include "base/numbers.h"
#include "base/stages.h"
#include "cost/vulkan/device.h"
#include "cost/vulkan/graphics.h"
#include "cost/vulkan/limits.h"
#include "cost/vulkan/stand_ins.h"
#include "spirv/binary.h"
#include "spirv/raw_writer.h"

#include <inttypes.h>
#include <math.h>

// 0 for a stage that is not measured.
static const VkShaderStageFlagBits stage_flags[KILN_STAGE_COUNT] = {
    [KILN_STAGE_VERTEX] = VK_SHADER_STAGE_VERTEX_BIT,
    [KILN_STAGE_HULL] = VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
    [KILN_STAGE_DOMAIN] = VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
    [KILN_STAGE_GEOMETRY] = VK_SHADER_STAGE_GEOMETRY_BIT,
    [KILN_STAGE_FRAGMENT] = VK_SHADER_STAGE_FRAGMENT_BIT,
    [KILN_STAGE_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT,
    [KILN_STAGE_TASK] = VK_SHADER_STAGE_TASK_BIT_EXT,
    [KILN_STAGE_MESH] = VK_SHADER_STAGE_MESH_BIT_EXT,
};

// The handles are null until they are made.
typedef struct DriverPipeline {
    Arena *arena;
    const VulkanDriver *driver;
    ARRAY(VkDescriptorSetLayout) sets;
    VkPipelineLayout layout;
    ARRAY(VkPipelineShaderStageCreateInfo) stages;
    VkGraphicsPipelineCreateInfo graphics;
    VkPipeline handle;
} DriverPipeline;

static VkResult create_layout(DriverPipeline *pipeline, const DescriptorPlan *plan, VkShaderStageFlags stage) {
    const VulkanDriver *driver = pipeline->driver;
    FOR_EACH(const SetBindings, bindings, plan->sets) {
        VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                .bindingCount = bindings->count, .pBindings = bindings->items};
        VkDescriptorSetLayout set;
        VkResult result = driver->CreateDescriptorSetLayout(driver->device, &info, NULL, &set);
        if (result != VK_SUCCESS)
            return result;
        ARRAY_PUSH(pipeline->arena, pipeline->sets, set);
    }
    VkPipelineLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = pipeline->sets.count,
        .pSetLayouts = pipeline->sets.items, .pushConstantRangeCount = plan->push_constant_size > 0,
        .pPushConstantRanges = &(VkPushConstantRange){stage, 0, plan->push_constant_size}};
    return driver->CreatePipelineLayout(driver->device, &info, NULL, &pipeline->layout);
}

static VkResult create_stages(DriverPipeline *pipeline, StageCodes codes) {
    FOR_EACH(const StageCode, code, codes) {
        VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code->binary.size,
                                         .pCode = (const uint32_t *)code->binary.data};
        VkPipelineShaderStageCreateInfo stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                 .stage = stage_flags[code->stage], .pName = code->entry};
        VkResult result = pipeline->driver->CreateShaderModule(pipeline->driver->device, &info, NULL, &stage.module);
        if (result != VK_SUCCESS)
            return result;
        ARRAY_PUSH(pipeline->arena, pipeline->stages, stage);
    }
    return VK_SUCCESS;
}

static VkResult compile(DriverPipeline *pipeline, KilnStage stage, bool keeps_disassembly) {
    const VulkanDriver *driver = pipeline->driver;
    VkPipelineCreateFlags flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                                  (keeps_disassembly ? VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR : 0);
    if (stage == KILN_STAGE_COMPUTE) {
        VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .flags = flags,
                                            .stage = pipeline->stages.items[0], .layout = pipeline->layout};
        return driver->CreateComputePipelines(driver->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline->handle);
    }
    VkGraphicsPipelineCreateInfo *info = &pipeline->graphics;
    info->sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO;
    info->flags = flags;
    info->stageCount = pipeline->stages.count;
    info->pStages = pipeline->stages.items;
    info->layout = pipeline->layout;
    return driver->CreateGraphicsPipelines(driver->device, VK_NULL_HANDLE, 1, info, NULL, &pipeline->handle);
}

static void destroy(DriverPipeline *pipeline) {
    const VulkanDriver *driver = pipeline->driver;
    driver->DestroyPipeline(driver->device, pipeline->handle, NULL);
    driver->DestroyRenderPass(driver->device, pipeline->graphics.renderPass, NULL);
    driver->DestroyPipelineLayout(driver->device, pipeline->layout, NULL);
    FOR_EACH(const VkPipelineShaderStageCreateInfo, stage, pipeline->stages)
        driver->DestroyShaderModule(driver->device, stage->module, NULL);
    FOR_EACH(const VkDescriptorSetLayout, set, pipeline->sets)
        driver->DestroyDescriptorSetLayout(driver->device, *set, NULL);
}

// Vulkan wants the type set in each struct that it is to fill.
static void *typed_structs(Arena *arena, size_t size, uint32_t count, VkStructureType type) {
    char *items = arena_allocate(arena, size * count);
    for (uint32_t i = 0; i < count; i++)
        memcpy(items + i * size, &type, sizeof type);
    return items;
}

static const char *statistic_value(Arena *arena, const VkPipelineExecutableStatisticKHR *statistic) {
    VkPipelineExecutableStatisticValueKHR value = statistic->value;
    switch (statistic->format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR: return value.b32 ? "true" : "false";
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR: return text_format(arena, "%" PRId64, value.i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR: return text_format(arena, "%" PRIu64, value.u64);
    default: return isfinite(value.f64) ? number_to_text(arena, 17, value.f64) : "null";
    }
}

static void read_statistics(const DriverPipeline *pipeline, const VkPipelineExecutableInfoKHR *info,
                            Executable *executable) {
    const VulkanDriver *driver = pipeline->driver;
    uint32_t count = 0;
    driver->GetPipelineExecutableStatisticsKHR(driver->device, info, &count, NULL);
    VkPipelineExecutableStatisticKHR *items =
        typed_structs(pipeline->arena, sizeof *items, count, VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR);
    if (driver->GetPipelineExecutableStatisticsKHR(driver->device, info, &count, items) < 0)
        return;
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(pipeline->arena, executable->statistics,
                   (Statistic){items[i].name, statistic_value(pipeline->arena, &items[i])});
}

// A driver lists its forms of the code in the order in which it makes them, so the last text is the machine's.
static void read_disassembly(const DriverPipeline *pipeline, const VkPipelineExecutableInfoKHR *info, const char *name,
                             Buffer *text) {
    const VulkanDriver *driver = pipeline->driver;
    uint32_t count = 0;
    driver->GetPipelineExecutableInternalRepresentationsKHR(driver->device, info, &count, NULL);
    VkPipelineExecutableInternalRepresentationKHR *items = typed_structs(
        pipeline->arena, sizeof *items, count, VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR);
    driver->GetPipelineExecutableInternalRepresentationsKHR(driver->device, info, &count, items);
    for (uint32_t i = 0; i < count; i++)
        items[i].pData = arena_allocate(pipeline->arena, items[i].dataSize + 1);
    driver->GetPipelineExecutableInternalRepresentationsKHR(driver->device, info, &count, items);
    while (count && !(items[count - 1].isText && *(const char *)items[count - 1].pData))
        count--;
    if (count)
        buffer_format(text, "; %s: %s\n%s\n", name, items[count - 1].name, (const char *)items[count - 1].pData);
}

static uint32_t stages_of(VkShaderStageFlags flags) {
    uint32_t stages = 0;
    for (KilnStage stage = 0; stage < KILN_STAGE_COUNT; stage++)
        stages |= flags & stage_flags[stage] ? 1u << stage : 0;
    return stages;
}

static Cost read_executables(const DriverPipeline *pipeline, KilnStage stage, Measuring *measuring) {
    const VulkanDriver *driver = pipeline->driver;
    VkPipelineInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline->handle};
    uint32_t count = 0;
    driver->GetPipelineExecutablePropertiesKHR(driver->device, &info, &count, NULL);
    VkPipelineExecutablePropertiesKHR *items =
        typed_structs(pipeline->arena, sizeof *items, count, VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR);
    driver->GetPipelineExecutablePropertiesKHR(driver->device, &info, &count, items);
    Cost cost = cost_without_figures(COST_MEASURED, NULL);
    for (uint32_t i = 0; i < count; i++) {
        if (!(items[i].stages & stage_flags[stage]))
            continue;
        VkPipelineExecutableInfoKHR one = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, NULL, pipeline->handle, i};
        Executable executable = {items[i].name, stages_of(items[i].stages), .subgroup_size = items[i].subgroupSize};
        read_statistics(pipeline, &one, &executable);
        if (measuring->wants_disassembly)
            read_disassembly(pipeline, &one, executable.name, &measuring->disassembly);
        if (executable.statistics.count)
            ARRAY_PUSH(pipeline->arena, cost.executables, executable);
    }
    cost_read_figures(&cost);
    return cost.executables.count ? cost
                                  : cost_without_figures(COST_NOT_MEASURABLE, "the driver has no statistics for it");
}

static Cost refusal(Arena *arena, const char *what, VkResult result) {
    return cost_without_figures(COST_FAILED,
                                text_format(arena, "the driver refuses %s, with VkResult %d", what, result));
}

static Cost measure_pipeline(Arena *arena, const VulkanDriver *driver, const Reflection *reflection,
                             const EntryPoint *entry, Measuring *measuring) {
    KilnStage stage = reflection->entry.stage;
    DescriptorPlan plan;
    const char *obstacle = plan_descriptors(arena, reflection, measuring->binary, stage_flags[stage], &plan);
    if (obstacle || (obstacle = exceeded_limit(arena, &driver->gpu, reflection, entry, &plan)))
        return cost_without_figures(COST_NOT_MEASURABLE, obstacle);
    StageCodes codes = make_stand_ins(arena, reflection, entry);
    ARRAY_PUSH(arena, codes, (StageCode){stage, plan.binary, entry->name});
    DriverPipeline pipeline = {.arena = arena, .driver = driver};
    VkResult result = create_layout(&pipeline, &plan, stage_flags[stage]);
    if (result == VK_SUCCESS && stage != KILN_STAGE_COMPUTE)
        result = describe_graphics(arena, driver, reflection, entry, &pipeline.graphics);
    uint64_t start = uv_hrtime();
    if (result == VK_SUCCESS)
        result = create_stages(&pipeline, codes);
    if (result == VK_SUCCESS)
        result = compile(&pipeline, stage, measuring->wants_disassembly);
    measuring->driver_nanoseconds = uv_hrtime() - start;
    Cost cost = result == VK_SUCCESS ? read_executables(&pipeline, stage, measuring) : refusal(arena, "it", result);
    destroy(&pipeline);
    return cost;
}

static Cost measure_entry(Arena *arena, VulkanDriver *driver, const Module *module, const EntryPoint *entry,
                          Measuring *measuring) {
    if (!stage_flags[stage_of_model(entry->model)])
        return cost_without_figures(COST_NOT_MEASURABLE, "Kiln measures no ray tracing stage");
    if (module_has_capability(module, SpvCapabilityMeshShadingNV))
        return cost_without_figures(COST_NOT_MEASURABLE, "Kiln measures the mesh shaders of VK_EXT_mesh_shader only");
    VkResult result = device_create(driver);
    if (result != VK_SUCCESS)
        return refusal(arena, "to start", result);
    const char *missing = device_missing_feature(arena, driver, module);
    if (missing)
        return cost_without_figures(COST_NOT_MEASURABLE,
                                    text_format(arena, "it needs %s, which the driver lacks for this GPU", missing));
    return measure_pipeline(arena, driver, reflect_entry_point(arena, module, entry), entry, measuring);
}

Cost measure_module(Arena *arena, VulkanDriver *driver, Measuring *measuring) {
    measuring->binary = in_native_byte_order(arena, measuring->binary);
    const Module *module = module_read(arena, measuring->binary, "", &(Diagnostics){.arena = arena});
    if (!module)
        return cost_without_figures(COST_FAILED, "its output is not SPIR-V");
    const EntryPoint *entry = module->entry_points.count == 1
                                  ? module->entry_points.items
                                  : find_entry_point(module, measuring->entry, measuring->stage);
    if (!entry)
        return cost_without_figures(COST_NOT_MEASURABLE, "it is a library, and names none of its entry points");
    Cost cost = measure_entry(arena, driver, module, entry, measuring);
    cost.stage = stage_of_model(entry->model);
    return cost;
}

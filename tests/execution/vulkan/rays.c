// The one trace of a run, through a library with at most one shader of each kind.
#include "run.h"

enum { RAY_KINDS = SpvExecutionModelCallableKHR - SpvExecutionModelRayGenerationKHR + 1, MOST_NESTED_RAYS = 2 };

// In the order of SPIR-V's execution models.
typedef enum RayKind { GENERATION, INTERSECTION, ANY_HIT, CLOSEST_HIT, MISS, CALLABLE } RayKind;

static const VkShaderStageFlagBits stage_bits[RAY_KINDS] = {
    VK_SHADER_STAGE_RAYGEN_BIT_KHR,      VK_SHADER_STAGE_INTERSECTION_BIT_KHR, VK_SHADER_STAGE_ANY_HIT_BIT_KHR,
    VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, VK_SHADER_STAGE_MISS_BIT_KHR,         VK_SHADER_STAGE_CALLABLE_BIT_KHR};

// The binding table's records. A scene's instances choose the two hit groups.
typedef enum Record { RECORD_GENERATION, RECORD_MISS, RECORD_CALLABLE, RECORD_TRIANGLES, RECORD_BOX, RECORDS } Record;

typedef struct Groups {
    VkRayTracingShaderGroupCreateInfoKHR items[RECORDS];
    Record records[RECORDS];
    uint32_t count;
} Groups;

static void add_group(Groups *groups, Record record, const uint32_t *stage_of, RayKind needed) {
    if (stage_of[needed] == VK_SHADER_UNUSED_KHR && record != RECORD_TRIANGLES)
        return;
    bool is_hit = record >= RECORD_TRIANGLES;
    groups->records[groups->count] = record;
    groups->items[groups->count++] = (VkRayTracingShaderGroupCreateInfoKHR){
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
        .type = record == RECORD_BOX ? VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR
                : is_hit             ? VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR
                                     : VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
        .generalShader = is_hit ? VK_SHADER_UNUSED_KHR : stage_of[needed],
        .closestHitShader = is_hit ? stage_of[CLOSEST_HIT] : VK_SHADER_UNUSED_KHR,
        .anyHitShader = is_hit ? stage_of[ANY_HIT] : VK_SHADER_UNUSED_KHR,
        .intersectionShader = record == RECORD_BOX ? stage_of[INTERSECTION] : VK_SHADER_UNUSED_KHR};
}

static VkPipeline bind_ray_pipeline(Run *run, Groups *groups) {
    const Shader *library = run->shaders.items;
    VkPipelineShaderStageCreateInfo stage = run_stage(run, library), stages[RAY_KINDS];
    uint32_t stage_of[RAY_KINDS], count = 0;
    for (uint32_t kind = 0; kind < RAY_KINDS; kind++)
        stage_of[kind] = VK_SHADER_UNUSED_KHR;
    FOR_EACH(const EntryPoint, entry, library->module->entry_points) {
        uint32_t kind = entry->model - SpvExecutionModelRayGenerationKHR;
        if (kind >= RAY_KINDS || stage_of[kind] != VK_SHADER_UNUSED_KHR) {
            run_fail(run, "the runner has no place for the entry point '%s'", entry->name);
            break;
        }
        stage.stage = stage_bits[kind];
        stage.pName = entry->name;
        stage_of[kind] = count;
        stages[count++] = stage;
    }
    add_group(groups, RECORD_GENERATION, stage_of, GENERATION);
    add_group(groups, RECORD_MISS, stage_of, MISS);
    add_group(groups, RECORD_CALLABLE, stage_of, CALLABLE);
    add_group(groups, RECORD_TRIANGLES, stage_of, CLOSEST_HIT);
    add_group(groups, RECORD_BOX, stage_of, INTERSECTION);
    VkRayTracingPipelineCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                              .stageCount = count,
                                              .pStages = stages,
                                              .groupCount = groups->count,
                                              .pGroups = groups->items,
                                              .maxPipelineRayRecursionDepth = MOST_NESTED_RAYS,
                                              .layout = run->layout};
    VkDevice device = run->device->handle;
    PFN_vkCreateRayTracingPipelinesKHR create = EXTENDED(device, vkCreateRayTracingPipelinesKHR);
    VkPipeline pipeline = VK_NULL_HANDLE;
    if (!run->problem)
        run_bind_pipeline(run, create(device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, NULL, &pipeline), &pipeline);
    return pipeline;
}

void run_trace(Run *run) {
    Groups groups = {0};
    VkPipeline pipeline = bind_ray_pipeline(run, &groups);
    const VkPhysicalDeviceRayTracingPipelinePropertiesKHR *limits = &run->device->rays;
    VkDeviceSize stride = MAX(limits->shaderGroupBaseAlignment, limits->shaderGroupHandleSize);
    Resource table = run_buffer(run, RECORDS * stride);
    VkDevice device = run->device->handle;
    PFN_vkGetRayTracingShaderGroupHandlesKHR get_handles = EXTENDED(device, vkGetRayTracingShaderGroupHandlesKHR);
    for (uint32_t i = 0; i < groups.count && !run->problem; i++) {
        char *record = (char *)table.content.data + groups.records[i] * stride;
        run_check(run, get_handles(device, pipeline, i, 1, limits->shaderGroupHandleSize, record), "getting a handle");
    }
    VkStridedDeviceAddressRegionKHR regions[RECORD_BOX];
    for (uint32_t i = 0; i < COUNT_OF(regions); i++)
        regions[i] = (VkStridedDeviceAddressRegionKHR){table.address + i * stride, stride, stride};
    regions[RECORD_TRIANGLES].size += stride;
    PFN_vkCmdTraceRaysKHR trace = EXTENDED(device, vkCmdTraceRaysKHR);
    const uint32_t *size = run->test->groups;
    if (!run->problem)
        trace(run->commands, &regions[RECORD_GENERATION], &regions[RECORD_MISS], &regions[RECORD_TRIANGLES],
              &regions[RECORD_CALLABLE], size[0], size[1], size[2]);
}

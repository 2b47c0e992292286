// The acceleration structure of a `scene` directive: its triangles as one instance, and a box as another.
#include "run.h"

static VkDeviceAddress upload(Run *run, const void *data, size_t size) {
    Resource buffer = run_buffer(run, size);
    if (!run->problem)
        memcpy((void *)buffer.content.data, data, size);
    return buffer.address;
}

static VkAccelerationStructureKHR build(Run *run, VkGeometryTypeKHR kind, VkAccelerationStructureGeometryDataKHR data,
                                        uint32_t count) {
    VkAccelerationStructureGeometryKHR geometry = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, NULL, kind,
                                                   data, VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR};
    VkAccelerationStructureBuildGeometryInfoKHR job = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = kind == VK_GEOMETRY_TYPE_INSTANCES_KHR ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                                                       : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
        .geometryCount = 1,
        .pGeometries = &geometry};
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    VkDevice device = run->device->handle;
    PFN_vkGetAccelerationStructureBuildSizesKHR measure = EXTENDED(device, vkGetAccelerationStructureBuildSizesKHR);
    measure(device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &job, &count, &sizes);
    VkAccelerationStructureCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                                 .buffer = run_buffer(run, sizes.accelerationStructureSize).buffer,
                                                 .size = sizes.accelerationStructureSize,
                                                 .type = job.type};
    job.scratchData.deviceAddress = run_buffer(run, sizes.buildScratchSize).address;
    if (!CREATE(run, EXTENDED(device, vkCreateAccelerationStructureKHR), ACCELERATION_STRUCTURE_KHR, &info,
                &job.dstAccelerationStructure))
        return VK_NULL_HANDLE;
    const VkAccelerationStructureBuildRangeInfoKHR *range =
        &(VkAccelerationStructureBuildRangeInfoKHR){.primitiveCount = count};
    EXTENDED(device, vkCmdBuildAccelerationStructuresKHR)(run->commands, 1, &job, &range);
    run_wait_for_everything(run, NULL);
    return job.dstAccelerationStructure;
}

static VkAccelerationStructureInstanceKHR instance_of(const Run *run, VkAccelerationStructureKHR part, uint32_t id) {
    VkAccelerationStructureDeviceAddressInfoKHR info = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, NULL, part};
    VkDevice device = run->device->handle;
    return (VkAccelerationStructureInstanceKHR){
        .transform = {{{1, 0, 0, id == SCENE_BOX_ID ? SCENE_BOX_X : 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
        .instanceCustomIndex = id,
        .mask = 0xff,
        .instanceShaderBindingTableRecordOffset = id == SCENE_BOX_ID,
        .accelerationStructureReference = EXTENDED(device, vkGetAccelerationStructureDeviceAddressKHR)(device, &info)};
}

VkAccelerationStructureKHR run_scene(Run *run, const Data *data) {
    Bytes corners = values_bytes(run->arena, data->values);
    uint32_t count = (uint32_t)(corners.size / sizeof(float[3][3]));
    if (!count)
        run_fail(run, "the scene '%s' needs a triangle", data->name);
    VkAccelerationStructureGeometryDataKHR triangles = {
        .triangles = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                      .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                      .vertexData = {upload(run, corners.data, corners.size)},
                      .vertexStride = sizeof(float[3]),
                      .maxVertex = 3 * count - 1,
                      .indexType = VK_INDEX_TYPE_NONE_KHR}};
    VkAabbPositionsKHR unit = {0, 0, 0, 1, 1, 1};
    VkAccelerationStructureGeometryDataKHR box = {
        .aabbs = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                  .data = {upload(run, &unit, sizeof unit)},
                  .stride = sizeof unit}};
    VkAccelerationStructureKHR parts[] = {build(run, VK_GEOMETRY_TYPE_TRIANGLES_KHR, triangles, count),
                                          build(run, VK_GEOMETRY_TYPE_AABBS_KHR, box, 1)};
    if (run->problem)
        return VK_NULL_HANDLE;
    VkAccelerationStructureInstanceKHR instances[] = {instance_of(run, parts[0], SCENE_TRIANGLES_ID),
                                                      instance_of(run, parts[1], SCENE_BOX_ID)};
    VkAccelerationStructureGeometryDataKHR whole = {
        .instances = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                      .data = {upload(run, instances, sizeof instances)}}};
    return build(run, VK_GEOMETRY_TYPE_INSTANCES_KHR, whole, COUNT_OF(instances));
}

// One execution of a test's shaders on the device.
#pragma once

#include "device.h"
#include "reflect/reflect.h"
#include "test_file.h"

typedef struct Shader {
    KilnStage stage;
    Bytes code;
    const Module *module;
    const Reflection *reflection;
} Shader;

typedef ARRAY(Shader) Shaders;

// A Data on the device. An image's texels pass through the buffer.
typedef struct Resource {
    const Data *data;
    VkBuffer buffer;
    Bytes content;           // the buffer's memory
    VkDeviceAddress address; // 0 on a device that has none
    VkImage image;
    VkImageView view;
} Resource;

typedef struct Owned {
    VkObjectType type;
    void *handle;
} Owned;

// vulkan_execute fills in what is to be run. The members after the gap are made on the way.
typedef struct Run {
    Arena *arena;
    const Device *device;
    const TestFile *test;
    Shaders shaders;

    const char *problem; // the first; once it is set, nothing more is made
    ARRAY(Owned) owned;
    ARRAY(Resource *) resources;
    ARRAY(const Resource *) input_attachments; // by index; NULL in the gaps
    VkCommandBuffer commands;
    VkPipelineLayout layout;
    VkPipelineBindPoint bind_point;
} Run;

// Makes a Vulkan object that ends with the run.
#define CREATE(run, function, TYPE, info, object)                                                                      \
    (!(run)->problem && run_check(run, function((run)->device->handle, info, NULL, object), #function) &&              \
     run_own(run, VK_OBJECT_TYPE_##TYPE, *(object)))

// run.c
// Returns false with `problem` set. The resources' contents last until run_end.
bool run_execute(Run *run);
void run_end(Run *run);
PRINTF_LIKE(2) void run_fail(Run *run, const char *format, ...);
bool run_check(Run *run, VkResult result, const char *call);
bool run_own(Run *run, VkObjectType type, void *handle);

// resources.c. Each Data is made once; `image` says how a shader sees it, and may be NULL.
const Resource *run_resource(Run *run, const Data *data, const ReflectedImage *image, VkImageUsageFlags usage);
// The bytes of the values, with the addresses of the buffers that they name.
Bytes run_bytes(Run *run, Values values);
Resource run_buffer(Run *run, size_t size); // of zeros
// Also takes `image`, if there is one, into the general layout.
void run_wait_for_everything(Run *run, const Resource *image);
VkSampler run_sampler(Run *run, const Data *data);
void run_read_images_back(Run *run);

// descriptors.c: makes the pipeline's layout, and binds descriptors and push constants.
void run_bind_resources(Run *run);

// scene.c
VkAccelerationStructureKHR run_scene(Run *run, const Data *data);

// rays.c
void run_trace(Run *run);

// pipelines.c
VkPipelineShaderStageCreateInfo run_stage(Run *run, const Shader *shader);
bool run_bind_pipeline(Run *run, VkResult result, const VkPipeline *pipeline);
void run_dispatch(Run *run);
void run_draw(Run *run);

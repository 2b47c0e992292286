// Gives each resource that the shaders' reflection lists the test's data of that name.
#include "run.h"

enum { MOST_SETS = 8, PUSH_SIZE = 128 };

typedef struct Binding {
    const ReflectedResource *resource;
    const char *name, *sampler_name;
    VkDescriptorType type;
    uint32_t count;
} Binding;

typedef ARRAY(Binding) Bindings;

static const VkDescriptorType descriptor_types[] = {
    [DESCRIPTOR_SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
    [DESCRIPTOR_COMBINED_IMAGE_SAMPLER] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    [DESCRIPTOR_SAMPLED_IMAGE] = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
    [DESCRIPTOR_STORAGE_IMAGE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    [DESCRIPTOR_UNIFORM_TEXEL_BUFFER] = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
    [DESCRIPTOR_STORAGE_TEXEL_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
    [DESCRIPTOR_UNIFORM_BUFFER] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    [DESCRIPTOR_STORAGE_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [DESCRIPTOR_INPUT_ATTACHMENT] = VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,
    [DESCRIPTOR_ACCELERATION_STRUCTURE] = VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR,
};

static DataKind data_kind_of(const ReflectedResource *resource) {
    if (resource->kind == DESCRIPTOR_SAMPLER)
        return DATA_SAMPLER;
    if (resource->kind == DESCRIPTOR_ACCELERATION_STRUCTURE)
        return DATA_SCENE;
    return resource->kind <= DESCRIPTOR_STORAGE_IMAGE || resource->kind == DESCRIPTOR_INPUT_ATTACHMENT ? DATA_IMAGE
                                                                                                       : DATA_BUFFER;
}

// A counter is named after its buffer, and a GLSL block with no instance name after its type.
static const char *name_of(const Run *run, const Reflection *reflection, const ReflectedResource *resource) {
    static const char dxc_prefix[] = "counter.var.";
    FOR_EACH(const ReflectedResource, owner, reflection->resources) {
        if (owner->counter == resource)
            return text_format(run->arena, "%s.counter", owner->name);
    }
    if (text_starts_with(resource->name, dxc_prefix))
        return text_format(run->arena, "%s.counter", resource->name + strlen(dxc_prefix));
    return *resource->name || !resource->type.structure ? resource->name : resource->type.structure->name;
}

static void combine(Run *run, Binding *known, const Binding *added) {
    if (known->resource->kind == added->resource->kind || text_equal(known->sampler_name, added->name))
        return;
    if (known->resource->kind != DESCRIPTOR_SAMPLER && added->resource->kind != DESCRIPTOR_SAMPLER)
        run_fail(run, "'%s' and '%s' share a binding", known->name, added->name);
    const char *sampler_name = known->resource->kind == DESCRIPTOR_SAMPLER ? known->name : added->name;
    if (known->resource->kind == DESCRIPTOR_SAMPLER)
        *known = *added;
    known->sampler_name = sampler_name;
    known->type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

static void add_binding(Run *run, Bindings *bindings, const ReflectedResource *resource, const char *name) {
    if (resource->kind >= COUNT_OF(descriptor_types) || resource->set >= MOST_SETS) {
        run_fail(run, "the runner cannot bind '%s'", name);
        return;
    }
    Binding binding = {resource, name, name, descriptor_types[resource->kind], resource->count};
    while (!resource->count &&
           (!binding.count || test_file_element(run->test, data_kind_of(resource), name, binding.count)))
        binding.count++;
    FOR_EACH(Binding, known, *bindings) {
        if (known->resource->set == resource->set && known->resource->binding == resource->binding) {
            combine(run, known, &binding);
            return;
        }
    }
    ARRAY_PUSH(run->arena, *bindings, binding);
}

// What is missing fails the run, and an empty buffer stands in for it.
static const Data *data_for(Run *run, DataKind kind, const char *name, uint32_t element) {
    static const Data empty = {.kind = DATA_BUFFER, .name = ""};
    const Data *data = test_file_bind(run->test, kind, name, element);
    if (!data)
        run_fail(run, "%s", test_file_missing(run->test, kind, name));
    return data ? data : &empty;
}

static VkBufferView create_texel_view(Run *run, const Resource *resource) {
    VkBufferViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, .buffer = resource->buffer, .range = VK_WHOLE_SIZE};
    if (resource->data->format)
        info.format = resource->data->format->format;
    else
        run_fail(run, "the texel buffer '%s' needs a format", resource->data->name);
    VkBufferView view = VK_NULL_HANDLE;
    return CREATE(run, vkCreateBufferView, BUFFER_VIEW, &info, &view) ? view : VK_NULL_HANDLE;
}

static void attach_input(Run *run, uint32_t index, const Resource *resource) {
    while (run->input_attachments.count <= index)
        ARRAY_PUSH(run->arena, run->input_attachments, NULL);
    run->input_attachments.items[index] = resource;
}

static void write_descriptor(Run *run, VkDescriptorSet set, const Binding *binding, uint32_t element) {
    VkDescriptorImageInfo image = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkDescriptorBufferInfo buffer = {.range = VK_WHOLE_SIZE};
    VkBufferView texels = VK_NULL_HANDLE;
    if (binding->type == VK_DESCRIPTOR_TYPE_SAMPLER || binding->type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
        image.sampler = run_sampler(run, data_for(run, DATA_SAMPLER, binding->sampler_name, element));
    VkAccelerationStructureKHR scene = VK_NULL_HANDLE;
    VkWriteDescriptorSetAccelerationStructureKHR scenes = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, NULL, 1, &scene};
    if (binding->type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR) {
        scene = run_scene(run, data_for(run, DATA_SCENE, binding->name, element));
    } else if (binding->type != VK_DESCRIPTOR_TYPE_SAMPLER) {
        VkImageUsageFlags usage = binding->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ? VK_IMAGE_USAGE_STORAGE_BIT
                                  : binding->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT
                                      ? VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT
                                      : VK_IMAGE_USAGE_SAMPLED_BIT;
        const Data *data = data_for(run, data_kind_of(binding->resource), binding->name, element);
        const Resource *resource = run_resource(run, data, binding->resource->image, usage);
        if (binding->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
            attach_input(run, binding->resource->attachment_index + element, resource);
        image.imageView = resource->view;
        buffer.buffer = resource->buffer;
        if (binding->type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER ||
            binding->type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER)
            texels = create_texel_view(run, resource);
    }
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  scene ? &scenes : NULL,
                                  set,
                                  binding->resource->binding,
                                  element,
                                  1,
                                  binding->type,
                                  &image,
                                  &buffer,
                                  &texels};
    if (!run->problem)
        vkUpdateDescriptorSets(run->device->handle, 1, &write, 0, NULL);
}

static bool create_set_layout(Run *run, Bindings bindings, uint32_t set, VkDescriptorSetLayout *layout) {
    ARRAY(VkDescriptorSetLayoutBinding) entries = {0};
    FOR_EACH(const Binding, binding, bindings) {
        if (binding->resource->set == set)
            ARRAY_PUSH(run->arena, entries,
                       (VkDescriptorSetLayoutBinding){binding->resource->binding, binding->type, binding->count,
                                                      binding->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT
                                                          ? VK_SHADER_STAGE_FRAGMENT_BIT
                                                          : VK_SHADER_STAGE_ALL,
                                                      NULL});
    }
    VkDescriptorSetLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = entries.count,
                                            .pBindings = entries.items};
    return CREATE(run, vkCreateDescriptorSetLayout, DESCRIPTOR_SET_LAYOUT, &info, layout);
}

static bool allocate_sets(Run *run, Bindings bindings, uint32_t count, VkDescriptorSet *sets) {
    VkDescriptorSetLayout layouts[MOST_SETS];
    for (uint32_t set = 0; set < count; set++)
        create_set_layout(run, bindings, set, &layouts[set]);
    ARRAY(VkDescriptorPoolSize) sizes = {0};
    FOR_EACH(const Binding, binding, bindings)
        ARRAY_PUSH(run->arena, sizes, (VkDescriptorPoolSize){binding->type, binding->count});
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = count,
                                       .poolSizeCount = sizes.count,
                                       .pPoolSizes = sizes.items};
    VkDescriptorSetAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = count, .pSetLayouts = layouts};
    VkPushConstantRange push = {VK_SHADER_STAGE_ALL, 0, PUSH_SIZE};
    VkPipelineLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, count, layouts, 1, &push};
    return CREATE(run, vkCreatePipelineLayout, PIPELINE_LAYOUT, &layout, &run->layout) &&
           CREATE(run, vkCreateDescriptorPool, DESCRIPTOR_POOL, &pool, &allocation.descriptorPool) &&
           run_check(run, vkAllocateDescriptorSets(run->device->handle, &allocation, sets), "vkAllocateDescriptorSets");
}

static void push_constants(Run *run) {
    const Data *data = test_file_find(run->test, DATA_PUSH, "");
    Bytes bytes = run_bytes(run, data ? data->values : (Values){0});
    char padded[PUSH_SIZE] = {0};
    if (bytes.size > PUSH_SIZE)
        run_fail(run, "push constants may have %d bytes", PUSH_SIZE);
    else
        vkCmdPushConstants(run->commands, run->layout, VK_SHADER_STAGE_ALL, 0, PUSH_SIZE,
                           memcpy(padded, bytes.data, bytes.size));
}

void run_bind_resources(Run *run) {
    Bindings bindings = {0};
    FOR_EACH(const Shader, shader, run->shaders) {
        FOR_EACH(const ReflectedResource, resource, shader->reflection->resources)
            add_binding(run, &bindings, resource, name_of(run, shader->reflection, resource));
    }
    uint32_t set_count = 1;
    FOR_EACH(const Binding, binding, bindings)
        set_count = MAX(set_count, binding->resource->set + 1);
    VkDescriptorSet sets[MOST_SETS];
    if (!allocate_sets(run, bindings, set_count, sets))
        return;
    FOR_EACH(const Binding, binding, bindings) {
        for (uint32_t element = 0; element < binding->count; element++)
            write_descriptor(run, sets[binding->resource->set], binding, element);
    }
    vkCmdBindDescriptorSets(run->commands, run->bind_point, run->layout, 0, set_count, sets, 0, NULL);
    push_constants(run);
}

// Prints what the Vulkan driver says of a compute shader's pipeline, one "name: value" a line. With a second argument
// it prints the driver's own code too. dxil-spirv puts registers of different classes at one binding, so each resource
// gets a binding of its own here.
#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum { MOST_WORDS = 1 << 22, MOST_BINDINGS = 1024, MOST_STATISTICS = 64, MOST_TEXTS = 8, UNBOUNDED_COUNT = 1024 };

// What tells one resource from another. Only a read-only view's buffer is `restrict`.
typedef struct Register {
    uint32_t space, number, is_restrict;
    VkDescriptorType type;
} Register;

typedef struct Shader {
    uint32_t *words;
    size_t count;
    uint32_t **definitions; // of types, constants and variables, by id
    Register *registers;    // of variables, by id
    VkDescriptorSetLayoutBinding bindings[MOST_BINDINGS];
    Register bound[MOST_BINDINGS];
    uint32_t binding_count;
} Shader;

// NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be parenthesised.
#define FOR_EACH_INSTRUCTION(item, shader)                                                                             \
    for (uint32_t *item = (shader)->words + 5; item < (shader)->words + (shader)->count; item += item[0] >> 16)
// NOLINTEND(bugprone-macro-parentheses)
#define EXTENSION(device, name) ((PFN_##name)vkGetDeviceProcAddr(device, #name))

static void require(bool succeeded, const char *step) {
    if (succeeded)
        return;
    fprintf(stderr, "cannot %s\n", step);
    exit(1);
}

static SpvOp opcode_of(const uint32_t *instruction) {
    return instruction[0] & SpvOpCodeMask;
}

static VkDescriptorType descriptor_type(const uint32_t *type, SpvStorageClass storage) {
    switch (opcode_of(type)) {
    case SpvOpTypeSampler: return VK_DESCRIPTOR_TYPE_SAMPLER;
    case SpvOpTypeAccelerationStructureKHR: return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    case SpvOpTypeImage:
        if (type[3] == SpvDimBuffer)
            return type[7] == 1 ? VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
        return type[7] == 1 ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    default:
        return storage == SpvStorageClassUniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                                 : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    }
}

// A buffer has a variable for each width that it is accessed with, and these share a binding.
static uint32_t binding_for(Shader *shader, const uint32_t *variable) {
    const uint32_t *type = shader->definitions[shader->definitions[variable[1]][3]];
    uint32_t count = 1, number = 0;
    if (opcode_of(type) == SpvOpTypeArray || opcode_of(type) == SpvOpTypeRuntimeArray) {
        count = opcode_of(type) == SpvOpTypeArray ? shader->definitions[type[3]][3] : UNBOUNDED_COUNT;
        type = shader->definitions[type[2]];
    }
    Register own = shader->registers[variable[2]];
    own.type = descriptor_type(type, variable[3]);
    while (number < shader->binding_count && memcmp(&shader->bound[number], &own, sizeof own) != 0)
        number++;
    require(number < MOST_BINDINGS, "bind so many resources");
    shader->binding_count += number == shader->binding_count;
    shader->bound[number] = own;
    if (count > shader->bindings[number].descriptorCount)
        shader->bindings[number] =
            (VkDescriptorSetLayoutBinding){number, own.type, count, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    return number;
}

static void note_decoration(Register *own, const uint32_t *decoration) {
    if (decoration[2] == SpvDecorationDescriptorSet)
        own->space = decoration[3];
    else if (decoration[2] == SpvDecorationBinding)
        own->number = decoration[3];
    own->is_restrict |= decoration[2] == SpvDecorationRestrict;
}

static void read_shader(Shader *shader, const char *path) {
    FILE *file = fopen(path, "rb");
    require(file, "open the shader");
    shader->words = calloc(MOST_WORDS, sizeof(uint32_t));
    shader->count = fread(shader->words, sizeof(uint32_t), MOST_WORDS, file);
    fclose(file);
    require(shader->words[0] == SpvMagicNumber && shader->count < MOST_WORDS, "read the shader");
    shader->definitions = calloc(shader->words[3], sizeof(uint32_t *));
    shader->registers = calloc(shader->words[3], sizeof(Register));
    FOR_EACH_INSTRUCTION(item, shader) {
        SpvOp opcode = opcode_of(item);
        if ((opcode >= SpvOpTypeVoid && opcode <= SpvOpTypePointer) || opcode == SpvOpTypeAccelerationStructureKHR)
            shader->definitions[item[1]] = item;
        else if (opcode == SpvOpConstant || opcode == SpvOpVariable)
            shader->definitions[item[2]] = item;
        else if (opcode == SpvOpDecorate)
            note_decoration(&shader->registers[item[1]], item);
    }
    FOR_EACH_INSTRUCTION(item, shader) {
        if (opcode_of(item) == SpvOpDecorate && item[2] == SpvDecorationDescriptorSet)
            item[3] = 0;
        else if (opcode_of(item) == SpvOpDecorate && item[2] == SpvDecorationBinding)
            item[3] = binding_for(shader, shader->definitions[item[1]]);
    }
}

static VkDevice open_device(void) {
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance_info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                          .pApplicationInfo = &application};
    VkInstance instance;
    require(vkCreateInstance(&instance_info, NULL, &instance) == VK_SUCCESS, "start Vulkan");
    VkPhysicalDevice adapter;
    uint32_t count = 1;
    require(vkEnumeratePhysicalDevices(instance, &count, &adapter) >= VK_SUCCESS && count, "find a device");
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        .pipelineExecutableInfo = true};
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &(VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                                        .queueCount = 1,
                                                        .pQueuePriorities = &(float){1}},
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = &(const char *){VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME},
        .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.robustBufferAccess = true}};
    VkDevice device;
    require(vkCreateDevice(adapter, &info, NULL, &device) == VK_SUCCESS, "open the device");
    return device;
}

static VkPipeline create_pipeline(VkDevice device, const Shader *shader, VkPipelineCreateFlags flags) {
    VkDescriptorSetLayoutCreateInfo set_info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                .bindingCount = shader->binding_count,
                                                .pBindings = shader->bindings};
    VkDescriptorSetLayout set;
    require(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set) == VK_SUCCESS, "lay out the set");
    VkPipelineLayoutCreateInfo layout_info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set};
    VkShaderModuleCreateInfo module_info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                            .codeSize = shader->count * sizeof(uint32_t),
                                            .pCode = shader->words};
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .flags = flags,
                                        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                  .pName = "main"}};
    VkPipeline pipeline = VK_NULL_HANDLE;
    require(vkCreatePipelineLayout(device, &layout_info, NULL, &info.layout) == VK_SUCCESS &&
                vkCreateShaderModule(device, &module_info, NULL, &info.stage.module) == VK_SUCCESS &&
                vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline) == VK_SUCCESS,
            "create the pipeline");
    return pipeline;
}

static void print_statistics(VkDevice device, const VkPipelineExecutableInfoKHR *executable) {
    VkPipelineExecutableStatisticKHR items[MOST_STATISTICS];
    uint32_t count = MOST_STATISTICS;
    for (uint32_t i = 0; i < count; i++)
        items[i] = (VkPipelineExecutableStatisticKHR){.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
    EXTENSION(device, vkGetPipelineExecutableStatisticsKHR)(device, executable, &count, items);
    for (uint32_t i = 0; i < count; i++)
        if (items[i].format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR)
            printf("%s: %llu\n", items[i].name, (unsigned long long)items[i].value.u64);
}

// The first call gives the sizes, and the second the texts.
static void print_code(VkDevice device, const VkPipelineExecutableInfoKHR *executable) {
    VkPipelineExecutableInternalRepresentationKHR items[MOST_TEXTS];
    uint32_t count = MOST_TEXTS;
    for (uint32_t i = 0; i < count; i++)
        items[i] = (VkPipelineExecutableInternalRepresentationKHR){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR};
    EXTENSION(device, vkGetPipelineExecutableInternalRepresentationsKHR)(device, executable, &count, items);
    for (uint32_t i = 0; i < count; i++)
        items[i].pData = calloc(items[i].dataSize + 1, 1);
    EXTENSION(device, vkGetPipelineExecutableInternalRepresentationsKHR)(device, executable, &count, items);
    for (uint32_t i = 0; i < count; i++) {
        printf("== %s\n%s\n", items[i].name, (const char *)items[i].pData);
        free(items[i].pData);
    }
}

int main(int count, char **arguments) {
    require(count > 1, "run without a SPIR-V file");
    Shader shader = {0};
    read_shader(&shader, arguments[1]);
    VkDevice device = open_device();
    VkPipelineCreateFlags flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                                  (count > 2 ? VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR : 0);
    VkPipelineExecutableInfoKHR executable = {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                              .pipeline = create_pipeline(device, &shader, flags)};
    print_statistics(device, &executable);
    if (count > 2)
        print_code(device, &executable);
    free(shader.definitions);
    free(shader.registers);
    free(shader.words);
    return 0;
}

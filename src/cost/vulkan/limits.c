#include "cost/vulkan/limits.h"

#include "cost/vulkan/stand_ins.h"
#include "reflect/defaults.h"

#include <inttypes.h>

// Without padding, so no driver needs less.
static uint64_t packed_size(Defaults *defaults, Id id) {
    const Instruction *type = module_definition(defaults->module, id);
    uint64_t size = 0;
    switch (type->opcode) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat: return type->operands[0] / 8;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix: return type->operands[1] * packed_size(defaults, type->operands[0]);
    case SpvOpTypeArray: return default_value(defaults, type->operands[1]) * packed_size(defaults, type->operands[0]);
    case SpvOpTypeStruct:
        for (uint32_t i = 0; i < type->operand_count; i++)
            size += packed_size(defaults, type->operands[i]);
        return size;
    default: return 0;
    }
}

// Only from SPIR-V 1.4 on does an entry point list these variables. With an explicit layout they overlap.
static uint64_t shared_size(Arena *arena, const Module *module, const EntryPoint *entry) {
    bool overlap = module_has_capability(module, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR);
    Defaults defaults = defaults_create(arena, module);
    uint64_t total = 0;
    FOR_EACH(const Id, variable, entry->interface) {
        const Instruction *pointer = module_definition(module, module_type_of(module, *variable));
        uint64_t size =
            pointer->operands[0] == SpvStorageClassWorkgroup ? packed_size(&defaults, pointer->operands[1]) : 0;
        total = overlap ? MAX(total, size) : total + size;
    }
    return total;
}

// It leaves out what may have a value for each vertex, and blocks whose members have the locations.
static uint64_t location_end(const Module *module, ReflectedVariables variables) {
    uint64_t end = 0;
    FOR_EACH(const ReflectedVariable, variable, variables)
        if (variable->location != REFLECTED_NONE &&
            !is_variable_marked(module, variable->variable, SpvDecorationPerVertexKHR))
            end = MAX(end, (uint64_t)variable->location + location_count(&variable->type));
    return end;
}

const char *exceeded_limit(Arena *arena, const Gpu *gpu, const Reflection *reflection, const EntryPoint *entry,
                           const DescriptorPlan *plan) {
    const VkPhysicalDeviceLimits *most = &gpu->properties.limits;
    const Module *module = reflection->module;
    const uint32_t *size = reflection->workgroup_size;
    uint64_t inputs = location_end(module, reflection->inputs.located),
             outputs = location_end(module, reflection->outputs.located);
    const struct {
        KilnStage stage; // 0 for all
        const char *what;
        uint64_t used;
        uint32_t limit;
    } limits[] = {
        {0, "descriptor sets", plan->sets.count, most->maxBoundDescriptorSets},
        {0, "bytes of push constants", plan->push_constant_size, most->maxPushConstantsSize},
        {KILN_STAGE_COMPUTE, "threads in a workgroup", (uint64_t)size[0] * size[1] * size[2],
         most->maxComputeWorkGroupInvocations},
        {KILN_STAGE_COMPUTE, "bytes of shared memory", shared_size(arena, module, entry),
         most->maxComputeSharedMemorySize},
        {KILN_STAGE_VERTEX, "vertex attributes", inputs, most->maxVertexInputAttributes},
        {KILN_STAGE_VERTEX, "output locations", outputs, most->maxVertexOutputComponents / 4},
        {KILN_STAGE_FRAGMENT, "input locations", inputs, most->maxFragmentInputComponents / 4},
        {KILN_STAGE_FRAGMENT, "colour attachments", outputs, most->maxColorAttachments},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if ((!limits[i].stage || limits[i].stage == reflection->entry.stage) && limits[i].used > limits[i].limit)
            return text_format(arena, "it needs %" PRIu64 " %s, and this GPU has %u", limits[i].used, limits[i].what,
                               limits[i].limit);
    return NULL;
}

// The back end declares capabilities for what it made and Kiln took out again, and some for what no code does.
#include "ir/passes/types.h"
#include "llvm/generate/generator.h"

typedef struct CapabilityNeeds {
    const Module *module;
    Words capabilities;
} CapabilityNeeds;

static void need(CapabilityNeeds *needs, SpvCapability capability) {
    ARRAY_PUSH(needs->module->arena, needs->capabilities, capability);
}

static bool is_needed(const CapabilityNeeds *needs, SpvCapability capability) {
    FOR_EACH(const uint32_t, item, needs->capabilities)
        if (*item == capability)
            return true;
    return false;
}

// Whether this file can tell if the capability is needed.
static bool is_tracked(SpvCapability capability) {
    static const SpvCapability tracked[] = {SpvCapabilityLinkage,
                                            SpvCapabilityMatrix,
                                            SpvCapabilityInt8,
                                            SpvCapabilityInt16,
                                            SpvCapabilityInt64,
                                            SpvCapabilityFloat16,
                                            SpvCapabilityFloat64,
                                            SpvCapabilityStorageImageReadWithoutFormat,
                                            SpvCapabilityStorageImageWriteWithoutFormat};
    for (size_t i = 0; i < COUNT_OF(tracked); i++)
        if (tracked[i] == capability)
            return true;
    return (capability >= SpvCapabilityUniformBufferArrayDynamicIndexing &&
            capability <= SpvCapabilityStorageImageArrayDynamicIndexing) ||
           (capability >= SpvCapabilityInputAttachmentArrayDynamicIndexing &&
            capability <= SpvCapabilityStorageTexelBufferArrayNonUniformIndexing);
}

static void look_at_type(CapabilityNeeds *needs, const Instruction *type) {
    uint32_t width = type->opcode == SpvOpTypeInt || type->opcode == SpvOpTypeFloat ? type->operands[0] : 32;
    if (width != 32 && type->opcode == SpvOpTypeInt)
        need(needs, width == 8 ? SpvCapabilityInt8 : width == 16 ? SpvCapabilityInt16 : SpvCapabilityInt64);
    else if (width != 32)
        need(needs, width == 16 ? SpvCapabilityFloat16 : SpvCapabilityFloat64);
    if (type->opcode == SpvOpTypeMatrix)
        need(needs, SpvCapabilityMatrix);
}

typedef struct Indexing {
    SpvCapability dynamic, non_uniform;
} Indexing;

#define INDEXING(kind)                                                                                                 \
    ((Indexing){SpvCapability##kind##ArrayDynamicIndexing, SpvCapability##kind##ArrayNonUniformIndexing})

static Indexing indexing_of(SpvStorageClass storage, const Instruction *element) {
    if (storage != SpvStorageClassUniformConstant)
        return storage == SpvStorageClassUniform ? INDEXING(UniformBuffer) : INDEXING(StorageBuffer);
    bool is_image = element->opcode == SpvOpTypeImage, is_storage = is_image && element->operands[5] == 2;
    if (is_image && element->operands[1] == SpvDimBuffer)
        return is_storage ? INDEXING(StorageTexelBuffer) : INDEXING(UniformTexelBuffer);
    if (is_image && element->operands[1] == SpvDimSubpassData)
        return INDEXING(InputAttachment);
    return is_storage ? INDEXING(StorageImage) : INDEXING(SampledImage);
}

static void look_at_chain(CapabilityNeeds *needs, const Instruction *chain) {
    const Module *module = needs->module;
    const Instruction *base = module_definition(module, chain->operands[0]);
    const Instruction *array = module_definition(module, pointee_of(module, base->result));
    uint32_t index;
    if (!module_find_decoration(module, base->result, NO_MEMBER, SpvDecorationBinding) ||
        array->opcode == SpvOpTypeStruct || chain->operand_count < 2 || read_index(module, chain->operands[1], &index))
        return;
    Indexing indexing = indexing_of(base->operands[0], module_definition(module, array->operands[0]));
    need(needs, indexing.dynamic);
    if (chain->flags & VALUE_NON_UNIFORM)
        need(needs, indexing.non_uniform);
}

static void look_at_code(CapabilityNeeds *needs, const Instruction *instruction) {
    const Module *module = needs->module;
    SpvOp opcode = instruction->opcode;
    if (is_access_chain(instruction))
        look_at_chain(needs, instruction);
    if (opcode != SpvOpImageRead && opcode != SpvOpImageSparseRead && opcode != SpvOpImageWrite)
        return;
    const Instruction *image = module_definition(module, module_type_of(module, instruction->operands[0]));
    if (image->operands[6] == SpvImageFormatUnknown && image->operands[1] != SpvDimSubpassData)
        need(needs, opcode == SpvOpImageWrite ? SpvCapabilityStorageImageWriteWithoutFormat
                                              : SpvCapabilityStorageImageReadWithoutFormat);
}

void settle_capabilities(Module *module) {
    CapabilityNeeds needs = {module, {0}};
    FOR_EACH_INSTRUCTION(global, module->globals)
        look_at_type(&needs, global);
    Instructions code = module_code(module);
    FOR_EACH(Instruction *, item, code)
        look_at_code(&needs, *item);
    uint32_t kept = 0;
    FOR_EACH(const uint32_t, capability, module->capabilities)
        if (!is_tracked(*capability) || is_needed(&needs, *capability))
            module->capabilities.items[kept++] = *capability;
    module->capabilities.count = kept;
    FOR_EACH(const uint32_t, capability, needs.capabilities)
        module_require_capability(module, *capability);
    FOR_EACH(const uint32_t, capability, module->capabilities)
        if (*capability >= SpvCapabilityShaderNonUniform &&
            *capability <= SpvCapabilityStorageTexelBufferArrayNonUniformIndexing && module->version < SPIRV_1_5)
            module_require_extension(module, "SPV_EXT_descriptor_indexing");
    if (module->version < SPIRV_1_6 && module_has_capability(module, SpvCapabilityDotProduct))
        module_require_extension(module, "SPV_KHR_integer_dot_product");
}

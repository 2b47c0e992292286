// What can be said of an image only once its variable is known. Until then, all images of one HLSL type have one SPIR-V
// type, so that they can be passed around.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/variables.h"
#include "hlsl/vulkan/vulkan.h"

static Id pointee_of(const Module *module, Id pointer) {
    return module_definition(module, module_type_of(module, pointer))->operands[1];
}

static bool is_combined(const Variable *variable) {
    return find_attribute(variable->declared.attributes, "vk::combinedimagesampler");
}

static bool retype_image(Lowerer *lowerer, const Descriptor *descriptor) {
    const Attribute *format = find_attribute(descriptor->variable->declared.attributes, "vk::image_format");
    const Type *type = type_without_arrays(descriptor->type);
    if (is_combined(descriptor->variable))
        *shared_id(lowerer, "combined", OPERANDS(descriptor->id)) = descriptor->id;
    if (type->object->class != OBJECT_IMAGE || !module_definition(lowerer->module, descriptor->id) ||
        (!format && !is_combined(descriptor->variable)))
        return is_combined(descriptor->variable);
    Id image = image_type(lowerer, type, format ? descriptor->variable->format : default_format(lowerer, type));
    if (is_combined(descriptor->variable))
        image = module_intern(lowerer->module, SpvOpTypeSampledImage, 0, OPERANDS(image));
    retype_variable(lowerer, descriptor->id, descriptor_array(lowerer, descriptor->type, image));
    return true;
}

static bool is_handle(const Module *module, Id type) {
    SpvOp opcode = module_definition(module, type)->opcode;
    return opcode == SpvOpTypeImage || opcode == SpvOpTypeSampledImage;
}

static bool is_sampled_image(const Module *module, Id value) {
    return module_definition(module, module_type_of(module, value))->opcode == SpvOpTypeSampledImage;
}

// An instruction that wants an image, and now gets one with its sampler, takes the image out first.
static void separate_image(Module *module, Block *block, Instruction *user) {
    Id combined = user->operands[0], image = module_definition(module, module_type_of(module, combined))->operands[0];
    Instruction *separated = instruction_create(module, SpvOpImage, image, module_new_id(module), OPERANDS(combined));
    separated->flags = module_definition(module, combined)->flags;
    instruction_insert_before(&block->code, user, separated);
    user->operands[0] = separated->result;
}

static void follow_in_sampling(Lowerer *lowerer, Block *block, Instruction *pairing) {
    Module *module = lowerer->module;
    const Instruction *sampler = module_definition(module, pairing->operands[1]);
    while (sampler->opcode != SpvOpVariable && sampler->operand_count)
        sampler = module_definition(module, sampler->operands[0]);
    bool has_own_sampler = is_sampled_image(module, pairing->operands[0]);
    if (*shared_id(lowerer, "combined", OPERANDS(sampler->result))) {
        move_to_line(lowerer, pairing->line);
        if (!has_own_sampler)
            reject(
                lowerer,
                "a sampler with vk::combinedImageSampler can sample only a texture that has it too [combined-sampler]");
        pairing->opcode = SpvOpCopyObject;
        pairing->operand_count = 1;
        pairing->type = module_type_of(module, pairing->operands[0]);
        return;
    }
    if (has_own_sampler)
        separate_image(module, block, pairing);
    pairing->type =
        module_intern(module, SpvOpTypeSampledImage, 0, OPERANDS(module_type_of(module, pairing->operands[0])));
}

static void follow_new_type(Lowerer *lowerer, Block *block, Instruction *instruction) {
    Module *module = lowerer->module;
    Id source = instruction->operand_count ? instruction->operands[0] : 0;
    switch (instruction->opcode) {
    case SpvOpAccessChain:
        if (module_definition(module, instruction->type)->operands[0] == SpvStorageClassUniformConstant)
            instruction->type = pointer_type(lowerer, SpvStorageClassUniformConstant,
                                             module_definition(module, pointee_of(module, source))->operands[0]);
        break;
    case SpvOpLoad:
        if (is_handle(module, instruction->type))
            instruction->type = pointee_of(module, source);
        break;
    case SpvOpCopyObject: instruction->type = module_type_of(module, source); break;
    case SpvOpSampledImage: follow_in_sampling(lowerer, block, instruction); break;
    case SpvOpImageFetch:
    case SpvOpImageSparseFetch:
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod:
    case SpvOpImageQueryLevels:
    case SpvOpImageQuerySamples:
        if (is_sampled_image(module, source))
            separate_image(module, block, instruction);
        break;
    default: break;
    }
}

static void point_at_variable(Module *module, Instruction *texel_pointer) {
    const Instruction *image = module_definition(module, texel_pointer->operands[0]);
    texel_pointer->flags |= image->flags & VALUE_NON_UNIFORM;
    texel_pointer->operands[0] = image->operands[0];
}

bool resolve_images(Lowerer *lowerer) {
    bool has_new_types = false;
    FOR_EACH(Variable *, variable, lowerer->program->globals) {
        for (const Descriptor *descriptor = descriptors_of(lowerer, *variable); descriptor;
             descriptor = descriptor->next)
            has_new_types |= retype_image(lowerer, descriptor);
    }
    for (Function *function = lowerer->module->first_function;
         function && (has_new_types || lowerer->has_texel_pointers); function = function->next) {
        FOR_EACH_BLOCK(block, function) {
            FOR_EACH_INSTRUCTION(instruction, block->code) {
                if (instruction->opcode == SpvOpImageTexelPointer)
                    point_at_variable(lowerer->module, instruction);
                else if (has_new_types)
                    follow_new_type(lowerer, block, instruction);
            }
        }
    }
    return has_new_types;
}

// The back end makes every integer unsigned, even the texels of a spirv.SignedImage, which Vulkan does not allow.
#include "ir/passes/types.h"
#include "llvm/generate/generator.h"

// 0 for a type that holds no image.
static Id signed_form(Module *module, Id id) {
    const Instruction *type = module_definition(module, id);
    uint32_t inner = type->opcode == SpvOpTypePointer, operands[8];
    if (type->opcode != SpvOpTypeImage && type->opcode != SpvOpTypeSampledImage && type->opcode != SpvOpTypePointer &&
        type->opcode != SpvOpTypeArray && type->opcode != SpvOpTypeRuntimeArray)
        return 0;
    memcpy(operands, type->operands, type->operand_count * sizeof *operands);
    operands[inner] =
        type->opcode == SpvOpTypeImage
            ? module_intern(module, SpvOpTypeInt, 0, OPERANDS(module_definition(module, operands[0])->operands[0], 1))
            : signed_form(module, operands[inner]);
    return operands[inner] ? module_intern(module, type->opcode, 0, operands, type->operand_count) : 0;
}

static Id signed_texel_type(Module *module, Id image, Id unsigned_type) {
    Id texel = module_definition(module, module_type_of(module, image))->operands[0];
    const Instruction *shape = module_definition(module, unsigned_type);
    return shape->opcode == SpvOpTypeVector
               ? module_intern(module, SpvOpTypeVector, 0, OPERANDS(texel, shape->operands[1]))
               : texel;
}

// The image's type now says what SignExtend said, which SPIR-V lacks before 1.4.
static void convert_texel(Module *module, Block *block, Instruction *access) {
    bool writes = access->opcode == SpvOpImageWrite;
    if (access->operand_count == 3 + writes && access->operands[2 + writes] == SpvImageOperandsSignExtendMask)
        access->operand_count--;
    Id texel = module_new_id(module);
    Id type = signed_texel_type(module, access->operands[0],
                                writes ? module_type_of(module, access->operands[2]) : access->type);
    if (writes) {
        instruction_insert_before(&block->code, access,
                                  instruction_create(module, SpvOpBitcast, type, texel, &access->operands[2], 1));
        access->operands[2] = texel;
        return;
    }
    instruction_insert_before(
        &block->code, access,
        instruction_create(module, access->opcode, type, texel, access->operands, access->operand_count));
    access->opcode = SpvOpBitcast;
    access->operands[0] = texel;
    access->operand_count = 1;
}

static void sign_block(Module *module, Block *block, bool *is_signed, uint32_t bound) {
    FOR_EACH_INSTRUCTION(item, block->code) {
        bool is_access =
            item->opcode == SpvOpImageRead || item->opcode == SpvOpImageFetch || item->opcode == SpvOpImageWrite;
        bool passes_on = item->opcode == SpvOpLoad || item->opcode == SpvOpCopyObject || is_access_chain(item);
        if (!(is_access || passes_on) || item->operands[0] >= bound || !is_signed[item->operands[0]])
            continue;
        if (is_access) {
            convert_texel(module, block, item);
        } else {
            item->type = signed_form(module, item->type);
            is_signed[item->result] = true;
        }
    }
}

void sign_images(Generator *generator) {
    Module *module = generator->module;
    uint32_t bound = module->ids.count;
    bool *is_signed = NEW_ARRAY(generator->arena, bool, bound);
    for (Id id = 1; id < bound; id++) {
        Instruction *variable = module_definition(module, id);
        const char *name = module_id(module, id)->name;
        if (!variable || variable->opcode != SpvOpVariable || variable->operands[0] != SpvStorageClassUniformConstant ||
            !name || !map_get(&generator->signed_images, bytes_of(name)))
            continue;
        is_signed[id] = true;
        variable->type = signed_form(module, variable->type);
        instruction_remove(&module->globals, variable);
        instruction_append(&module->globals, variable);
    }
    for (Function *function = module->first_function; function; function = function->next)
        FOR_EACH_BLOCK(block, function)
            sign_block(module, block, is_signed, bound);
}

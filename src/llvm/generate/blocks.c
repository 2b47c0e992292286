// The back end makes each padding a byte, which needs capabilities and shows in reflection, and wraps each block in
// another struct, which is not valid around an unbounded array.
#include "ir/passes/types.h"
#include "llvm/generate/generator.h"

typedef struct Reshaper {
    Module *module;
    Id padding;    // 0 if there is none to take out
    bool *unwraps; // by id: a block that will take the members of its one member
} Reshaper;

static uint32_t index_without_padding(const Reshaper *reshaper, const Instruction *structure, uint32_t index) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < index; i++)
        kept += structure->operands[i] != reshaper->padding;
    return kept;
}

// The operands from `first` on lead into `type`: as literals, or as ids.
static void reshape_path(const Reshaper *reshaper, Instruction *instruction, Id type, uint32_t first) {
    Module *module = reshaper->module;
    uint32_t kept = first;
    for (uint32_t i = first; i < instruction->operand_count; i++) {
        const Instruction *whole = module_definition(module, type);
        uint32_t word = instruction->operands[i], index = word;
        if (whole->opcode == SpvOpTypeStruct) {
            if (is_access_chain(instruction))
                read_index(module, word, &index);
            word = index_without_padding(reshaper, whole, index);
            word = is_access_chain(instruction) ? make_index(module, word) : word;
        }
        if (whole->opcode != SpvOpTypeStruct || !reshaper->unwraps[type])
            instruction->operands[kept++] = word;
        type = member_type(module, type, index);
    }
    instruction->operand_count = (uint16_t)kept;
}

static void drop_padding_operands(const Reshaper *reshaper, Instruction *instruction, const Instruction *structure) {
    uint32_t kept = 0;
    for (uint32_t i = 0, count = structure->operand_count; i < count; i++)
        if (structure->operands[i] != reshaper->padding)
            instruction->operands[kept++] = instruction->operands[i];
    instruction->operand_count = (uint16_t)kept;
}

static void reshape_use(const Reshaper *reshaper, Instruction *instruction) {
    const Module *module = reshaper->module;
    SpvOp opcode = instruction->opcode;
    if (is_access_chain(instruction))
        reshape_path(reshaper, instruction, pointee_of(module, instruction->operands[0]), 1);
    else if (opcode == SpvOpCompositeExtract)
        reshape_path(reshaper, instruction, module_type_of(module, instruction->operands[0]), 1);
    else if (opcode == SpvOpCompositeInsert)
        reshape_path(reshaper, instruction, instruction->type, 2);
    else if ((opcode == SpvOpCompositeConstruct || opcode == SpvOpConstantComposite) &&
             module_definition(module, instruction->type)->opcode == SpvOpTypeStruct)
        drop_padding_operands(reshaper, instruction, module_definition(module, instruction->type));
}

static void drop_padding(const Reshaper *reshaper, Instruction *structure) {
    for (Decoration **link = &module_id(reshaper->module, structure->result)->decorations; *link;) {
        Decoration *decoration = *link;
        if (decoration->member != NO_MEMBER && structure->operands[decoration->member] == reshaper->padding) {
            *link = decoration->next;
            continue;
        }
        if (decoration->member != NO_MEMBER)
            decoration->member = index_without_padding(reshaper, structure, decoration->member);
        link = &decoration->next;
    }
    drop_padding_operands(reshaper, structure, structure);
}

static void unwrap(Module *module, Instruction *block) {
    const Instruction *inner = module_definition(module, block->operands[0]);
    bool is_read_only = module_find_decoration(module, block->result, 0, SpvDecorationNonWritable);
    module_id(module, block->result)->decorations = NULL;
    module_id(module, block->result)->name = module_id(module, inner->result)->name;
    module_decorate(module, block->result, NO_MEMBER, SpvDecorationBlock, NULL, 0);
    block->operands = inner->operands;
    block->operand_count = inner->operand_count;
    for (uint32_t i = 0; i < inner->operand_count; i++) {
        const Decoration *offset = module_find_decoration(module, inner->result, i, SpvDecorationOffset);
        if (offset)
            module_decorate(module, block->result, i, SpvDecorationOffset, offset->values, 1);
        if (is_read_only)
            module_decorate(module, block->result, i, SpvDecorationNonWritable, NULL, 0);
    }
}

// A block stays wrapped if some code takes the address of all that is in it.
static void choose_blocks(Reshaper *reshaper, Instructions code) {
    const Module *module = reshaper->module;
    FOR_EACH_INSTRUCTION(type, module->globals)
        reshaper->unwraps[type->result] = type->opcode == SpvOpTypeStruct && type->operand_count == 1 &&
                                          module_find_decoration(module, type->result, NO_MEMBER, SpvDecorationBlock) &&
                                          module_definition(module, type->operands[0])->opcode == SpvOpTypeStruct;
    FOR_EACH(Instruction *, item, code) {
        const Instruction *chain = *item;
        Id type = is_access_chain(chain) ? pointee_of(module, chain->operands[0]) : 0;
        for (uint32_t i = 1, index = 0; type && i + 1 < chain->operand_count; i++) {
            read_index(module, chain->operands[i], &index);
            type = member_type(module, type, index);
        }
        reshaper->unwraps[type] = false;
        if (chain->opcode == SpvOpLoad)
            reshaper->unwraps[chain->type] = false;
    }
}

// The back end sets vectors of three side by side, though in the IR each takes the room of four.
static void mend_stride(const Module *module, const Instruction *array) {
    const Instruction *element = module_definition(module, array->operands[0]);
    for (Decoration *item = module_id(module, array->result)->decorations; item; item = item->next)
        if (item->kind == SpvDecorationArrayStride && element->opcode == SpvOpTypeVector && element->operands[1] == 3)
            item->values[0] = 4 * module_definition(module, element->operands[0])->operands[0] / 8;
}

static Id find_padding(const Module *module) {
    FOR_EACH_INSTRUCTION(type, module->globals) {
        const char *name = module_id(module, type->result)->name;
        if (type->opcode == SpvOpTypeInt && name && text_equal(name, "spirv.Padding"))
            return type->result;
    }
    return 0;
}

void tidy_blocks(Generator *generator) {
    Module *module = generator->module;
    Reshaper reshaper = {module, generator->has_bytes_in_blocks ? 0 : find_padding(module),
                         NEW_ARRAY(generator->arena, bool, module->ids.count)};
    Instructions code = module_code(module);
    choose_blocks(&reshaper, code);
    FOR_EACH(Instruction *, item, code)
        reshape_use(&reshaper, *item);
    FOR_EACH_INSTRUCTION(global, module->globals)
        reshape_use(&reshaper, global);
    FOR_EACH_INSTRUCTION(type, module->globals) {
        if (type->opcode == SpvOpTypeStruct && reshaper.unwraps[type->result])
            unwrap(module, type);
        else if (type->opcode == SpvOpTypeStruct)
            drop_padding(&reshaper, type);
        else if (type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeRuntimeArray)
            mend_stride(module, type);
    }
    FOR_EACH(Instruction *, item, code)
        if ((*item)->opcode == SpvOpArrayLength)
            (*item)->operands[1] =
                module_definition(module, pointee_of(module, (*item)->operands[0]))->operand_count - 1u;
}

// Metal has no matrices that are stored by rows, so SPIRV-Cross swaps the last two indices in the text of an access.
// That goes wrong for a whole column, and where an index has brackets of its own.
#include "cross/cross_compiler.h"
#include "ir/code.h"
#include "spirv/binary.h"

typedef enum Reach { REACH_OTHER, REACH_MATRICES, REACH_COLUMN } Reach; // of a pointer, in what is stored by rows

typedef struct Rewriter {
    Module *module;
    uint8_t *reaches; // for each id that the module had at first
    bool has_computed_index, is_changed;
} Rewriter;

static const Instruction *pointee_of(const Module *module, Id pointer) {
    return module_definition(module, module_definition(module, module_type_of(module, pointer))->operands[1]);
}

static void follow_chain(Rewriter *rewriter, const Instruction *chain) {
    const Module *module = rewriter->module;
    const Instruction *type = pointee_of(module, chain->operands[0]);
    Reach reach = rewriter->reaches[chain->operands[0]];
    for (uint32_t i = 1; i < chain->operand_count; i++) {
        const Instruction *index = module_definition(module, chain->operands[i]);
        uint32_t member = type->opcode == SpvOpTypeStruct && index->opcode == SpvOpConstant ? index->operands[0] : 0;
        if (type->opcode == SpvOpTypeStruct) {
            reach = module_find_decoration(module, type->result, member, SpvDecorationRowMajor) ? REACH_MATRICES
                                                                                                : REACH_OTHER;
        } else if (reach && (type->opcode == SpvOpTypeMatrix || type->opcode == SpvOpTypeVector)) {
            reach = type->opcode == SpvOpTypeMatrix ? REACH_COLUMN : REACH_OTHER;
            rewriter->has_computed_index |= index->opcode != SpvOpConstant;
        }
        type = module_definition(module, type->operands[member]);
    }
    rewriter->reaches[chain->result] = reach;
}

static Instruction *insert(Module *module, Block *block, Instruction *before, SpvOp opcode, Id type,
                           const uint32_t *operands, uint32_t count) {
    Instruction *added = instruction_create(module, opcode, type, type ? module_new_id(module) : 0, operands, count);
    added->line = before->line;
    instruction_insert_before(&block->code, before, added);
    return added;
}

static Id component_pointer(Module *module, Block *block, Instruction *access, uint32_t component) {
    const Instruction *column = module_definition(module, access->operands[0]);
    Id scalar = pointee_of(module, column->result)->operands[0],
       type = module_intern(module, SpvOpTypePointer, 0,
                            OPERANDS(module_definition(module, column->type)->operands[0], scalar)),
       index =
           module_intern(module, SpvOpConstant, module_intern(module, SpvOpTypeInt, 0, OPERANDS(32, 0)), &component, 1);
    Instruction *chain = insert(module, block, access, SpvOpAccessChain, type, NULL, column->operand_count + 1u);
    memcpy(chain->operands, column->operands, column->operand_count * sizeof *column->operands);
    chain->operands[column->operand_count] = index;
    return chain->result;
}

static void split_access(Module *module, Block *block, Instruction *access) {
    const Instruction *vector = pointee_of(module, access->operands[0]);
    Id scalar = vector->operands[0], *parts = NEW_ARRAY(module->arena, Id, vector->operands[1]);
    for (uint32_t i = 0; i < vector->operands[1]; i++) {
        Id pointer = component_pointer(module, block, access, i);
        if (access->opcode == SpvOpLoad) {
            parts[i] = insert(module, block, access, SpvOpLoad, scalar, &pointer, 1)->result;
            continue;
        }
        Id part =
            insert(module, block, access, SpvOpCompositeExtract, scalar, OPERANDS(access->operands[1], i))->result;
        insert(module, block, access, SpvOpStore, 0, OPERANDS(pointer, part));
    }
    if (access->opcode == SpvOpStore) {
        instruction_remove(&block->code, access);
        return;
    }
    access->opcode = SpvOpCompositeConstruct;
    access->operands = parts;
    access->operand_count = (uint16_t)vector->operands[1];
}

bool split_matrix_columns(Arena *arena, Bytes *binary) {
    Diagnostics unheard = {.arena = arena};
    Module *module = module_read(arena, *binary, "", &unheard);
    if (!module)
        return false;
    Rewriter rewriter = {.module = module, .reaches = NEW_ARRAY(arena, uint8_t, module->ids.count)};
    FOR_EACH_CODE(instruction, module) {
        SpvOp opcode = instruction->opcode;
        if (opcode == SpvOpAccessChain || opcode == SpvOpInBoundsAccessChain) {
            follow_chain(&rewriter, instruction);
        } else if ((opcode == SpvOpLoad || opcode == SpvOpStore) &&
                   rewriter.reaches[instruction->operands[0]] == REACH_COLUMN) {
            split_access(module, block, instruction);
            rewriter.is_changed = true;
        }
    }
    if (rewriter.is_changed)
        *binary = module_write(module, (WriteOptions){.names = true, .lines = true});
    return rewriter.has_computed_index;
}

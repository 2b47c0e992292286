// Putting values together and taking them apart.
#include "llvm/lift/lifter.h"

// A vector may be made of shorter ones.
static LLVMValueRef construct(Lifter *lifter, const Instruction *instruction) {
    LLVMTypeRef type = lift_type(lifter, instruction->type);
    Values parts = {0};
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        LLVMValueRef part = value_of(lifter, instruction->operands[i]);
        uint32_t lanes = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? ir_part_count(LLVMTypeOf(part)) : 0;
        for (uint32_t lane = 0; lane < MAX(lanes, 1u); lane++)
            ARRAY_PUSH(lifter->arena, parts, lanes ? ir_extract(lifter->ir, part, lane) : part);
    }
    return ir_compose(lifter->ir, type, parts.items);
}

// LLVM shuffles only vectors of one length.
static LLVMValueRef shuffle(Lifter *lifter, const Instruction *instruction) {
    Ir *ir = lifter->ir;
    LLVMValueRef a = value_of(lifter, instruction->operands[0]), b = value_of(lifter, instruction->operands[1]),
                 lanes[16];
    LLVMTypeRef type = lift_type(lifter, instruction->type);
    bool are_alike = LLVMTypeOf(a) == LLVMTypeOf(b);
    uint32_t first_length = ir_part_count(LLVMTypeOf(a));
    for (uint32_t i = 0; i < ir_part_count(type); i++) {
        uint32_t lane = instruction->operands[2 + i] == UINT32_MAX ? 0 : instruction->operands[2 + i];
        lanes[i] = are_alike             ? ir_number(ir, lane)
                   : lane < first_length ? ir_extract(ir, a, lane)
                                         : ir_extract(ir, b, lane - first_length);
    }
    return are_alike ? LLVMBuildShuffleVector(lifter->builder, a, b, LLVMConstVector(lanes, ir_part_count(type)), "")
                     : ir_compose(ir, type, lanes);
}

static LLVMValueRef copy_as(Lifter *lifter, LLVMValueRef value, LLVMTypeRef type) {
    if (LLVMTypeOf(value) == type)
        return value;
    LLVMValueRef *parts = NEW_ARRAY(lifter->arena, LLVMValueRef, ir_part_count(type));
    for (uint32_t i = 0; i < ir_part_count(type); i++)
        parts[i] = copy_as(lifter, ir_extract(lifter->ir, value, i), ir_part_type(type, i));
    return ir_compose(lifter->ir, type, parts);
}

static LLVMValueRef lift_with_three(Lifter *lifter, const Instruction *instruction) {
    LLVMValueRef values[3];
    for (int i = 0; i < 3; i++)
        values[i] = value_of(lifter, instruction->operands[i]);
    return instruction->opcode == SpvOpSelect
               ? LLVMBuildSelect(lifter->builder, values[0], values[1], values[2], "")
               : LLVMBuildInsertElement(lifter->builder, values[0], values[1], values[2], "");
}

LLVMValueRef lift_composite(Lifter *lifter, const Instruction *instruction) {
    const uint32_t *operands = instruction->operands;
    LLVMValueRef value;
    switch (instruction->opcode) {
    case SpvOpUndef: return LLVMGetUndef(lift_type(lifter, instruction->type));
    case SpvOpCopyObject:
    case SpvOpCopyLogical: return copy_as(lifter, value_of(lifter, operands[0]), lift_type(lifter, instruction->type));
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpCompositeConstruct: return construct(lifter, instruction);
    case SpvOpVectorShuffle: return shuffle(lifter, instruction);
    case SpvOpSelect:
    case SpvOpVectorInsertDynamic: return lift_with_three(lifter, instruction);
    case SpvOpCompositeExtract:
        value = value_of(lifter, operands[0]);
        for (uint32_t i = 1; i < instruction->operand_count; i++)
            value = ir_extract(lifter->ir, value, operands[i]);
        return value;
    case SpvOpCompositeInsert:
        value = value_of(lifter, operands[0]);
        return ir_insert_at(lifter->ir, value_of(lifter, operands[1]), value, operands + 2,
                            instruction->operand_count - 2u);
    case SpvOpVectorExtractDynamic:
        value = value_of(lifter, operands[0]);
        return LLVMBuildExtractElement(lifter->builder, value, value_of(lifter, operands[1]), "");
    default: return NULL;
    }
}

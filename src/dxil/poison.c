// Operations that give poison in LLVM for some operands, and a value in Direct3D. Poison spreads to all that is
// computed from it, and lets the passes take a branch on it for unreachable. division.c has the divisions.
#include "dxil/shader.h"

#include <llvm-c/DebugInfo.h>

#define TO_SIGNED "llvm.fptosi.sat"
#define TO_UNSIGNED "llvm.fptoui.sat"

// Direct3D clamps to the integer's range and makes a NaN zero, as these intrinsics do.
static LLVMValueRef convert_lane(Shader *shader, const Instruction *instruction, const LLVMValueRef *x) {
    LLVMTypeRef types[] = {ir_scalar_type(lift_type(&shader->lifter, instruction->type)), LLVMTypeOf(x[0])};
    const char *name = instruction->opcode == SpvOpConvertFToS ? TO_SIGNED : TO_UNSIGNED;
    return ir_call(shader->ir, ir_intrinsic(shader->ir, name, types, COUNT_OF(types)), VALUES(x[0]));
}

// Only the low bits of the amount count. The passes remove the mask where the source has one already.
static LLVMValueRef shift(Shader *shader, const Instruction *instruction, LLVMOpcode opcode) {
    LLVMBuilderRef builder = shader->ir->builder;
    LLVMValueRef value = operand(shader, instruction, 0);
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef amount = LLVMBuildIntCast2(builder, operand(shader, instruction, 1), type, false, "");
    amount = LLVMBuildAnd(builder, amount, ir_integer(type, LLVMGetIntTypeWidth(ir_scalar_type(type)) - 1), "");
    return LLVMBuildBinOp(builder, opcode, value, amount, "");
}

LLVMValueRef lift_without_poison(Shader *shader, const Instruction *instruction) {
    switch (instruction->opcode) {
    case SpvOpConvertFToS:
    case SpvOpConvertFToU: return map_lanes(shader, instruction, 0, convert_lane);
    case SpvOpShiftLeftLogical: return shift(shader, instruction, LLVMShl);
    case SpvOpShiftRightLogical: return shift(shader, instruction, LLVMLShr);
    case SpvOpShiftRightArithmetic: return shift(shader, instruction, LLVMAShr);
    case SpvOpVectorExtractDynamic: {
        LLVMValueRef vector = operand(shader, instruction, 0);
        return choose_part(shader->ir, vector, operand(shader, instruction, 1));
    }
    case SpvOpVectorInsertDynamic: {
        LLVMValueRef vector = operand(shader, instruction, 0), value = operand(shader, instruction, 1);
        return replace_lane(shader, vector, value, operand(shader, instruction, 2));
    }
    default: return NULL;
    }
}

void finish_conversions(const Ir *ir) {
    for (LLVMValueRef function = LLVMGetFirstFunction(ir->module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        bool is_signed = text_starts_with(ir_name(function), TO_SIGNED);
        if (!is_signed && !text_starts_with(ir_name(function), TO_UNSIGNED))
            continue;
        for (LLVMUseRef use; (use = LLVMGetFirstUse(function));) {
            LLVMValueRef call = LLVMGetUser(use);
            LLVMPositionBuilderBefore(ir->builder, call);
            LLVMSetCurrentDebugLocation2(ir->builder, LLVMInstructionGetDebugLoc(call));
            ir_replace(call, LLVMBuildCast(ir->builder, is_signed ? LLVMFPToSI : LLVMFPToUI, LLVMGetOperand(call, 0),
                                           LLVMTypeOf(call), ""));
        }
        LLVMDeleteFunction(function);
    }
}

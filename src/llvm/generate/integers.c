// The back end computes an i33 in an i64 and forgets to mask it. Such widths come from LLVM's own passes, as when they
// sum a loop. Here each operation extends its operands and truncates its result; then the truncations cancel out.
#include "llvm/generate/generator.h"

bool has_odd_width(LLVMTypeRef type) {
    if (LLVMGetTypeKind(ir_scalar_type(type)) != LLVMIntegerTypeKind)
        return false;
    unsigned width = LLVMGetIntTypeWidth(ir_scalar_type(type));
    return width != 1 && width != 8 && width != 16 && width != 32 && width != 64;
}

static bool can_widen(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return has_odd_width(type) && !ir_part_count(type) && LLVMGetIntTypeWidth(type) < 64;
}

static LLVMTypeRef wide_type(const Ir *ir, LLVMValueRef value) {
    return LLVMIntTypeInContext(ir->context, LLVMGetIntTypeWidth(LLVMTypeOf(value)) < 32 ? 32 : 64);
}

static LLVMValueRef extended(Ir *ir, LLVMValueRef value, bool is_signed) {
    if (!can_widen(value))
        return value;
    LLVMTypeRef wide = wide_type(ir, value);
    if (!LLVMIsATruncInst(value) || has_odd_width(LLVMTypeOf(LLVMGetOperand(value, 0))))
        return LLVMBuildIntCast2(ir->builder, value, wide, is_signed, "");
    LLVMValueRef spare_bits = ir_integer(wide, LLVMGetIntTypeWidth(wide) - LLVMGetIntTypeWidth(LLVMTypeOf(value)));
    LLVMValueRef raised = LLVMBuildShl(
        ir->builder, LLVMBuildIntCast2(ir->builder, LLVMGetOperand(value, 0), wide, false, ""), spare_bits, "");
    return LLVMBuildBinOp(ir->builder, is_signed ? LLVMAShr : LLVMLShr, raised, spare_bits, "");
}

static LLVMValueRef operand(Ir *ir, LLVMValueRef instruction, unsigned index, bool is_signed) {
    return extended(ir, LLVMGetOperand(instruction, index), is_signed);
}

static LLVMValueRef widen_phi(Ir *ir, LLVMValueRef phi) {
    LLVMValueRef wide = LLVMBuildPhi(ir->builder, wide_type(ir, phi), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMPositionBuilderBefore(ir->builder, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i)));
        ir_add_incoming(wide, operand(ir, phi, i, false), LLVMGetIncomingBlock(phi, i));
    }
    ir_position_after_phis(ir, phi);
    return wide;
}

static LLVMValueRef widen_switch(Ir *ir, LLVMValueRef choice) {
    LLVMValueRef wide =
        LLVMBuildSwitch(ir->builder, operand(ir, choice, 0, false), LLVMGetSwitchDefaultDest(choice), 0);
    for (unsigned i = 1; i < LLVMGetNumSuccessors(choice); i++)
        LLVMAddCase(wide, extended(ir, LLVMGetSwitchCaseValue(choice, i), false), LLVMGetSuccessor(choice, i));
    return wide;
}

static LLVMValueRef widen_cast(Ir *ir, LLVMValueRef cast, LLVMOpcode opcode) {
    bool is_signed = opcode == LLVMSExt || opcode == LLVMSIToFP;
    LLVMTypeRef type = can_widen(cast) ? wide_type(ir, cast) : LLVMTypeOf(cast);
    LLVMValueRef value = operand(ir, cast, 0, is_signed);
    return opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMSExt
               ? LLVMBuildIntCast2(ir->builder, value, type, is_signed, "")
               : LLVMBuildCast(ir->builder, opcode, value, type, "");
}

// NULL if it is none of the operations that can be widened.
static LLVMValueRef widen(Ir *ir, LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (LLVMIsAPHINode(instruction) || LLVMIsASwitchInst(instruction))
        return (opcode == LLVMPHI ? widen_phi : widen_switch)(ir, instruction);
    if (LLVMIsACastInst(instruction) && opcode != LLVMBitCast)
        return widen_cast(ir, instruction, opcode);
    if (LLVMIsAFreezeInst(instruction))
        return operand(ir, instruction, 0, false);
    if (!LLVMIsABinaryOperator(instruction) && !LLVMIsAICmpInst(instruction) && !LLVMIsASelectInst(instruction))
        return NULL;
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMAShr ||
                     (opcode == LLVMICmp && LLVMGetICmpPredicate(instruction) >= LLVMIntSGT);
    LLVMValueRef a = operand(ir, instruction, 0, is_signed),
                 b = operand(ir, instruction, 1, is_signed && opcode != LLVMAShr);
    if (opcode == LLVMSelect)
        return LLVMBuildSelect(ir->builder, a, b, operand(ir, instruction, 2, false), "");
    return opcode == LLVMICmp ? LLVMBuildICmp(ir->builder, LLVMGetICmpPredicate(instruction), a, b, "")
                              : LLVMBuildBinOp(ir->builder, opcode, a, b, "");
}

static bool widen_each(Ir *ir, bool only_extensions) {
    bool any = false;
    Values instructions = ir_instructions(ir, NULL);
    FOR_EACH(LLVMValueRef, item, instructions) {
        bool is_concerned = (can_widen(*item) && !only_extensions) ||
                            (LLVMGetNumOperands(*item) && can_widen(LLVMGetOperand(*item, 0)));
        LLVMPositionBuilderBefore(ir->builder, *item);
        LLVMValueRef wide = is_concerned ? widen(ir, *item) : NULL;
        if (wide)
            ir_replace(*item, can_widen(*item) ? LLVMBuildTrunc(ir->builder, wide, LLVMTypeOf(*item), "") : wide);
        any |= wide != NULL;
    }
    return any;
}

// A value that is used before the walk reaches it is extended with a cast, which the second walk takes out.
void widen_integers(Ir *ir) {
    if (!widen_each(ir, false))
        return;
    widen_each(ir, true);
    Values instructions = ir_instructions(ir, NULL);
    FOR_EACH(LLVMValueRef, item, instructions)
        if (can_widen(*item) && LLVMIsATruncInst(*item) && !LLVMGetFirstUse(*item))
            LLVMInstructionEraseFromParent(*item);
}

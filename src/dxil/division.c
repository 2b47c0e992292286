// Integer division. LLVM takes a divisor never to be zero, and would fold the tests of it; Direct3D defines an unsigned
// division by zero. So LLVM's passes see a call, which becomes the instruction once they are done.
#include "dxil/shader.h"

#include <llvm-c/DebugInfo.h>

#define DIVISION_PREFIX "kiln.division."

static bool is_ordinary_divisor(LLVMValueRef divisor) {
    return LLVMIsAConstantInt(divisor) && !LLVMIsNull(divisor) && LLVMConstIntGetSExtValue(divisor) != -1;
}

static LLVMValueRef divide(Shader *shader, LLVMOpcode opcode, const LLVMValueRef *x) {
    Ir *ir = shader->ir;
    if (is_ordinary_divisor(x[1]))
        return LLVMBuildBinOp(ir->builder, opcode, x[0], x[1], "");
    LLVMValueRef arguments[] = {x[0], x[1], ir_number(ir, opcode)};
    const char *name = text_format(ir->arena, DIVISION_PREFIX "%u", LLVMGetIntTypeWidth(LLVMTypeOf(x[0])));
    LLVMValueRef function = declare_pure(ir, name, LLVMTypeOf(x[0]), arguments, COUNT_OF(arguments));
    return ir_call(ir, function, arguments, COUNT_OF(arguments));
}

// The remainder that has the divisor's sign.
static LLVMValueRef modulo(Shader *shader, const LLVMValueRef *x) {
    LLVMBuilderRef builder = shader->ir->builder;
    LLVMValueRef rest = divide(shader, LLVMSRem, x), zero = LLVMConstNull(LLVMTypeOf(rest));
    LLVMValueRef signs_differ = LLVMBuildICmp(builder, LLVMIntSLT, LLVMBuildXor(builder, rest, x[1], ""), zero, "");
    LLVMValueRef wraps = LLVMBuildAnd(builder, LLVMBuildIsNotNull(builder, rest, ""), signs_differ, "");
    return LLVMBuildSelect(builder, wraps, LLVMBuildAdd(builder, rest, x[1], ""), rest, "");
}

static LLVMValueRef divide_lane(Shader *shader, const Instruction *instruction, const LLVMValueRef *x) {
    switch (instruction->opcode) {
    case SpvOpUDiv: return divide(shader, LLVMUDiv, x);
    case SpvOpUMod: return divide(shader, LLVMURem, x);
    case SpvOpSDiv: return divide(shader, LLVMSDiv, x);
    case SpvOpSRem: return divide(shader, LLVMSRem, x);
    default: return modulo(shader, x);
    }
}

LLVMValueRef lift_division(Shader *shader, const Instruction *instruction) {
    SpvOp opcode = instruction->opcode;
    bool divides = opcode >= SpvOpUDiv && opcode <= SpvOpSMod && opcode != SpvOpFDiv;
    return divides ? map_lanes(shader, instruction, 0, divide_lane) : NULL;
}

static bool overflows(LLVMValueRef dividend, LLVMValueRef divisor) {
    LLVMTypeRef type = LLVMTypeOf(divisor);
    return divisor == LLVMConstAllOnes(type) &&
           dividend == ir_integer(type, UINT64_C(1) << (LLVMGetIntTypeWidth(type) - 1));
}

static LLVMValueRef final_division(const Ir *ir, LLVMValueRef call) {
    LLVMValueRef dividend = LLVMGetOperand(call, 0), divisor = LLVMGetOperand(call, 1);
    LLVMOpcode opcode = (LLVMOpcode)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2));
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    // The validator refuses a constant zero. Without a sign Direct3D gives all ones, but where DXC folds, it gives
    // zero.
    if (LLVMIsNull(divisor) || LLVMIsUndef(divisor) || (is_signed && overflows(dividend, divisor)))
        return (is_signed || LLVMIsConstant(dividend) ? LLVMConstNull : LLVMConstAllOnes)(LLVMTypeOf(call));
    LLVMPositionBuilderBefore(ir->builder, call);
    LLVMSetCurrentDebugLocation2(ir->builder, LLVMInstructionGetDebugLoc(call));
    if (divisor == LLVMConstAllOnes(LLVMTypeOf(call)) && is_signed)
        return opcode == LLVMSDiv ? LLVMBuildNeg(ir->builder, dividend, "") : LLVMConstNull(LLVMTypeOf(call));
    return LLVMBuildBinOp(ir->builder, opcode, dividend, divisor, "");
}

void finish_divisions(const Ir *ir) {
    for (LLVMValueRef function = LLVMGetFirstFunction(ir->module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        if (!text_starts_with(ir_name(function), DIVISION_PREFIX))
            continue;
        for (LLVMUseRef use; (use = LLVMGetFirstUse(function));)
            ir_replace(LLVMGetUser(use), final_division(ir, LLVMGetUser(use)));
        LLVMDeleteFunction(function);
    }
}

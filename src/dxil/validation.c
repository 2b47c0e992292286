// The validator's rules about single instructions. validation.md says where each of its other rules is kept.
#include "dxil/shader.h"

#include <llvm-c/DebugInfo.h>
#include <math.h>

// These operations may not be given a constant infinity, so they are worked out here.
static LLVMValueRef without_infinity(LLVMValueRef call) {
    DxOperation operation = dx_operation_of(call);
    bool is_derivative = operation >= DX_DERIV_COARSE_X && operation <= DX_DERIV_FINE_Y;
    if (operation != DX_ASIN && operation != DX_ACOS && operation != DX_LOG2 && !is_derivative)
        return NULL;
    LLVMValueRef x = LLVMGetOperand(call, 1);
    LLVMBool is_rounded;
    double number = LLVMIsAConstantFP(x) ? LLVMConstRealGetDouble(x, &is_rounded) : 0;
    if (!isinf(number))
        return NULL;
    return operation == DX_LOG2 && number > 0 ? x : LLVMConstReal(LLVMTypeOf(x), NAN);
}

// A number of minimum precision has no bits of its own, so these are those of the half that is nearest.
static LLVMValueRef without_narrow_bitcast(Shader *shader, LLVMValueRef cast) {
    Ir *ir = shader->ir;
    LLVMValueRef x = LLVMGetOperand(cast, 0);
    LLVMTypeRef type = LLVMTypeOf(cast);
    if (!shader->has_min_precision || !is_16_bit(type))
        return NULL;
    LLVMPositionBuilderBefore(ir->builder, cast);
    LLVMSetCurrentDebugLocation2(ir->builder, LLVMInstructionGetDebugLoc(cast));
    if (LLVMGetTypeKind(type) == LLVMHalfTypeKind)
        return LLVMBuildFPTrunc(ir->builder, dx_call(shader, DX_HALF_TO_FLOAT, NULL, &x, 1), type, "");
    x = LLVMBuildFPExt(ir->builder, x, LLVMFloatTypeInContext(ir->context), "");
    return LLVMBuildTrunc(ir->builder, dx_call(shader, DX_FLOAT_TO_HALF, NULL, &x, 1), type, "");
}

LLVMValueRef valid_form(Shader *shader, LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMCall: return without_infinity(instruction);
    case LLVMBitCast: return without_narrow_bitcast(shader, instruction);
    default: return NULL;
    }
}

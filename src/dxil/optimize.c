// LLVM's passes make the code scalar and tidy. None of them moves code between blocks, so wave operations and
// derivatives stay where the source has them.
#include "dxil/shader.h"
#include "llvm/aggregates.h"

#include <float.h>
#include <llvm-c/DebugInfo.h>
#include <math.h>

static bool is_undefined(LLVMValueRef value) {
    return LLVMIsAUndefValue(value) != NULL;
}

static LLVMValueRef like(const Ir *ir, LLVMValueRef instruction, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b) {
    LLVMPositionBuilderBefore(ir->builder, instruction);
    LLVMSetCurrentDebugLocation2(ir->builder, LLVMInstructionGetDebugLoc(instruction));
    LLVMValueRef result = LLVMBuildBinOp(ir->builder, opcode, a, b, "");
    if (LLVMIsAInstruction(result))
        LLVMSetFastMathFlags(result, LLVMGetFastMathFlags(instruction));
    return result;
}

// DXC does this too, and a quotient's last bit decides what floor and frac give.
static LLVMValueRef times_reciprocal(const Ir *ir, LLVMValueRef division) {
    static const double least_normal[] = {[LLVMHalfTypeKind] = 0x1p-14, FLT_MIN, DBL_MIN};
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    LLVMTypeRef type = LLVMTypeOf(division);
    LLVMBool loses;
    if (!LLVMIsAConstantFP(divisor) || !(LLVMGetFastMathFlags(division) & LLVMFastMathAllowReciprocal))
        return NULL;
    LLVMValueRef reciprocal = LLVMBuildFDiv(ir->builder, LLVMConstReal(type, 1), divisor, "");
    double size = fabs(LLVMConstRealGetDouble(reciprocal, &loses));
    return isfinite(size) && size >= least_normal[LLVMGetTypeKind(type)]
               ? like(ir, division, LLVMFMul, LLVMGetOperand(division, 0), reciprocal)
               : NULL;
}

// The passes give a switch that covers every value a default of its own, which DXIL cannot end with `unreachable`.
static void reuse_last_case(LLVMValueRef choice) {
    LLVMBasicBlockRef from = LLVMGetInstructionParent(choice),
                      to = LLVMGetSuccessor(choice, LLVMGetNumSuccessors(choice) - 1);
    if (!LLVMIsAUnreachableInst(LLVMGetFirstInstruction(LLVMGetSwitchDefaultDest(choice))))
        return;
    LLVMSetSuccessor(choice, 0, to);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(to); LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))
        ir_add_incoming(phi, NULL, from);
}

// Only an operation that ends the shader may come before one.
static void remove_unreachable(const Ir *ir, LLVMValueRef end) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(end);
    LLVMValueRef before = LLVMGetPreviousInstruction(end), function = LLVMGetBasicBlockParent(block);
    if (before && LLVMIsACallInst(before) && ir_has_attribute(LLVMGetCalledValue(before), "noreturn"))
        return;
    if (!LLVMGetFirstUse(LLVMBasicBlockAsValue(block)) && block != LLVMGetEntryBasicBlock(function)) {
        LLVMDeleteBasicBlock(block);
        return;
    }
    LLVMPositionBuilderBefore(ir->builder, end);
    ir_replace(end, return_from(ir, function));
}

// NULL if it stays.
static LLVMValueRef final_form(const Ir *ir, LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMFreeze: return LLVMGetOperand(instruction, 0);
    case LLVMFNeg:
        return like(ir, instruction, LLVMFSub, LLVMConstReal(LLVMTypeOf(instruction), -0.0),
                    LLVMGetOperand(instruction, 0));

    case LLVMFDiv: return times_reciprocal(ir, instruction);
    case LLVMSwitch: reuse_last_case(instruction); return NULL;
    default: return NULL;
    }
}

// The validator refuses undefined operands, but for those that an operation does not use, which are never poison.
static void define_operands(LLVMValueRef instruction) {
    bool is_call = LLVMIsACallInst(instruction);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef value = LLVMGetOperand(instruction, i);
        if (is_call ? LLVMIsPoison(value) : is_undefined(value))
            LLVMSetOperand(instruction, i, LLVMConstNull(LLVMTypeOf(value)));
    }
}

static void tidy_globals(const Ir *ir) {
    for (LLVMValueRef global = LLVMGetFirstGlobal(ir->module), next; global; global = next) {
        next = LLVMGetNextGlobal(global);
        if (text_equal(ir_name(global), BREAK_CONDITION)) {
            LLVMSetInitializer(global, LLVMConstNull(LLVMGlobalGetValueType(global)));
            LLVMSetGlobalConstant(global, true);
            LLVMSetLinkage(global, LLVMInternalLinkage);
        }
    }
}

void optimize_shader(Shader *shader) {
    Ir *ir = shader->ir;
    split_aggregates(ir);
    ir_run_passes(
        ir,
        "function(sroa,scalarizer,early-cse,simplifycfg<no-speculate-blocks;no-simplify-cond-branch>,adce),globaldce");
    finish_loops(shader);
    Values instructions = ir_instructions(ir, NULL), ends = {0};
    FOR_EACH(LLVMValueRef, item, instructions) {
        if (LLVMIsAUnreachableInst(*item))
            ARRAY_PUSH(ir->arena, ends, *item);
        define_operands(*item);
        LLVMValueRef replacement = final_form(ir, *item);
        if (replacement)
            ir_replace(*item, replacement);
    }
    FOR_EACH(LLVMValueRef, end, ends)
        remove_unreachable(ir, *end);
    tidy_globals(ir);
    FOR_EACH(Routine *, routine, shader->routines)
        check_shared_memory(shader, *routine);
}

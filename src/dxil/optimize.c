// LLVM's passes make the code scalar and tidy. None of them moves code between blocks, so wave operations and
// derivatives stay where the source has them.
#include "dxil/shader.h"
#include "llvm/aggregates.h"

#include <float.h>
#include <llvm-c/DebugInfo.h>
#include <math.h>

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
    if (!isfinite(size) || size < least_normal[LLVMGetTypeKind(type)])
        return NULL;
    LLVMPositionBuilderBefore(ir->builder, division);
    LLVMSetCurrentDebugLocation2(ir->builder, LLVMInstructionGetDebugLoc(division));
    LLVMValueRef product = LLVMBuildFMul(ir->builder, LLVMGetOperand(division, 0), reciprocal, "");
    if (LLVMIsAInstruction(product))
        LLVMSetFastMathFlags(product, LLVMGetFastMathFlags(division));
    return product;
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

// For one edge only. LLVM's C interface cannot change a phi's block.
static void rename_incoming(const Ir *ir, LLVMValueRef phi, LLVMBasicBlockRef old, LLVMBasicBlockRef from) {
    LLVMPositionBuilderBefore(ir->builder, phi);
    LLVMValueRef renamed = LLVMBuildPhi(ir->builder, LLVMTypeOf(phi), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        LLVMAddIncoming(renamed, &value, block == old ? &from : &block, 1);
        old = block == old ? NULL : old;
    }
    ir_replace(phi, renamed);
}

// vkd3d-proton cannot structure a switch in a loop whose default is a block that the cases lead to as well.
static void separate_default(const Ir *ir, LLVMValueRef choice) {
    LLVMBasicBlockRef target = LLVMGetSwitchDefaultDest(choice);
    if (!LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(target))))
        return;
    LLVMBasicBlockRef from = LLVMGetInstructionParent(choice),
                      own = LLVMInsertBasicBlockInContext(ir->context, target, "");
    LLVMMoveBasicBlockAfter(own, from);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(target), next; LLVMIsAPHINode(phi); phi = next) {
        next = LLVMGetNextInstruction(phi);
        rename_incoming(ir, phi, from, own);
    }
    LLVMSetSuccessor(choice, 0, own);
    LLVMPositionBuilderAtEnd(ir->builder, own);
    LLVMBuildBr(ir->builder, target);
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

// In bytes, or 0 if it is computed. LLVM turns the indices of a constant address into one of bytes.
static uint64_t known_offset(const Ir *ir, LLVMValueRef address) {
    LLVMValueRef index = LLVMGetOperand(address, (unsigned)LLVMGetNumOperands(address) - 1);
    LLVMTypeRef source = LLVMGetGEPSourceElementType(address);
    LLVMTypeRef unit = LLVMGetTypeKind(source) == LLVMArrayTypeKind ? LLVMGetElementType(source) : source;
    return LLVMIsAConstantInt(index)
               ? LLVMConstIntGetZExtValue(index) * LLVMABISizeOfType(LLVMGetModuleDataLayout(ir->module), unit)
               : 0;
}

// What an index outside a variable's array gives is undefined, but the validator refuses a constant one.
static void keep_in_bounds(const Ir *ir, LLVMValueRef access) {
    unsigned position = LLVMIsAStoreInst(access) != NULL;
    LLVMValueRef address = LLVMGetOperand(access, position);
    if (!LLVMIsAGetElementPtrInst(address) && !LLVMIsAConstantExpr(address))
        return;
    LLVMValueRef variable = LLVMGetOperand(address, 0);
    LLVMTypeRef type = LLVMIsAAllocaInst(variable)       ? LLVMGetAllocatedType(variable)
                       : LLVMIsAGlobalVariable(variable) ? LLVMGlobalGetValueType(variable)
                                                         : NULL;
    if (!type || LLVMGetTypeKind(type) != LLVMArrayTypeKind ||
        known_offset(ir, address) < LLVMABISizeOfType(LLVMGetModuleDataLayout(ir->module), type))
        return;
    if (LLVMIsAInstruction(address))
        LLVMSetOperand(address, (unsigned)LLVMGetNumOperands(address) - 1, ir_number(ir, 0));
    else
        LLVMSetOperand(access, position, variable);
}

// NULL if it stays.
static LLVMValueRef final_form(Shader *shader, LLVMValueRef instruction) {
    const Ir *ir = shader->ir;
    switch (LLVMGetInstructionOpcode(instruction)) {
    // The bitcode writer would leave it out too, but by then what it hides has been taken for a computed value.
    case LLVMFreeze: return LLVMGetOperand(instruction, 0);
    case LLVMLoad:
    case LLVMStore:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: keep_in_bounds(ir, instruction); return NULL;
    case LLVMFDiv: return shader->request->is_from_hlsl ? times_reciprocal(ir, instruction) : NULL;
    case LLVMSwitch: reuse_last_case(instruction); return NULL;
    default: return valid_form(shader, instruction);
    }
}

// The validator refuses undefined operands, but for those that an operation does not use, which are never poison.
static void define_operands(LLVMValueRef instruction) {
    bool is_call = LLVMIsACallInst(instruction);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef value = LLVMGetOperand(instruction, i);
        if (is_call ? LLVMIsPoison(value) : LLVMIsUndef(value))
            LLVMSetOperand(instruction, i, LLVMConstNull(LLVMTypeOf(value)));
    }
}

void optimize_shader(Shader *shader) {
    Ir *ir = shader->ir;
    split_aggregates(ir);
    ir_run_passes(
        ir,
        "function(sroa,scalarizer,early-cse,simplifycfg<no-speculate-blocks;no-simplify-cond-branch>,adce),globaldce");
    finish_loops(shader);
    finish_conversions(ir);
    finish_undefined_values(shader);
    finish_divisions(ir);
    Values instructions = ir_instructions(ir, NULL), ends = {0}, switches = {0};
    FOR_EACH(LLVMValueRef, item, instructions) {
        if (LLVMIsAUnreachableInst(*item))
            ARRAY_PUSH(ir->arena, ends, *item);
        if (LLVMIsASwitchInst(*item))
            ARRAY_PUSH(ir->arena, switches, *item);
        define_operands(*item);
        LLVMValueRef replacement = final_form(shader, *item);
        if (replacement)
            ir_replace(*item, replacement);
    }
    FOR_EACH(LLVMValueRef, choice, switches)
        separate_default(ir, *choice);
    FOR_EACH(LLVMValueRef, end, ends)
        remove_unreachable(ir, *end);
    FOR_EACH(Routine *, routine, shader->routines)
        check_shared_memory(shader, *routine);
}

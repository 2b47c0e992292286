// LLVM's passes make the code scalar and tidy. None of them moves code between blocks, so wave operations and
// derivatives stay where the source has them.
#include "dxil/shader.h"
#include "llvm/aggregates.h"

static bool is_undefined(LLVMValueRef value) {
    return LLVMIsAUndefValue(value) != NULL;
}

// What LLVM 3.7 has in its place, or NULL.
static LLVMValueRef older_form(const Ir *ir, LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMFreeze)
        return LLVMGetOperand(instruction, 0);
    if (opcode != LLVMFNeg)
        return NULL;
    LLVMPositionBuilderBefore(ir->builder, instruction);
    LLVMValueRef difference =
        LLVMBuildFSub(ir->builder, LLVMConstReal(LLVMTypeOf(instruction), -0.0), LLVMGetOperand(instruction, 0), "");
    if (LLVMIsAInstruction(difference))
        LLVMSetFastMathFlags(difference, LLVMGetFastMathFlags(instruction));
    return difference;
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
    Values instructions = ir_instructions(ir, NULL);
    FOR_EACH(LLVMValueRef, item, instructions) {
        define_operands(*item);
        LLVMValueRef replacement = older_form(ir, *item);
        if (replacement)
            ir_replace(*item, replacement);
    }
    tidy_globals(ir);
    FOR_EACH(Routine *, routine, shader->routines)
        check_shared_memory(shader, *routine);
}

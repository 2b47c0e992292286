// LLVM's own passes, as far as the back end cannot do without them.
#include "llvm/generate/generator.h"

static bool loads_handle(LLVMValueRef instruction) {
    return LLVMIsALoadInst(instruction) && LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMTargetExtTypeKind;
}

static bool loads_any_handle(Ir *ir) {
    Values instructions = ir_instructions(ir, NULL);
    FOR_EACH(LLVMValueRef, item, instructions)
        if (loads_handle(*item))
            return true;
    return false;
}

static bool needs_passes(Ir *ir, LLVMValueRef function) {
    Values instructions = ir_instructions(ir, function);
    FOR_EACH(LLVMValueRef, item, instructions)
        if (LLVMIsAAllocaInst(*item) || LLVMIsAInsertValueInst(*item) || LLVMIsAMemIntrinsic(*item) ||
            loads_handle(*item))
            return true;
    return LLVMCountBasicBlocks(function) > 1;
}

// Whether an operation depends on which invocations are in the same turn of a loop. At a barrier, they all are.
static bool converges_in_loops(Ir *ir) {
    static const char loop[] = "llvm.experimental.convergence.loop";
    Values instructions = ir_instructions(ir, NULL);
    FOR_EACH(LLVMValueRef, item, instructions)
        for (LLVMUseRef use = ir_calls(*item, loop) ? LLVMGetFirstUse(*item) : NULL; use; use = LLVMGetNextUse(use))
            if (strstr(ir_callee_name(LLVMGetUser(use)), "wave") || strstr(ir_callee_name(LLVMGetUser(use)), "Group"))
                return true;
    return false;
}

// Handles must come straight from their bindings, and control flow must be reducible. InstCombine is not among these
// passes, since it turns addresses into byte offsets, which the back end must then guess its way back from.
void simplify_for_back_end(Ir *ir) {
    bool inlines = ir_mark_for_inlining(ir), needed = inlines;
    FOR_EACH_FUNCTION(function, ir) {
        if (inlines || LLVMCountBasicBlocks(function) > 1)
            ir_remove_attribute(function, "optnone");
        needed |= needs_passes(ir, function);
    }
    if (!needed)
        return;
    ir_run_passes(ir, "always-inline,function(sroa<preserve-cfg>,early-cse<memssa>,adce)");
    // Unoptimised IR keeps handles in globals. Knowing that nothing else writes those lets their loads go.
    if (loads_any_handle(ir))
        ir_run_passes(ir, "cgscc(function-attrs),globalopt,require<globals-aa>,function(invalidate<aa>,sroa<preserve-"
                          "cfg>,gvn,adce),globalopt");
    // The back end often fails to structure what LLVM's pass for that can, but that pass moves code out of loops.
    ir_run_passes(ir, converges_in_loops(ir)
                          ? "fix-irreducible"
                          : "simplifycfg,lower-switch,mergereturn,fix-irreducible,unify-loop-exits,structurizecfg");
}

// Changes to a function's blocks.
#include "dxil/stage/state.h"

void join_exits(Ir *ir, LLVMValueRef function) {
    LLVMBasicBlockRef exit = LLVMAppendBasicBlockInContext(ir->context, function, "");
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block != exit;
         block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsAReturnInst(last))
            continue;
        LLVMPositionBuilderBefore(ir->builder, last);
        LLVMBuildBr(ir->builder, exit);
        LLVMInstructionEraseFromParent(last);
    }
    LLVMPositionBuilderAtEnd(ir->builder, exit);
}

static void move_to_end(Ir *ir, LLVMValueRef instruction, LLVMBasicBlockRef block) {
    LLVMInstructionRemoveFromParent(instruction);
    LLVMPositionBuilderAtEnd(ir->builder, block);
    LLVMInsertIntoBuilder(ir->builder, instruction);
}

// The block keeps what follows, so that its successors' phis stay right. Branches to it go to a new block instead.
void run_only_if(Ir *ir, LLVMValueRef instruction, LLVMValueRef condition) {
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(instruction),
                      head = LLVMInsertBasicBlockInContext(ir->context, rest, ""),
                      body = LLVMInsertBasicBlockInContext(ir->context, rest, "");
    for (LLVMUseRef use; (use = LLVMGetFirstUse(LLVMBasicBlockAsValue(rest)));) {
        LLVMValueRef branch = LLVMGetUser(use);
        for (unsigned edge = 0; edge < LLVMGetNumSuccessors(branch); edge++) {
            if (LLVMGetSuccessor(branch, edge) == rest)
                LLVMSetSuccessor(branch, edge, head);
        }
    }
    while (LLVMGetFirstInstruction(rest) != instruction)
        move_to_end(ir, LLVMGetFirstInstruction(rest), head);
    move_to_end(ir, instruction, body);
    LLVMBuildBr(ir->builder, rest);
    LLVMPositionBuilderAtEnd(ir->builder, head);
    LLVMBuildCondBr(ir->builder, condition, body, rest);
}

// Control flow, where DXIL's differs from the lifter's: discards, helper lanes and hints.
#include "dxil/shader.h"

#include <llvm-c/DebugInfo.h>

LLVMValueRef return_from(const Ir *ir, LLVMValueRef function) {
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    return LLVMBuildRet(ir->builder, LLVMGetTypeKind(result) == LLVMVoidTypeKind ? NULL : LLVMConstNull(result));
}

// Before 6.6 a shader has to remember that it has discarded. This goes with the other locals if nothing reads it.
static LLVMValueRef discard_mark(Shader *shader) {
    Routine *routine = shader->routine;
    if (!routine->discard_mark)
        routine->discard_mark = add_zeroed_local(&shader->lifter, shader->ir->i32);
    return routine->discard_mark;
}

static LLVMValueRef discard(Shader *shader) {
    if (shader->model < dx_model_of(DX_IS_HELPER_LANE))
        LLVMBuildStore(shader->ir->builder, ir_number(shader->ir, 1), discard_mark(shader));
    return dx_call(shader, DX_DISCARD, NULL, VALUES(flag_value(shader, true)));
}

LLVMValueRef is_helper_lane(Shader *shader) {
    LLVMBuilderRef builder = shader->ir->builder;
    LLVMValueRef no = flag_value(shader, false);
    if (shader->model >= dx_model_of(DX_IS_HELPER_LANE))
        return dx_call(shader, DX_IS_HELPER_LANE, LLVMTypeOf(no), NULL, 0);
    if (shader->routine->stage != KILN_STAGE_FRAGMENT)
        return no;
    LLVMValueRef coverage = dx_call(shader, DX_COVERAGE, shader->ir->i32, NULL, 0);
    LLVMValueRef is_outside = LLVMBuildIsNull(builder, coverage, "");
    LLVMValueRef mark = LLVMBuildLoad2(builder, shader->ir->i32, discard_mark(shader), "");
    return LLVMBuildOr(builder, is_outside, LLVMBuildIsNotNull(builder, mark, ""), "");
}

// A hint's node starts with itself, which keeps it distinct.
void attach_hint(const Shader *shader, LLVMValueRef branch, const char *kind, const LLVMValueRef *items, size_t count) {
    LLVMContextRef context = shader->ir->context;
    LLVMMetadataRef operands[3] = {LLVMTemporaryMDNode(context, NULL, 0)};
    for (size_t i = 0; i < count; i++)
        operands[i + 1] = LLVMValueAsMetadata(items[i]);
    LLVMMetadataRef node = LLVMMDNodeInContext2(context, operands, count + 1);
    LLVMMetadataReplaceAllUsesWith(operands[0], node);
    ir_attach(shader->ir, branch, kind, LLVMMetadataAsValue(context, node));
}

static LLVMValueRef with_hint(Shader *shader, const Instruction *branch, LLVMValueRef lifted) {
    enum { HINT_BRANCH = 1, HINT_FLATTEN };
    static const char kind[] = "dx.controlflow.hints";
    const Instruction *merge = branch->previous;
    Ir *ir = shader->ir;
    if (merge && merge->opcode == SpvOpSelectionMerge && merge->operands[1])
        attach_hint(
            shader, lifted, kind,
            VALUES(ir_text_node(ir, kind),
                   ir_number(ir, merge->operands[1] & SpvSelectionControlFlattenMask ? HINT_FLATTEN : HINT_BRANCH)));
    return lifted;
}

LLVMValueRef lift_flow(Shader *shader, const Instruction *instruction) {
    switch (instruction->opcode) {
    case SpvOpKill:
    case SpvOpTerminateInvocation: discard(shader); return return_from(shader->ir, shader->routine->function);
    case SpvOpDemoteToHelperInvocation: return discard(shader);
    case SpvOpIsHelperInvocationEXT: return is_helper_lane(shader);
    case SpvOpUnreachable: return return_from(shader->ir, shader->routine->function);
    case SpvOpUndef: return undefined_value(shader, lift_type(&shader->lifter, instruction->type));
    case SpvOpFunctionCall: return dxil_lacks(shader, "recursion, and no calls to other modules");
    case SpvOpBranchConditional:
    case SpvOpSwitch: return with_hint(shader, instruction, lift_control(&shader->lifter, instruction));
    default: return lift_control(&shader->lifter, instruction);
    }
}

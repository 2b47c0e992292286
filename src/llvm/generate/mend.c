// Brings the IR into the forms that the back end gets right, and refuses what has no such form.
#include "llvm/aggregates.h"
#include "llvm/generate/generator.h"

bool type_contains(LLVMTypeRef type, bool (*is_wanted)(LLVMTypeRef)) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (is_wanted(type))
        return true;
    if (kind == LLVMTargetExtTypeKind)
        return LLVMGetTargetExtTypeNumTypeParams(type) &&
               type_contains(LLVMGetTargetExtTypeTypeParam(type, 0), is_wanted);
    uint32_t parts =
        kind == LLVMStructTypeKind ? ir_part_count(type) : kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind;
    for (uint32_t i = 0; i < parts; i++)
        if (type_contains(ir_part_type(type, i), is_wanted))
            return true;
    return false;
}

static bool is_foreign_pointer(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) != LLVMPointerTypeKind)
        return false;
    unsigned space = LLVMGetPointerAddressSpace(type);
    return space == SPACE_GLOBAL || space == SPACE_GENERIC ||
           (space > SPACE_PUSH_CONSTANT && space != SPACE_OTHER + SpvStorageClassImage);
}

static bool is_foreign_handle(LLVMTypeRef type) {
    return ir_is_target_type(type, "spirv.SignedSampledImage") ||
           ir_is_target_type(type, "spirv.AccelerationStructureKHR") || ir_is_target_type(type, "spirv.RayQueryKHR");
}

static void check_type(Ir *ir, LLVMValueRef instruction, LLVMTypeRef type) {
    if (type_contains(type, has_odd_width))
        ir_refuse(ir, instruction, "this use of an integer that is not 1, 8, 16, 32 or 64 bits wide");
    else if (type_contains(type, is_foreign_pointer))
        ir_refuse(ir, instruction, "this address space in LLVM's SPIR-V back end");
    else if (type_contains(type, is_foreign_handle))
        ir_refuse(ir, instruction, "this type in LLVM's SPIR-V back end");
}

static void check_call(Ir *ir, LLVMValueRef call) {
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    if (!callee)
        ir_refuse(ir, call, "an indirect call");
    else if (!LLVMIsDeclaration(callee) && !stage_of_function(ir, callee))
        ir_refuse(ir, call, "recursion");
    else if (LLVMIsDeclaration(callee) && !LLVMGetIntrinsicID(callee) && !names_instruction(ir, ir_name(callee)))
        ir_refuse(ir, call,
                  "a call to a function that is not defined, and is no intrinsic of LLVM 22 and no SPIR-V instruction");
}

// Before SPIR-V 1.4, a choice between vectors needs a condition for each lane.
static void spread_condition(Ir *ir, LLVMValueRef choice) {
    LLVMValueRef condition = LLVMGetOperand(choice, 0);
    if (LLVMGetTypeKind(LLVMTypeOf(choice)) != LLVMVectorTypeKind || ir_part_count(LLVMTypeOf(condition)))
        return;
    LLVMPositionBuilderBefore(ir->builder, choice);
    LLVMSetOperand(choice, 0, ir_splat(ir, condition, ir_part_count(LLVMTypeOf(choice))));
}

bool mend_ir(Generator *generator) {
    Ir *ir = generator->ir;
    simplify_for_back_end(ir);
    if (split_aggregates(ir))
        ir_run_passes(ir, "adce");
    widen_integers(ir);
    Values instructions = ir_instructions(ir, NULL);
    FOR_EACH(LLVMValueRef, item, instructions) {
        check_type(ir, *item, LLVMIsAAllocaInst(*item) ? LLVMGetAllocatedType(*item) : LLVMTypeOf(*item));
        for (int i = 0; i < LLVMGetNumOperands(*item); i++)
            check_type(ir, *item, LLVMTypeOf(LLVMGetOperand(*item, (unsigned)i)));
        if (LLVMIsASelectInst(*item) && generator->version < SPIRV_1_4)
            spread_condition(ir, *item);
        if (LLVMIsACallInst(*item))
            check_call(ir, *item);
        if (ir_calls(*item, HANDLE_FROM_BINDING))
            note_handle(generator, *item);
    }
    note_globals(generator);
    if (ir->diagnostics->error_count)
        return false;
    insert_placeholders(ir);
    give_paths_to_accesses(ir);
    return !ir->diagnostics->error_count;
}

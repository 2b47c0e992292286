// Brings the IR into the forms that the back end gets right, and refuses what has no such form.
#include "llvm/aggregates.h"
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
static void simplify(Ir *ir) {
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

static bool contains(LLVMTypeRef type, bool (*is_wanted)(LLVMTypeRef)) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (is_wanted(type))
        return true;
    if (kind == LLVMTargetExtTypeKind)
        return LLVMGetTargetExtTypeNumTypeParams(type) && contains(LLVMGetTargetExtTypeTypeParam(type, 0), is_wanted);
    uint32_t parts =
        kind == LLVMStructTypeKind ? ir_part_count(type) : kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind;
    for (uint32_t i = 0; i < parts; i++)
        if (contains(ir_part_type(type, i), is_wanted))
            return true;
    return false;
}

static bool is_byte(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 8;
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
    if (contains(type, has_odd_width))
        ir_refuse(ir, instruction, "this use of an integer that is not 1, 8, 16, 32 or 64 bits wide");
    else if (contains(type, is_foreign_pointer))
        ir_refuse(ir, instruction, "this address space in LLVM's SPIR-V back end");
    else if (contains(type, is_foreign_handle))
        ir_refuse(ir, instruction, "this type in LLVM's SPIR-V back end");
}

// The back end lays blocks out by its own data layout, whatever the module's says.
static bool is_laid_out_alike(LLVMTargetDataRef a, LLVMTargetDataRef b, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return LLVMABISizeOfType(a, LLVMGetElementType(type)) == LLVMABISizeOfType(b, LLVMGetElementType(type)) &&
               is_laid_out_alike(a, b, LLVMGetElementType(type));
    for (uint32_t i = 0; LLVMGetTypeKind(type) == LLVMStructTypeKind && i < ir_part_count(type); i++)
        if (LLVMOffsetOfElement(a, type, i) != LLVMOffsetOfElement(b, type, i) ||
            !is_laid_out_alike(a, b, ir_part_type(type, i)))
            return false;
    return true;
}

static void note_block(Generator *generator, const char *name, LLVMTypeRef type) {
    Ir *ir = generator->ir;
    generator->has_bytes_in_blocks |= contains(type, is_byte);
    if (generator->given_layout &&
        !is_laid_out_alike(generator->given_layout, LLVMGetModuleDataLayout(ir->module), type))
        ir_fail(ir, KILN_SEVERITY_UNSUPPORTED,
                "the module's data layout gives '%s' other offsets than LLVM's SPIR-V back end would", name);
}

static bool is_same_resource(LLVMValueRef a, LLVMValueRef b) {
    return LLVMTypeOf(a) == LLVMTypeOf(b) && LLVMGetOperand(a, HANDLE_SET) == LLVMGetOperand(b, HANDLE_SET) &&
           LLVMGetOperand(a, HANDLE_BINDING) == LLVMGetOperand(b, HANDLE_BINDING);
}

// The back end knows a resource by its name alone, and makes a global of that name for it.
static const char *give_own_name(Generator *generator, LLVMValueRef handle) {
    Ir *ir = generator->ir;
    const char *given = *handle_name(ir, handle) ? handle_name(ir, handle) : "resource", *name = given;
    for (uint32_t variant = 1;; name = text_format(ir->arena, "%s.%u", given, variant++)) {
        MapEntry *owner = map_entry(&generator->handles, bytes_of(name));
        owner->value = owner->value ? owner->value : handle;
        if (is_same_resource(owner->value, handle) && !LLVMGetNamedFunction(ir->module, name))
            break;
    }
    LLVMValueRef namesake = LLVMGetNamedGlobal(ir->module, name);
    if (namesake)
        LLVMSetValueName2(namesake, text_format(ir->arena, "%s_", name), strlen(name) + 1);
    if (!text_equal(name, handle_name(ir, handle)))
        LLVMSetOperand(handle, HANDLE_NAME, add_handle_name(ir, name));
    return name;
}

static void note_resource(Generator *generator, LLVMValueRef handle) {
    LLVMValueRef string = LLVMIsAGlobalVariable(LLVMGetOperand(handle, HANDLE_NAME));
    const char *name = give_own_name(generator, handle);
    if (ir_is_target_type(LLVMTypeOf(handle), "spirv.VulkanBuffer"))
        note_block(generator, name, LLVMGetTargetExtTypeTypeParam(LLVMTypeOf(handle), 0));
    if (ir_is_target_type(LLVMTypeOf(handle), "spirv.SignedImage"))
        map_entry(&generator->signed_images, bytes_of(name))->value = generator;
    map_entry(&generator->decorations, bytes_of(name))->value =
        string ? ir_attached(generator->ir, string, "kiln.decorations") : NULL;
}

static void note_globals(Generator *generator) {
    Ir *ir = generator->ir;
    for (LLVMValueRef global = LLVMGetFirstGlobal(ir->module); global; global = LLVMGetNextGlobal(global)) {
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_PUSH_CONSTANT) {
            generator->push_constants_name = text_copy(ir->arena, ir_name(global));
            note_block(generator, ir_name(global), LLVMGlobalGetValueType(global));
        }
        map_entry(&generator->member_decorations, bytes_of(ir_name(global)))->value =
            ir_attached(ir, global, "kiln.member_decorations");
    }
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
    simplify(ir);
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
            note_resource(generator, *item);
    }
    note_globals(generator);
    if (ir->diagnostics->error_count)
        return false;
    enter_tunnels(ir);
    give_paths_to_accesses(ir);
    return !ir->diagnostics->error_count;
}

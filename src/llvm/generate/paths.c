// SPIR-V reaches memory by a path through a variable's type. LLVM's addresses are mere offsets, and its passes drop the
// steps that add nothing; the back end then guesses the path, and often wrongly. So each access is given its whole
// path.
#include "llvm/address.h"
#include "llvm/generate/generator.h"

// NULL if it is not known.
static LLVMTypeRef root_type(LLVMValueRef root) {
    if (LLVMIsAAllocaInst(root) || LLVMIsAGlobalVariable(root))
        return LLVMIsAAllocaInst(root) ? LLVMGetAllocatedType(root) : LLVMGlobalGetValueType(root);
    if (!ir_calls(root, RESOURCE_POINTER) ||
        !ir_is_target_type(LLVMTypeOf(LLVMGetOperand(root, 0)), "spirv.VulkanBuffer"))
        return NULL;
    LLVMTypeRef content = LLVMGetTargetExtTypeTypeParam(LLVMTypeOf(LLVMGetOperand(root, 0)), 0);
    LLVMValueRef index = LLVMIsAConstantInt(LLVMGetOperand(root, 1));
    if (LLVMGetTypeKind(content) == LLVMArrayTypeKind)
        return LLVMGetElementType(content);
    return is_struct(content) && index && LLVMConstIntGetZExtValue(index) < ir_part_count(content)
               ? ir_part_type(content, (uint32_t)LLVMConstIntGetZExtValue(index))
               : NULL;
}

// <{[N x <{T, padding}>], T}>, which the back end reads as an array of N + 1. NULL for any other type.
static LLVMTypeRef as_whole_array(LLVMTypeRef type) {
    LLVMTypeRef first = is_struct(type) && ir_part_count(type) == 2 ? ir_part_type(type, 0) : NULL;
    LLVMTypeRef element = first && LLVMGetTypeKind(first) == LLVMArrayTypeKind ? LLVMGetElementType(first) : NULL;
    bool fits = element && is_struct(element) && ir_part_count(element) == 2 &&
                ir_part_type(element, 0) == ir_part_type(type, 1) &&
                ir_is_target_type(ir_part_type(element, 1), "spirv.Padding");
    return fits ? LLVMArrayType2(element, ir_part_count(first) + 1ull) : NULL;
}

// The builder would fold a path into a global to a constant, and one of zeros to the global itself.
static LLVMValueRef follow(Ir *ir, LLVMTypeRef type, LLVMValueRef base, Values path) {
    if (path.count == 1)
        return base;
    // The back end drops the first step into an array of no length, and then loses its way.
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind && !ir_part_count(type))
        type = LLVMArrayType2(LLVMGetElementType(type), 1);
    LLVMValueRef unknown = LLVMBuildFreeze(ir->builder, base, "");
    LLVMValueRef pointer = LLVMBuildInBoundsGEP2(ir->builder, type, unknown, path.items, path.count, "");
    ir_replace(unknown, base);
    return pointer;
}

// A load of a scalar's bits as another type, or of part of a vector, is the back end's to make legal.
static bool ends_path(const Ir *ir, LLVMTypeRef type, LLVMTypeRef wanted) {
    if (type == wanted || LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return type == wanted || LLVMGetTypeKind(wanted) == LLVMVectorTypeKind ||
               size_of(ir, wanted) > size_of(ir, LLVMGetElementType(type));
    return !is_struct(type) && LLVMGetTypeKind(type) != LLVMArrayTypeKind;
}

// NULL if the address leads to no part of the type.
static LLVMValueRef find_path(Ir *ir, ByteAddress *address, LLVMTypeRef whole, LLVMValueRef base, LLVMTypeRef wanted) {
    Values path = {0};
    ARRAY_PUSH(ir->arena, path, ir_number(ir, 0));
    for (LLVMTypeRef type = whole; address->offset || has_terms(address) || !ends_path(ir, type, wanted);) {
        if (as_whole_array(type))
            return find_path(ir, address, as_whole_array(type), follow(ir, whole, base, path), wanted);
        if (is_struct(type) && ir_part_count(type) && address->offset >= 0) {
            uint32_t field = LLVMElementAtOffset(LLVMGetModuleDataLayout(ir->module), type, (uint64_t)address->offset);
            ARRAY_PUSH(ir->arena, path, ir_number(ir, field));
            address->offset -= offset_of(ir, type, field);
            type = ir_part_type(type, field);
        } else if ((LLVMGetTypeKind(type) == LLVMArrayTypeKind || LLVMGetTypeKind(type) == LLVMVectorTypeKind) &&
                   size_of(ir, LLVMGetElementType(type))) {
            type = LLVMGetElementType(type);
            ARRAY_PUSH(ir->arena, path, take_index(ir, address, size_of(ir, type)));
        } else {
            return NULL;
        }
    }
    return follow(ir, whole, base, path);
}

static void give_path(Ir *ir, LLVMValueRef access, unsigned operand, LLVMTypeRef wanted) {
    ByteAddress address = take_apart(ir, LLVMGetOperand(access, operand));
    LLVMTypeRef type = root_type(address.root);
    if (!type)
        return;
    LLVMPositionBuilderBefore(ir->builder, access);
    LLVMValueRef pointer = find_path(ir, &address, type, address.root, wanted);
    if (pointer)
        LLVMSetOperand(access, operand, pointer);
    else
        ir_refuse(ir, access, "an address that no path through its variable's type leads to");
}

void give_paths_to_accesses(Ir *ir) {
    Values instructions = ir_instructions(ir, NULL);
    FOR_EACH(LLVMValueRef, item, instructions) {
        if (LLVMIsALoadInst(*item) || LLVMIsAAtomicRMWInst(*item))
            give_path(ir, *item, 0, LLVMTypeOf(*item));
        else if (LLVMIsAStoreInst(*item))
            give_path(ir, *item, 1, LLVMTypeOf(LLVMGetOperand(*item, 0)));
    }
    for (uint32_t i = instructions.count; i-- > 0;)
        if (LLVMIsAGetElementPtrInst(instructions.items[i]) && !LLVMGetFirstUse(instructions.items[i]))
            LLVMInstructionEraseFromParent(instructions.items[i]);
}

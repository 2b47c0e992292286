// SPIR-V reaches memory by a path through a variable's type. LLVM's addresses are mere offsets, and its passes drop the
// steps that add nothing; the back end then guesses the path, and often wrongly. So each access is given its whole
// path.
#include "llvm/generate/generator.h"

// An index, times a number of bytes.
typedef struct Term {
    LLVMValueRef index;
    int64_t stride;
} Term;

typedef struct Address {
    LLVMValueRef root;
    int64_t offset;
    ARRAY(Term) terms;
} Address;

static int64_t size_of(const Ir *ir, LLVMTypeRef type) {
    return (int64_t)LLVMABISizeOfType(LLVMGetModuleDataLayout(ir->module), type);
}

static int64_t offset_of(const Ir *ir, LLVMTypeRef structure, uint32_t field) {
    return (int64_t)LLVMOffsetOfElement(LLVMGetModuleDataLayout(ir->module), structure, field);
}

static bool is_struct(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

static bool is_gep(LLVMValueRef value) {
    return LLVMIsAGetElementPtrInst(value) ||
           (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

static void add_term(const Ir *ir, Address *address, LLVMValueRef index, int64_t stride) {
    LLVMOpcode opcode = LLVMIsABinaryOperator(index) ? LLVMGetInstructionOpcode(index) : LLVMAdd;
    if (LLVMIsAConstantInt(index)) {
        address->offset += (int64_t)((uint64_t)LLVMConstIntGetSExtValue(index) * (uint64_t)stride);
    } else if (stride == 1 && (opcode == LLVMShl || opcode == LLVMMul) &&
               LLVMIsAConstantInt(LLVMGetOperand(index, 1))) {
        int64_t factor = LLVMConstIntGetSExtValue(LLVMGetOperand(index, 1));
        ARRAY_PUSH(ir->arena, address->terms,
                   (Term){LLVMGetOperand(index, 0), opcode == LLVMMul ? factor : (int64_t)1 << (factor & 31)});
    } else if (stride) {
        ARRAY_PUSH(ir->arena, address->terms, (Term){index, stride});
    }
}

static Address take_apart(const Ir *ir, LLVMValueRef pointer) {
    Address address = {0};
    for (; is_gep(pointer); pointer = LLVMGetOperand(pointer, 0)) {
        LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
        for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(pointer); i++) {
            LLVMValueRef index = LLVMGetOperand(pointer, i);
            if (i > 1 && is_struct(type)) {
                address.offset += offset_of(ir, type, (uint32_t)LLVMConstIntGetZExtValue(index));
                type = ir_part_type(type, (uint32_t)LLVMConstIntGetZExtValue(index));
                continue;
            }
            type = i > 1 ? LLVMGetElementType(type) : type;
            add_term(ir, &address, index, size_of(ir, type));
        }
    }
    address.root = pointer;
    return address;
}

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

// Takes from the address all that is a whole number of elements.
static LLVMValueRef take_index(Ir *ir, Address *address, int64_t stride) {
    LLVMValueRef sum = NULL;
    int64_t whole = address->offset / stride - (address->offset % stride < 0);
    address->offset -= whole * stride;
    FOR_EACH(Term, term, address->terms) {
        if (!term->index || term->stride % stride)
            continue;
        LLVMValueRef index = term->index;
        if ((LLVMIsAZExtInst(index) || LLVMIsASExtInst(index)) && LLVMTypeOf(LLVMGetOperand(index, 0)) == ir->i32)
            index = LLVMGetOperand(index, 0);
        index = LLVMBuildIntCast2(ir->builder, index, ir->i32, true, "");
        if (term->stride != stride)
            index = LLVMBuildMul(ir->builder, index, ir_number(ir, (uint32_t)(term->stride / stride)), "");
        sum = sum ? LLVMBuildAdd(ir->builder, sum, index, "") : index;
        term->index = NULL;
    }
    LLVMValueRef constant = ir_number(ir, (uint32_t)whole);
    return !sum ? constant : whole ? LLVMBuildAdd(ir->builder, sum, constant, "") : sum;
}

static bool is_spent(const Address *address) {
    FOR_EACH(const Term, term, address->terms)
        if (term->index)
            return false;
    return !address->offset;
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
static LLVMValueRef find_path(Ir *ir, Address *address, LLVMTypeRef whole, LLVMValueRef base, LLVMTypeRef wanted) {
    Values path = {0};
    ARRAY_PUSH(ir->arena, path, ir_number(ir, 0));
    for (LLVMTypeRef type = whole; !is_spent(address) || !ends_path(ir, type, wanted);) {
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
    Address address = take_apart(ir, LLVMGetOperand(access, operand));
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

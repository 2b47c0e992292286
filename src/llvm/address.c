#include "llvm/address.h"

int64_t size_of(const Ir *ir, LLVMTypeRef type) {
    return (int64_t)LLVMABISizeOfType(LLVMGetModuleDataLayout(ir->module), type);
}

int64_t offset_of(const Ir *ir, LLVMTypeRef structure, uint32_t field) {
    return (int64_t)LLVMOffsetOfElement(LLVMGetModuleDataLayout(ir->module), structure, field);
}

static bool is_gep(LLVMValueRef value) {
    return LLVMIsAGetElementPtrInst(value) ||
           (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

static void add_term(const Ir *ir, ByteAddress *address, LLVMValueRef index, int64_t stride) {
    LLVMOpcode opcode = LLVMIsABinaryOperator(index) ? LLVMGetInstructionOpcode(index) : LLVMAdd;
    if (LLVMIsAConstantInt(index)) {
        address->offset += (int64_t)((uint64_t)LLVMConstIntGetSExtValue(index) * (uint64_t)stride);
    } else if (stride == 1 && (opcode == LLVMShl || opcode == LLVMMul) &&
               LLVMIsAConstantInt(LLVMGetOperand(index, 1))) {
        int64_t factor = LLVMConstIntGetSExtValue(LLVMGetOperand(index, 1));
        ARRAY_PUSH(ir->arena, address->terms,
                   (AddressTerm){LLVMGetOperand(index, 0), opcode == LLVMMul ? factor : (int64_t)1 << (factor & 31)});
    } else if (stride) {
        ARRAY_PUSH(ir->arena, address->terms, (AddressTerm){index, stride});
    }
}

ByteAddress take_apart(const Ir *ir, LLVMValueRef pointer) {
    ByteAddress address = {0};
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

LLVMValueRef take_index(Ir *ir, ByteAddress *address, int64_t stride) {
    LLVMValueRef sum = NULL;
    int64_t whole = address->offset / stride - (address->offset % stride < 0);
    address->offset -= whole * stride;
    FOR_EACH(AddressTerm, term, address->terms) {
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

bool has_terms(const ByteAddress *address) {
    FOR_EACH(const AddressTerm, term, address->terms)
        if (term->index)
            return true;
    return false;
}

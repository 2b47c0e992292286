// The memory behind LLVM's pointers, laid out as the module's data layout says.
#include "program.h"

Memory memory_copy(Arena *arena, Memory memory) {
    return (Memory){arena_copy(arena, memory.bytes, memory.size), arena_copy(arena, memory.undefined, memory.size),
                    memory.size};
}

static uint64_t member_offset(const Program *program, LLVMTypeRef type, uint64_t index) {
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return LLVMOffsetOfElement(program->layout, type, (unsigned)index);
    LLVMTypeRef element = LLVMGetElementType(type);
    return index * (LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMStoreSizeOfType(program->layout, element)
                                                                : LLVMABISizeOfType(program->layout, element));
}

uint32_t memory_transfer(const Program *program, Memory memory, uint32_t offset, LLVMTypeRef type, Scalar *scalars,
                         bool is_store) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < llvm_member_count(type); i++)
        count += memory_transfer(program, memory, offset + (uint32_t)member_offset(program, type, i),
                                 llvm_member_type(type, i), scalars + count, is_store);
    if (count || !llvm_scalar_count(type))
        return count;
    size_t size = LLVMStoreSizeOfType(program->layout, type);
    if (is_store) {
        memcpy(memory.bytes + offset, &scalars->bits, size);
        memcpy(memory.undefined + offset, &scalars->undefined, size);
    } else {
        *scalars = (Scalar){0};
        memcpy(&scalars->bits, memory.bytes + offset, size);
        memcpy(&scalars->undefined, memory.undefined + offset, size);
    }
    return 1;
}

Scalar evaluate_gep(const Program *program, const Instruction *instruction, const Scalar *registers) {
    Scalar base = registers[instruction->operands[0].first];
    LLVMTypeRef type = LLVMGetGEPSourceElementType(instruction->value);
    uint64_t offset = (uint64_t)sign_extended(base.bits, 32);
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        Scalar index = registers[instruction->operands[i].first];
        uint64_t steps = (uint64_t)sign_extended(index.bits, instruction->operands[i].width);
        base.undefined |= index.undefined;
        offset += i == 1 ? steps * LLVMABISizeOfType(program->layout, type) : member_offset(program, type, steps);
        type = i == 1 ? type : llvm_member_type(type, (uint32_t)steps);
    }
    // An offset that does not fit must not wrap around into the variable.
    if ((int64_t)offset != sign_extended(offset, 32))
        offset = INT32_MAX;
    return (Scalar){(base.bits & ~low_bits(32)) | (offset & low_bits(32)), base.undefined ? UINT64_MAX : 0};
}

// A pointer as its root and an offset in bytes.
#pragma once

#include "llvm/ir.h"

// An index, times a number of bytes.
typedef struct AddressTerm {
    LLVMValueRef index;
    int64_t stride;
} AddressTerm;

typedef struct ByteAddress {
    LLVMValueRef root; // what the pointer was computed from
    int64_t offset;
    ARRAY(AddressTerm) terms;
} ByteAddress;

ByteAddress take_apart(const Ir *ir, LLVMValueRef pointer);
// Removes from the address every multiple of `stride`, and returns the number of strides removed, as an i32.
LLVMValueRef take_index(Ir *ir, ByteAddress *address, int64_t stride);
bool has_terms(const ByteAddress *address);

int64_t size_of(const Ir *ir, LLVMTypeRef type);
int64_t offset_of(const Ir *ir, LLVMTypeRef structure, uint32_t field);

static inline bool is_struct(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

// A pointer as its root and an offset in bytes.
#pragma once

#include "llvm/ir.h"

// An index, times a number of bytes.
typedef struct Term {
    LLVMValueRef index;
    int64_t stride;
} Term;

typedef struct Address {
    LLVMValueRef root; // what the pointer was computed from
    int64_t offset;
    ARRAY(Term) terms;
} Address;

Address take_apart(const Ir *ir, LLVMValueRef pointer);
// Takes out of the address all that is a whole number of strides, and builds that number as an i32.
LLVMValueRef take_index(Ir *ir, Address *address, int64_t stride);
bool has_terms(const Address *address);

int64_t size_of(const Ir *ir, LLVMTypeRef type);
int64_t offset_of(const Ir *ir, LLVMTypeRef structure, uint32_t field);

static inline bool is_struct(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

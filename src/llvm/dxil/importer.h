// What the parts of the importer share.
#pragma once

#include "base/pointer_map.h"
#include "dxil/module/builder.h"
#include "llvm/dxil/import.h"

typedef struct Importer {
    Ir *ir;
    DxModule *dx;
    PointerMap types, values, metadata; // from LLVM's to the module's; blocks are among the values
    PointerMap pointees;                // from LLVM's pointers to LLVM's types
} Importer;

static inline bool is_pointer(LLVMValueRef value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

// values.c

DxType *import_type(Importer *importer, LLVMTypeRef type);
// The value's type. A pointer's type has the pointee that was inferred for it.
DxType *type_of_value(Importer *importer, LLVMValueRef value);
// An instruction that has not been imported yet has only its type.
DxValue *import_value(Importer *importer, LLVMValueRef value);
// NULL for LLVM 22's debug information, whose nodes 3.7 cannot read.
DxValue *import_metadata(Importer *importer, LLVMValueRef metadata);
// The value's alignment, encoded as in DxAccess.
uint8_t import_alignment(LLVMValueRef value);

// pointers.c

LLVMTypeRef recovered_pointee(Importer *importer, LLVMValueRef pointer);
// The struct that a dx.op function is named after, if it returns a pointer to that. Otherwise NULL.
LLVMTypeRef returned_pointee(const Importer *importer, LLVMValueRef function);
// A pointer is converted to point at `pointee`, or at bytes if that is NULL. Any other value stays as it is.
DxValue *pointing_at(Importer *importer, LLVMValueRef value, LLVMTypeRef pointee);
// The base and the indices of a GEP instruction or constant.
DxValues address_operands(Importer *importer, LLVMValueRef gep);

// code.c

// Returns OP_NUMBER for an opcode that LLVM 3.7 lacks.
DxOpcode import_opcode(LLVMOpcode opcode);
void import_body(Importer *importer, LLVMValueRef function);

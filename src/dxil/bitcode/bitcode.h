// Writes an LLVM module as LLVM 3.7's bitcode, which is what DXIL is. The module is left as it is.
//
// - A pointer gets its type from what makes it. A parameter takes that of its `byref(T)`, or else of its arguments or
//   its uses. A pointer kept in memory or in an aggregate is an i8*. A use that wants the first member gets a GEP of
//   zeros, a constant GEP of bytes gets its indices back, and only what is left gets a bitcast.
// - fneg becomes fsub, poison becomes undef, and freeze and the intrinsics that only give hints are left out.
// - Declarations that nothing uses, local names and attributes of calls are left out. So are the attributes and the
//   kinds of attached metadata that DXIL lacks, `convergent`, and named metadata outside "dx." but for llvm.ident.
// - `reassoc` stands for `fast`. A node that refers to itself is distinct.
// - LLVM 22 refuses the "i8:32" of DXIL's layout for minimum precision, so "i8:8-i16:32" stands for "i8:32-i16:32".
#pragma once

#include "llvm/ir.h"

// target("dx.Pointer", T) is a T*. An integer after T is its address space.
#define TYPED_POINTER "dx.Pointer"
// What DIRECT3D_HIT_OBJECT_TYPE is lifted to. It is written as a struct, which LLVM's passes would take apart.
#define HIT_OBJECT_TYPE "spirv.Event"

// What cannot be written is reported, and gives no bytes.
Bytes write_bitcode(Ir *ir);

typedef struct DebugBitcode {
    Bytes plain;      // as from write_bitcode
    Bytes with_lines; // also has each instruction's file, line and column, and the lists "dx.source.*"
} DebugBitcode;

DebugBitcode write_debug_bitcode(Ir *ir);

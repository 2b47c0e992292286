// IR that was written for the dxil triple goes into Kiln's DXIL module as it is, and so through the one bitcode writer.
//
// - A pointer gets its type from what makes it. A parameter takes that of its `byref(T)`, or else of its arguments or
//   its uses. A pointer kept in memory or in an aggregate is an i8*. A use that wants the first member gets a GEP of
//   zeros, a constant GEP of bytes gets its indices back, and only what is left gets a bitcast.
// - fneg becomes fsub, poison becomes undef, and freeze and the intrinsics that only give hints are left out.
// - Declarations that nothing uses, local names and attributes of calls are left out. So are the attributes and the
//   kinds of attached metadata that DXIL lacks, `convergent`, and named metadata outside "dx." but for llvm.ident.
// - `reassoc` stands for `fast`. A node that starts with itself is distinct.
#pragma once

#include "llvm/ir.h"

// What cannot be written is reported, and gives no bytes.
Bytes bitcode_from_ir(Ir *ir);

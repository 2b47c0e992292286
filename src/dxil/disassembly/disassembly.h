// Any compiler's DXIL as text, in the syntax of LLVM 3.7 that DXC prints. Kiln's own listing needs the source.
#pragma once

#include "base/text.h"

// Takes a container, whose description comes first as a comment, its part DXIL, or bitcode. `data` is NULL if it is
// damaged, or has what DXIL may not.
Bytes dxil_disassemble(Arena *arena, Bytes file);

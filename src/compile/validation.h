// Holds a job's module to SPIR-V's rules and its target's, and points at the source of what breaks one.
#pragma once

#include "compile/compilation.h"

// Gives the binary, which may be a repaired one, or no `data` after errors.
Bytes validate_translation(Compilation *compilation, const SpirvTools *tools, Translation translation);
// The same for what the optimiser has made of it.
bool validate_optimized(Compilation *compilation, const SpirvTools *tools, Bytes binary, BlockRules rules);

// The first half of a job: from its source, in any language, to a module that is not checked yet.
#pragma once

#include "compile/compile.h"
#include "spirv/tools.h"

// What a front end gives.
typedef struct Translation {
    Bytes binary;   // `data` is NULL after errors, and for a module that goes straight to DXIL
    Module *module; // if the front end has more to tell reflection than the binary does
    BlockRules rules;
} Translation;

// Sets the compilation's output instead, where that is not made from a module.
Translation compilation_translate(Compilation *compilation, const SpirvTools *tools);

// Kiln's own passes, which make a front end's plain output legal and small.
#pragma once

#include "base/diagnostics.h"
#include "ir/module.h"

typedef struct PassOptions {
    bool optimize;               // false: only what legality needs
    bool preserve_bindings;      // keep the resources that no code uses
    bool computed_offsets;       // a texel offset need not be a constant
    bool keeps_undefined_values; // no lane is filled with what is cheapest, and no store to a buffer is dropped
    // Each use of a resource other than a sampler must resolve to one variable, and never to an undefined value.
    bool needs_known_resources;
    bool has_inline_instructions; // the user wrote SPIR-V instructions, so a type mismatch is not the passes' fault
    bool is_external;             // the module was read from SPIR-V; see below
    bool for_dxil; // also optimise what drivers optimise in SPIR-V, but expect to be done already in DXIL
} PassOptions;

// Leaves each entry point and each function with LinkageAttributes as one function, removes what nothing uses, and
// fills in each entry point's interface. The stage variables that an interface lists already stay.
//
// Each such function gets its own copy of the Private variables, except those that are VALUE_LASTING.
//
// Control flow must be structured. Unless the module is external or the passes' own output, a value that is computed in
// a loop may leave it only through a variable. Every operand of an opcode that the grammar lacks is taken for an id:
// give a literal as the id of an OpNop that is in no list and has the literal as its operand.
//
// An external module may be any that is valid for Vulkan. It keeps all its globals, interfaces and execution modes, and
// gets no float algebra. Its specialization constants become constants of their default values, under the same ids and
// with no SpecId. Of its debug information only the lines stay. No OpCopyMemory is left, nor a Modf or Frexp with a
// pointer. The passes may add Private variables with initializers, which hold constant tables.
//
// Returns false, with located diagnostics, if the module cannot be made legal.
bool module_run_passes(Module *module, PassOptions options, Diagnostics *diagnostics);

// Kiln's own passes, which make a front end's plain output legal and small.
#pragma once

#include "base/diagnostics.h"
#include "spirv/module.h"

typedef struct PassOptions {
    bool optimize;           // false: only what legality needs
    bool preserve_bindings;  // keep the resources that no code uses
    bool preserve_interface; // keep the stage inputs that no code uses
} PassOptions;

// Leaves each entry point as one function, removes what nothing uses, and fills in each entry point's interface.
// Returns false, with located diagnostics, if the module cannot be made legal.
bool module_run_passes(Module *module, PassOptions options, Diagnostics *diagnostics);

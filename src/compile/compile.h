// The core: one job in; an output, its reflection, diagnostics and the files that it depended on out.
#pragma once

#include "compile/front_ends.h"

// Returns false after errors.
bool compilation_run(Compilation *compilation);

// DXIL containers that another compiler has written.
#pragma once

#include "compile/compilation.h"

// Reflects the container, and returns the output: its own bytes, unless it holds source that is not wanted.
Bytes take_outside_container(Compilation *compilation, Translation translation);

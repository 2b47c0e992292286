// Vulkan lets either tessellation stage say how the tessellator works, and leaves the size of a patch to the control
// shader and the pipeline. Direct3D wants each stage to say it, so what one lacks is taken from its partner.
#pragma once

#include "compile/compilation.h"

// `binary` is valid SPIR-V on its way to DXIL. Any other stage comes back as it is. `data` is NULL after errors.
// `run` does a whole job, which the partner is.
Bytes with_tessellation_modes(Compilation *compilation, Bytes binary, bool (*run)(Compilation *));

// HLSL can ask for SPIR-V that is newer than the SPIRV-Tools that Kiln is linked with, which would refuse the whole
// module for one capability.
#pragma once

#include "base/text.h"

// A copy to validate in the module's place: it lacks the capabilities, execution modes and built-ins that the linked
// grammar does not know, the shading rates of mesh shaders, and for an old validator their derivatives.
Bytes spirv_known_part(Arena *arena, Bytes binary);

// HLSL can ask for SPIR-V that is newer than the SPIRV-Tools that Kiln is linked with, which would refuse the whole
// module for one capability.
#pragma once

#include "base/text.h"

// The module, or a copy to validate in its place. That lacks what the linked validator wrongly refuses and,
// unless they are kept, the capabilities, execution modes and built-ins that its grammar does not know.
Bytes spirv_known_part(Arena *arena, Bytes binary, bool keeps_unknown);

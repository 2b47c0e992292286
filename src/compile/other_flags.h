// The flags of DXC and glslc that set no option.
#pragma once

#include "compile/arguments.h"

// These cannot change what a shader means.
extern const Flag flags_without_effect[];
// The value of each is the reason: see parse_refusal.
extern const Flag refused_flags[];

// Brings a sound module from one of Kiln's front ends into the form that Vulkan asks for. Most of this mends what an
// old glslang writes against rules that came later.
#pragma once

#include "ir/module.h"

// Returns whether it has changed anything.
bool repair_for_vulkan(Module *module);

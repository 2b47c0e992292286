// Takes the debug information out of a bundle's modules, for a second bundle that stays at home.
#pragma once

#include "bundle/writer.h"

// Strips the items' modules. Returns items for the whole ones, each as a shader whose name is the stripped module's
// hash in 16 hex digits.
PackItems split_debug_information(Arena *arena, PackItems items);

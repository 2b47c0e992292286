// Moves the debug information out of a bundle's modules, into a second bundle that is not shipped.
#pragma once

#include "bundle/writer.h"

// Strips the items' modules. Returns items for the unstripped modules, each as a shader whose name is the stripped
// module's hash in 16 hex digits.
PackItems split_debug_information(Arena *arena, PackItems items);

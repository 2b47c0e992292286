// A block as C structs with the same bytes.
#pragma once

#include "base/text.h"

#include <kiln/reflection.h>

// Stands in a declaration for its own name, which depends on what else the header holds.
#define OWN_NAME "\1"

// Declares OWN_NAME, and longer names for the structs inside and for an unbounded array at the end.
const char *c_block(Arena *arena, const KilnType *block);

#pragma once

#include "llvm/ir.h"

// Takes arrays and structs apart, until only loads, calls and whole constants have such types. Returns whether that
// has left dead code.
bool split_aggregates(Ir *ir);

// What only Direct3D needs of the whole module.
#pragma once

#include "hlsl/lower/lower.h"

// subobjects.c

void add_root_signature(Lowerer *lowerer, Id entry, const Attribute *attribute);
void lower_subobjects(Lowerer *lowerer);

// unrolling.c

// After the passes.
void check_unrolled_loops(Lowerer *lowerer);

// registers.c

// After the passes.
void assign_registers(Lowerer *lowerer);

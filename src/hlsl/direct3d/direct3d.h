// What only Direct3D needs of the whole module.
#pragma once

#include "hlsl/lower/lower.h"

// subobjects.c

void add_root_signature(Lowerer *lowerer, Id entry, const Attribute *attribute);
void lower_subobjects(Lowerer *lowerer);

// unrolling.c

// Reports the [unroll] loops whose iteration count is still unknown after the passes.
void check_unrolled_loops(Lowerer *lowerer);

// binding_table.c

Map read_binding_table(Lowerer *lowerer, const BindingTableText *source);
// NULL if it has no such entry.
const Register *find_in_binding_table(const Map *table, char register_class, const char *name);

// registers.c

// After the passes.
void assign_registers(Lowerer *lowerer, const BindingTableText *binding_table);

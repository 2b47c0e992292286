// The functions that a Direct3D library exports and imports. ir/direct3d/library.h gives the forms.
#pragma once

#include "hlsl/lower/lower.h"

void set_link_name(Lowerer *lowerer, Id id, const FunctionDecl *function, const char *name);
// The exported function starts by calling `initializer`.
void lower_export(Lowerer *lowerer, FunctionDecl *function, const char *name, Id initializer);
// Whether a function that has no body may be another library's.
bool may_import(const Lowerer *lowerer, const FunctionDecl *function);
// As emit_call, for a function that another library defines.
Id call_import(Lowerer *lowerer, FunctionDecl *function, const Place *arguments);

// What a Direct3D library shows to the linker and the runtime. spirv/direct3d_library.h gives the forms.
#pragma once

#include "hlsl/lower/lower.h"

// Adds what DXIL needs to know of a type that is passed between shaders or functions.
void describe_passed_type(Lowerer *lowerer, Type *type);
void set_link_name(Lowerer *lowerer, Id id, const FunctionDecl *function, const char *name);
// The exported function starts by calling `initializer`.
void lower_export(Lowerer *lowerer, FunctionDecl *function, const char *name, Id initializer);
// Whether a function that has no body may be another library's.
bool may_import(const Lowerer *lowerer, const FunctionDecl *function);
// As emit_call.
Id call_import(Lowerer *lowerer, FunctionDecl *function, const Place *arguments);
// Each function of a library has its own copy of the statics, so an exported one cannot keep a value between calls.
void reject_lasting_statics(Lowerer *lowerer);
void add_root_signature(Lowerer *lowerer, Id entry, const Attribute *attribute);
void lower_subobjects(Lowerer *lowerer);

// Source-level debugging, as NonSemantic.Shader.DebugInfo.100. Lowering describes functions, scopes and variables, and
// leaves marks in the code. The passes carry the marks along as they inline, and then they become scopes and lines.
// debug_start and the functions of debug_marks.c do nothing unless the job asks for it.
#pragma once

#include "hlsl/lower/lower.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#define DEBUG(name) NonSemanticShaderDebugInfo100##name

typedef struct DebugScope {
    Id scope, function; // 0 outside the program's functions
} DebugScope;

typedef struct DebugInfo {
    Id set, unit, expression, void_type;
    DebugScope current;
    ARRAY(DebugScope) scopes; // for each of the module's lines
} DebugInfo;

// debug_types.c

void debug_start(Lowerer *lowerer);
Id debug_global(Lowerer *lowerer, uint32_t instruction, const uint32_t *operands, uint32_t count);
Id debug_source(Lowerer *lowerer, const char *file);
Id debug_function(Lowerer *lowerer, const FunctionDecl *function);
// `global` is its OpVariable, or 0 for a local of the current scope.
Id debug_variable(Lowerer *lowerer, const Variable *variable, Id global);
Id debug_block(Lowerer *lowerer, Location location);
// The id that describes a type, function, variable or block; 0 until the caller sets it.
Id *description_of(Lowerer *lowerer, const void *thing);

// debug_marks.c

// Makes the function the current scope. NULL means outside any function.
void debug_enter_function(Lowerer *lowerer, const FunctionDecl *function);
// Returns the scope to go back to.
DebugScope debug_enter_block(Lowerer *lowerer, const Statement *block);
void debug_leave(Lowerer *lowerer, DebugScope outer);
void debug_note_call(Lowerer *lowerer, const FunctionDecl *callee);
// Says that `place`, if it is part of a variable, now has this value.
void debug_note_value(Lowerer *lowerer, const Place *place, Id value);
void debug_note_entry(Lowerer *lowerer, const FunctionDecl *function, Id entry);
// After the passes.
void debug_finish(Lowerer *lowerer);

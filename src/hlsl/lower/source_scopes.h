// Describes functions, blocks and variables for DXIL's debug information (see ir/source_scopes.h). It emits nothing,
// and does nothing unless the job asks for it.
#pragma once

#include "hlsl/lower/lower.h"
#include "ir/source_scopes.h"

typedef struct Describer {
    SourcePoint point;  // for the next line
    const Block *block; // in which the last line began
    Map descriptions;   // of types, functions, blocks and variables, by their addresses
} Describer;

// source_types.c

// NULL for void.
const SourceType *source_type(Lowerer *lowerer, Type *type);
// What describes the thing; NULL until the caller sets it.
void **source_description(Lowerer *lowerer, const void *thing);
KilnLocation source_place(const Lowerer *lowerer, Location location);

// source_scopes.c

void start_source_scopes(Lowerer *lowerer);
// Records the current scope and locals for the line that has just been added to the module.
void describe_line(Lowerer *lowerer);
// Makes the function the current scope. NULL means outside any function.
void enter_source_function(Lowerer *lowerer, const FunctionDecl *function, bool is_prologue);
// Opens a scope, and returns the point to restore after it. `block` is NULL for statements without braces.
const SourcePoint *enter_source_block(Lowerer *lowerer, const Statement *block);
void leave_source_block(Lowerer *lowerer, const SourcePoint *outer);
// Describes a variable, which must have its place. A local is visible from the next line on. `argument` is a
// parameter's number, from 1.
void describe_variable(Lowerer *lowerer, const Variable *variable, uint32_t argument);
// Records the value that was read from a local that only aliases an input or a buffer's contents. A debugger sees just
// the parts of such a local that the code reads.
void describe_read(Lowerer *lowerer, const Expr *expr, Id value);

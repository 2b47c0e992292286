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
// For the line that has just been added.
void describe_line(Lowerer *lowerer);
// NULL leaves all functions.
void enter_source_function(Lowerer *lowerer, const FunctionDecl *function, bool is_prologue);
// `block` is NULL for statements that are no block of their own. Returns what to go back to.
const SourcePoint *enter_source_block(Lowerer *lowerer, const Statement *block);
void leave_source_block(Lowerer *lowerer, const SourcePoint *outer);
// Once it has its place. A local is in sight from the next line on. `argument` counts from 1.
void describe_variable(Lowerer *lowerer, const Variable *variable, uint32_t argument);
// A local that only stands for an input or for a buffer's contents is known as far as the code reads it.
void describe_read(Lowerer *lowerer, const Expr *expr, Id value);

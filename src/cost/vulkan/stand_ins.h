// The other stages that a pipeline needs around the one that is measured.
//
// A driver removes the outputs that the next stage does not read, and folds the inputs that the stage before gives as
// constants or as copies of one another. So the stand-in before feeds every scalar with another value that depends on
// the invocation, and the one after puts every scalar into its own output.
#pragma once

#include "reflect/reflect.h"

typedef struct StageCode {
    KilnStage stage;
    Bytes binary;
    const char *entry;
} StageCode;

typedef ARRAY(StageCode) StageCodes;

StageCodes make_stand_ins(Arena *arena, const Reflection *measured, const EntryPoint *entry);

// The vertices of the patch or primitive that a hull, domain or geometry shader takes.
uint32_t input_vertex_count(const Reflection *reflection, const EntryPoint *entry);
// Also true of a block that has the decoration on a member.
bool is_variable_marked(const Module *module, Id variable, SpvDecoration kind);
// NULL if there is none.
const ReflectedVariable *find_builtin(const ReflectedInterface *variables, SpvBuiltIn builtin);

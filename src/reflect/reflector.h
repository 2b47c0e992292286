// The state that the parts of reflection share.
#pragma once

#include "ir/passes/types.h"
#include "reflect/defaults.h"
#include "reflect/reflect.h"

typedef struct Reflector {
    Arena *arena;
    const Module *module;
    Reflection *reflection;
    Defaults defaults;
    Map structs;     // an Id to its ReflectedStruct
    Words referents; // the Ids of Reflection.referenced_types, some of which are yet to be described
} Reflector;

// types.c
ReflectedType reflect_type(Reflector *reflector, Id id);
// Gives the members and the struct their sizes.
void measure_members(Reflection *reflection, ReflectedStruct *structure);
// Describes what the references so far point to.
void reflect_referents(Reflector *reflector);

// The decoration's first value, or REFLECTED_NONE.
uint32_t decoration_value(const Module *module, Id id, uint32_t member, SpvDecoration kind);
const char *name_or_empty(const char *name);
const Instruction *without_arrays(const Module *module, Id type);

// resources.c: descriptors, push constants and shader records. `used` has a flag for each id.
void reflect_resources(Reflector *reflector, const bool *used);
void sort_resources(Reflection *reflection);
// comparisons.c: for each id, whether it is a sampler that some code compares with.
const bool *find_comparisons(Arena *arena, const Module *module);
// The variable or parameter that a descriptor was loaded from.
Id root_of_descriptor(const Module *module, const Instruction *source);
// interface.c
void reflect_interface(Reflector *reflector, const EntryPoint *entry);
void sort_variables(ReflectedVariables *variables);

// The state that the parts of reflection share.
#pragma once

#include "reflect/reflect.h"

typedef struct Reflector {
    Arena *arena;
    const Module *module;
    Reflection *reflection;
    Map structs;     // an Id to its ReflectedStruct
    Words referents; // the Ids of Reflection.referenced_types, some of which are yet to be described
} Reflector;

// types.c
ReflectedType reflect_type(Reflector *reflector, Id id);
// Describes what the references so far point to.
void reflect_referents(Reflector *reflector);
// The locations that a stage variable of this type takes.
uint32_t location_count(const ReflectedType *type);

// The value of a scalar constant when nothing is specialized; 0 if it cannot be worked out.
uint64_t default_value(const Module *module, Id constant);
// The decoration's first value, or REFLECTED_NONE.
uint32_t decoration_value(const Module *module, Id id, uint32_t member, SpvDecoration kind);
const char *name_or_empty(const char *name);
const Instruction *without_arrays(const Module *module, Id type);
Id pointee_of(const Module *module, const Instruction *variable);

// resources.c: descriptors, push constants and shader records. `used` has a flag for each id.
void reflect_resources(Reflector *reflector, const bool *used);
void sort_resources(Reflection *reflection);
// interface.c
void reflect_interface(Reflector *reflector, const EntryPoint *entry);

// Gives variables and resources their places.
#pragma once

#include "hlsl/lower/lower.h"

// variables.c

Place set_place(Lowerer *lowerer, Variable *variable, Place place);
Place variable_place(Lowerer *lowerer, Variable *variable);
Place declare_local(Lowerer *lowerer, Variable *variable);
// Gives a parameter or local the value in `source`, with memory of its own only if it needs it.
void bind_variable(Lowerer *lowerer, Variable *variable, Place source);
void lower_declaration(Lowerer *lowerer, Variable *variable);
Id built_in_variable(Lowerer *lowerer, SpvBuiltIn built_in, SpvStorageClass class, Type *type);
// The one variable of this type in a class through which shaders hand data to each other.
Place shared_variable(Lowerer *lowerer, SpvStorageClass class, Type *type);
HlslFacts *add_facts(Lowerer *lowerer, Id variable, const char *name);

// statics.c

void use_statics_with_effects(Lowerer *lowerer);
// A bool variable that is true until the static is initialized. The static must already have its place.
Place initialization_flag(Lowerer *lowerer, const Variable *variable);
// What is emitted until end_if runs only the first time.
Label begin_once(Lowerer *lowerer, Place is_due);
// Lowers the function that runs the initializers of the used statics. Call it after all other functions are lowered.
void lower_initializers_caller(Lowerer *lowerer, Id id);

// descriptors.c

// Whether the variable is a resource that needs a binding. An empty cbuffer needs none.
bool takes_binding(const Variable *variable);
// If `type` is an array, returns an array of `element` with as many descriptors; otherwise `element`.
Id descriptor_array(Lowerer *lowerer, const Type *type, Id element);
Descriptor *descriptor_create(Lowerer *lowerer, Descriptor part, const char *name);
Place descriptor_place(Descriptor *first, Type *type);
void declare_resource(Lowerer *lowerer, Variable *variable);
Place resource_place(Lowerer *lowerer, Variable *variable);
Place descriptor_part(Place place, Type *part, uint32_t first_leaf);
Place descriptor_element(Lowerer *lowerer, Place place, Id index, Type *element);
Id load_descriptor(Lowerer *lowerer, Place place);
// Gives a resource's value, for a use that neither touches its counter nor passes it on.
Id lower_resource(Lowerer *lowerer, const Expr *expr);
Id buffer_pointer(Lowerer *lowerer, Id buffer, Type *type, bool of_counter);
// The block that a buffer's value points to.
Place buffer_block(Lowerer *lowerer, Id buffer, Type *type);
Place buffer_element(Lowerer *lowerer, Id buffer, Type *type, Id index);

// heaps.c

// The place of a descriptor heap's element. `modifiers` are those of the variable that is to hold it, if any.
Place heap_place(Lowerer *lowerer, const Expr *element, Type *resource, uint32_t modifiers);
Place initial_place(Lowerer *lowerer, const Variable *variable);

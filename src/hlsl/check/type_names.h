// Reads types: their names, and the definitions of structs and enumerations.
#pragma once

#include "hlsl/check/scopes.h"

// type_names.c

// Fills in the type and adds to the modifiers. False, with nothing consumed, if no type is next.
bool try_type(Parser *parser, Declared *declared);
Type *parse_decltype(Parser *parser, Declared *declared);
// Whether the type that was read from `start` on names a parameter of a template, or something inside one.
bool is_dependent(Parser *parser, const Token *start);
// Says why no type is next.
_Noreturn void fail_for_type(Parser *parser);
void parse_type(Parser *parser, Declared *declared);
// A length of 0 gives an empty array, not an unbounded one.
Type *array_of_length(Parser *parser, Type *element, uint32_t length, Location location);
Type *parse_array_lengths(Parser *parser, Type *element);
TemplateArgument parse_template_argument(Parser *parser);
// `<...>`, if it is next.
TemplateArguments parse_template_arguments(Parser *parser);
// Adds the options' matrix order, unless the modifiers have row_major or column_major.
uint32_t with_matrix_order(const Parser *parser, uint32_t modifiers);
// Fails if a type that holds `part`, and `count` parts in all, would exceed the limits on nesting or size.
void require_room(const Parser *parser, const Type *part, uint64_t count, Location location);
void require_complete(Parser *parser, Type *type, Location location);

// built_in_types.c

// The type that a built-in name gives with the arguments that follow, or NULL.
Type *parse_built_in_type(Parser *parser, Name *name);

// inline_spirv.c

// vk::SpirvType and its helpers; NULL for another name.
Type *parse_inline_spirv_type(Parser *parser, const Name *name);

// structs.c

Type *struct_create(Parser *parser, const char *name, Location location, Scope *parent);
Field *struct_add_field(Parser *parser, Type *type, Declared declared, uint32_t bit_width);
Type *parse_struct(Parser *parser);
// From the base clause to the closing brace.
void parse_struct_body(Parser *parser, Type *type);
// Declares a struct or enumeration, or returns the earlier declaration that this one completes or repeats. `name` may
// be NULL.
Type *declare_record(Parser *parser, TypeKind kind, Symbol *name, Location location);
// The type after a keyword that only says what it is, as in `struct Light light`.
Type *try_elaborated_type(Parser *parser);

// enumerations.c

Type *parse_enumeration(Parser *parser);

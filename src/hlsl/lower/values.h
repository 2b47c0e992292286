// Converts values, takes them apart, puts them together and computes with them.
#pragma once

#include "hlsl/lower/lower.h"

// conversions.c

// Component `index` of a numeric value, counted row by row.
Id extract_component(Lowerer *lowerer, Id value, Type *type, uint32_t index);
Id from_components(Lowerer *lowerer, Type *type, const Id *components);
Id splat(Lowerer *lowerer, Id scalar, Type *type);
Id convert_value(Lowerer *lowerer, Id value, Type *from, Type *to);

// fields.c

// The type of the member that holds the field.
Type *member_type_of(Lowerer *lowerer, const Field *field);
Id extract_field(Lowerer *lowerer, Id value, const Field *field);
Id from_fields(Lowerer *lowerer, Type *type, const Id *fields);
Id read_bits(Lowerer *lowerer, Id word, const Field *field);
Id write_bits(Lowerer *lowerer, Id word, Id value, const Field *field);

// construction.c

Id lower_construct(Lowerer *lowerer, const Expr *expr);
Id rebuild_value(Lowerer *lowerer, Id value, Type *from, Type *to);

// operators.c

Id lower_unary(Lowerer *lowerer, TokenKind operation, Type *type, Id operand);
// `type` is the operands'.
Id lower_binary(Lowerer *lowerer, TokenKind operation, Type *type, Id left, Id right);
Id lower_select(Lowerer *lowerer, Id condition, Type *condition_type, Type *type, Id yes, Id no);

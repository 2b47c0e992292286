// Conversions between types, and what each costs when overloads are ranked.
#pragma once

#include "hlsl/check/parser.h"

// ranking.c

#define NO_CONVERSION UINT64_MAX
// Lower is better.
uint64_t conversion_cost(Parser *parser, Type *from, Type *to);
bool shape_converts(const Type *from, const Type *to);

// conversions.c

Expr *convert(Parser *parser, Expr *value, Type *to);
// Converts without a warning, and allows conversions from and to enumerations.
Expr *convert_quietly(Parser *parser, Expr *value, Type *to);
// As convert, but it allows conversions from and to enumerations.
Expr *convert_operand(Parser *parser, Expr *operand, Type *type);
// Reports that a conversion from or to an enumeration needs a cast.
void refuse_conversion(const Parser *parser, const Expr *value, const Type *to);
// Calls refuse_conversion if `part` would change type to an enumeration, or from a scoped one.
void check_enumeration_part(const Parser *parser, const Expr *part, const Type *to);
Expr *cast(Parser *parser, Expr *value, Type *to, Location location);
Expr *convert_to_scalar(Parser *parser, Expr *value, Scalar scalar);
// A constant buffer stands for its contents.
Expr *without_constant_buffer(Parser *parser, Expr *value);
Expr *construct(Parser *parser, Type *type, Exprs parts, Location location);
Type *concrete_type(Parser *parser, Type *type);

// Chooses the function, intrinsic or operation on long vectors that a call stands for.
#pragma once

#include "hlsl/check/scopes.h"

// calls.c

typedef struct Call {
    Symbol *name;
    Location location;
    Expr *object; // NULL unless a member is called
    TemplateArguments template_arguments;
    Exprs arguments;
    bool is_subscript;
} Call;

// Reads the template arguments, if `takes_them`, and the arguments.
Call parse_call(Parser *parser, Symbol *name, Location location, bool takes_them);
Expr *check_named_call(Parser *parser, const Name *name, Call call);
Expr *check_member_call(Parser *parser, const Binding *functions, Call call);
// NULL unless `object` is a struct with that operator.
Expr *try_operator_call(Parser *parser, const char *spelling, Expr *object, Exprs arguments, Location location);
uint64_t argument_cost(Parser *parser, const Expr *argument, Type *parameter, bool is_input, bool is_output);
// NULL if the arguments do not fit.
FunctionDecl *instantiate_for_call(Parser *parser, Template *template, const Call *call);
const char *describe_arguments(const Parser *parser, Exprs arguments);

// overload_index.c

typedef ARRAY(FunctionDecl *) Overloads;

// Adds to `found` all that may take the arguments, and few others. False if it is no faster than trying every overload.
bool narrow_overloads(const Parser *parser, const Binding *binding, Exprs arguments, Overloads *found);

// intrinsic_matching.c

typedef struct IntrinsicMatch {
    struct IntrinsicCall *call; // NULL if no row fits
    Type *result;
    uint64_t cost;
} IntrinsicMatch;

// The first row of that name, or NULL.
const struct Intrinsic *find_intrinsic(const Parser *parser, const Name *name);
const struct Intrinsic *find_method(const Type *object, const Symbol *name);
IntrinsicMatch match_intrinsic(Parser *parser, const struct Intrinsic *row, const Call *call);

// Of a row with a signature: that as a declaration, with T for a type that the arguments decide; and why the call does
// not fit it. `object` is NULL for a function.
const char *intrinsic_text(Parser *parser, const struct Intrinsic *row, Type *object);
const char *intrinsic_mismatch(Parser *parser, const struct Intrinsic *row, const Call *call);

// intrinsic_calls.c

Expr *call_intrinsic(Parser *parser, IntrinsicMatch match, const Call *call);
Expr *check_method_call(Parser *parser, Call call);

// long_vectors.c

void refuse_long_vectors(const Parser *parser, const Type *type, Location location);
// Returns a vector of four components for a long vector, and any other type unchanged.
Type *short_form(Parser *parser, Type *type);
bool long_vector_converts(const Type *from, const Type *to);
// Truncates the long vectors among the operands to the shortest vector's length. True if all operands are then long
// vectors or scalars, and at least one is long.
bool fit_long_vectors(Parser *parser, Exprs operands);
// Applies a unary or binary operator, or `?:`, to operands that fit_long_vectors has accepted.
Expr *long_operation(Parser *parser, TokenKind operation, Exprs operands, Location location);
Expr *long_assignment(Parser *parser, TokenKind operation, Expr *left, Expr *right, bool is_postfix, Location location);

// long_intrinsics.c

// NULL unless there are long vectors among the arguments and the intrinsic takes them.
Expr *try_long_intrinsic(Parser *parser, const struct Intrinsic *row, Call call);

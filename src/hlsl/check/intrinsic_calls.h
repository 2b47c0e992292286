// What the files that check intrinsics share, beyond parser.h.
#pragma once

#include "hlsl/check/parser.h"
#include "hlsl/intrinsics.h"

// intrinsic_scalars.c

// The scalar to which an argument outside the set is converted, if the set is not strict.
Scalar default_scalar(ScalarSet set);
// False if the set is strict and refuses an argument of this type.
bool scalar_set_admits(ScalarSet set, const Type *type);
// The scalar that a call computes in, given its arguments' common scalar. SCALAR_COUNT if the set refuses that.
Scalar scalar_in_set(ScalarSet set, Scalar scalar);
// The argument's scalar. That of a literal depends on the set, and on how the literal is written.
Scalar argument_scalar(ScalarSet set, const Expr *argument);

// intrinsic_folding.c

// Component `index` of a call whose arguments are constants. False if it is left to the passes.
bool fold_intrinsic_call(const HlslOptions *options, const Expr *call, uint32_t index, Constant *result);
// Whether DXC takes the value from C's library as it writes DXIL, so that a power may have a negative base.
bool is_folded_late(const HlslOptions *options, const Expr *call);
// Folds mul, mad, dot and saturate of scalar literals, in 64 bits. False for any other call.
bool fold_literal_arithmetic(const Expr *call, Constant *result);

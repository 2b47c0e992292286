// Which scalar an intrinsic works in, when its arguments are literals or lie outside its ScalarSet.
#include "hlsl/check/intrinsic_calls.h"

Scalar default_scalar(ScalarSet set) {
    switch (set) {
    case SCALARS_INTEGER:
    case SCALARS_PACKABLE:
    case SCALARS_SIGNED_PACKABLE:
    case SCALARS_ATOMIC: return SCALAR_INT;
    case SCALARS_UNSIGNED: return SCALAR_UINT;
    case SCALARS_DOUBLE: return SCALAR_DOUBLE;
    case SCALARS_16_BIT: return SCALAR_FLOAT16;
    default: return SCALAR_FLOAT;
    }
}

bool scalar_set_admits(ScalarSet set, const Type *type) {
    return set < FIRST_STRICT_SET || scalar_is_literal(type->scalar) ||
           (!type->record && scalar_set_has(set, type->scalar));
}

static bool has_literal(ScalarSet set, Scalar literal) {
    if (literal == SCALAR_LITERAL_FLOAT)
        return scalar_is_float(default_scalar(set));
    return scalar_set_has(set, SCALAR_INT) || scalar_set_has(set, SCALAR_UINT);
}

Scalar scalar_in_set(ScalarSet set, Scalar scalar) {
    if (scalar_is_literal(scalar) ? has_literal(set, scalar) : scalar_set_has(set, scalar)) {
        bool must_be_concrete = scalar_is_literal(scalar) && !scalar_set_has(set, scalar_concrete(scalar));
        return must_be_concrete ? default_scalar(set) : scalar;
    }
    return set < FIRST_STRICT_SET ? default_scalar(set) : SCALAR_COUNT;
}

// As in DXC, an integer is unsigned unless a minus stands before each of the numbers that it is worked out from.
static Scalar scalar_as_written(const Expr *literal) {
    if (literal->kind == EXPR_CONSTANT) {
        int64_t value = literal->values[0].integer;
        return scalar_integer(value > UINT32_MAX || value < -(int64_t)UINT32_MAX ? 64 : 32, literal->is_negated);
    }
    Scalar scalar = SCALAR_LITERAL_INT;
    for (uint32_t i = 0; i < literal->operand_count; i++) {
        if (literal->operands[i]->type->scalar == SCALAR_LITERAL_INT)
            scalar = scalar_common(scalar, scalar_as_written(literal->operands[i]));
    }
    bool is_negated = literal->kind == EXPR_UNARY && literal->operation == TOKEN_MINUS;
    return is_negated ? scalar_integer(scalar_info[scalar].bits, true) : scalar_concrete(scalar);
}

Scalar argument_scalar(ScalarSet set, const Expr *argument) {
    Scalar scalar = argument->type->scalar;
    if (!scalar_is_literal(scalar))
        return scalar;
    scalar = scalar == SCALAR_LITERAL_INT ? scalar_as_written(argument) : SCALAR_FLOAT;
    return scalar_set_has(set, scalar) ? scalar : default_scalar(set);
}

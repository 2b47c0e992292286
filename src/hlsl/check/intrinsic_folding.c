// Evaluates the intrinsics that sizes and limits are written with, and those on constants whose value in DXC is not
// what the device would compute. The passes fold the rest.
#include "hlsl/check/expressions.h"
#include "hlsl/check/intrinsic_calls.h"

#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

static double fraction(double x) {
    return x - floor(x);
}

static double inverse_root(double x) {
    return 1 / sqrt(x);
}

// clang-format off
static double (*const real_functions[GLSLstd450Count])(double) = {
    [GLSLstd450Sin] = sin, [GLSLstd450Cos] = cos, [GLSLstd450Tan] = tan,
    [GLSLstd450Asin] = asin, [GLSLstd450Acos] = acos, [GLSLstd450Atan] = atan,
    [GLSLstd450Sinh] = sinh, [GLSLstd450Cosh] = cosh, [GLSLstd450Tanh] = tanh,
    [GLSLstd450Exp] = exp, [GLSLstd450Exp2] = exp2, [GLSLstd450Log] = log, [GLSLstd450Log2] = log2,
    [GLSLstd450Sqrt] = sqrt, [GLSLstd450InverseSqrt] = inverse_root, [GLSLstd450Fract] = fraction,
    [GLSLstd450Trunc] = trunc, [GLSLstd450RoundEven] = nearbyint,
};
// clang-format on

static bool fold_real(const HlslOptions *options, const IntrinsicCall *call, const Constant *x, double *result) {
    const Intrinsic *row = call->row;
    uint32_t instruction = row->lowering == LOWER_GLSL ? row->code : GLSLstd450Bad;
    if (instruction == GLSLstd450RoundEven && options->target->folds_as_c && options->language_version == 2016)
        *result = round(x[0].real);
    else if (real_functions[instruction])
        *result = real_functions[instruction](x[0].real);
    else if (instruction == GLSLstd450Pow || instruction == GLSLstd450Atan2)
        *result = (instruction == GLSLstd450Pow ? pow : atan2)(x[0].real, x[1].real);
    else if (row->lowering == LOWER_OPCODE && row->code == SpvOpFRem && call->scalar == SCALAR_LITERAL_FLOAT)
        *result = fmod(x[0].real, x[1].real);
    else if (row->lowering == LOWER_LOG10 || row->lowering == LOWER_RECIPROCAL)
        *result = row->lowering == LOWER_LOG10 ? log10(x[0].real) : 1 / x[0].real;
    else
        return false;
    return true;
}

bool is_folded_late(const HlslOptions *options, const Expr *call) {
    Scalar scalar = call->intrinsic->scalar;
    if (scalar == SCALAR_COUNT)
        return false;
    bool has_c_type = scalar_is_float(scalar) && !scalar_is_literal(scalar) && scalar_info[scalar].bits >= 32 &&
                      !scalar_info[scalar].is_min_precision && call->type->kind != TYPE_MATRIX;
    double unused;
    return options->target->folds_as_c && has_c_type && fold_real(options, call->intrinsic, (Constant[2]){0}, &unused);
}

static bool is_less(Constant a, Constant b, Scalar scalar) {
    return scalar_is_float(scalar)         ? a.real < b.real
           : scalar_info[scalar].is_signed ? a.integer < b.integer
                                           : a.bits < b.bits;
}

// Like `greater`, this returns the other operand if one is a NaN.
static Constant lesser(Constant a, Constant b, Scalar scalar) {
    return is_less(b, a, scalar) || (scalar_is_float(scalar) && isnan(a.real)) ? b : a;
}

static Constant greater(Constant a, Constant b, Scalar scalar) {
    return is_less(a, b, scalar) || (scalar_is_float(scalar) && isnan(a.real)) ? b : a;
}

static Constant magnitude(Constant value, Scalar scalar) {
    if (scalar_is_float(scalar))
        return (Constant){.real = fabs(value.real)};
    Constant negated = {.bits = -value.bits};
    return is_less(value, (Constant){0}, scalar) ? constant_convert(negated, SCALAR_INT64, scalar) : value;
}

static bool fold_exactly(uint32_t instruction, const Constant *x, Scalar scalar, Constant *result) {
    switch (instruction) {
    case GLSLstd450FAbs: *result = magnitude(x[0], scalar); return true;
    case GLSLstd450NMin: *result = lesser(x[0], x[1], scalar); return true;
    case GLSLstd450NMax: *result = greater(x[0], x[1], scalar); return true;
    case GLSLstd450FClamp:
        // If the minimum exceeds the maximum, DXC gives the minimum for a value below it, unless the type is unsigned.
        *result = (scalar_is_float(scalar) || scalar_info[scalar].is_signed) && is_less(x[0], x[1], scalar)
                      ? x[1]
                      : lesser(greater(x[0], x[1], scalar), x[2], scalar);
        return true;
    case GLSLstd450Floor: result->real = floor(x[0].real); return true;
    case GLSLstd450Ceil: result->real = ceil(x[0].real); return true;
    default: return false;
    }
}

// A NaN is left alone, since a double does not keep all of its bits.
static bool fold_as_uint(Constant value, Scalar scalar, Constant *result) {
    uint32_t word = (uint32_t)value.bits;
    if (scalar_is_float(scalar))
        memcpy(&word, &(float){(float)value.real}, sizeof word);
    result->bits = word;
    return !scalar_is_float(scalar) || !isnan(value.real);
}

bool fold_literal_arithmetic(const Expr *call, Constant *result) {
    uint32_t lowering = call->intrinsic->row->lowering;
    bool multiplies = lowering == LOWER_MAD || lowering == LOWER_DOT || lowering == LOWER_MUL;
    if (!multiplies && lowering != LOWER_SATURATE)
        return false;
    Constant x[3] = {0};
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (call->operands[i]->type->leaf_count > 1)
            return false;
        x[i] = call->operands[i]->values[0];
    }
    if (call->intrinsic->scalar == SCALAR_LITERAL_INT) {
        result->bits = x[0].bits * x[1].bits + x[2].bits;
        return true;
    }
    double product = x[0].real * x[1].real;
    result->real = !multiplies ? fmin(fmax(x[0].real, 0), 1) : lowering == LOWER_MAD ? product + x[2].real : product;
    return true;
}

bool fold_intrinsic_call(const HlslOptions *options, const Expr *call, uint32_t index, Constant *result) {
    const Intrinsic *row = call->intrinsic->row;
    Scalar scalar = call->intrinsic->scalar;
    Constant arguments[3] = {0};
    for (uint32_t i = 0; i < MIN(call->operand_count, COUNT_OF(arguments)); i++) {
        if (!call->intrinsic->parameters[i].is_componentwise)
            return false;
        arguments[i] = call->operands[i]->values[index];
    }
    if (row->lowering == LOWER_BITCAST)
        return call->type->scalar == SCALAR_UINT && fold_as_uint(arguments[0], scalar, result);
    if ((scalar == SCALAR_LITERAL_FLOAT || is_folded_late(options, call)) &&
        fold_real(options, call->intrinsic, arguments, &result->real)) {
        *result = constant_convert(*result, SCALAR_LITERAL_FLOAT, scalar);
        return true;
    }
    return (row->lowering == LOWER_GLSL || row->lowering == LOWER_MIN_MAX) &&
           fold_exactly(row->code, arguments, scalar, result);
}

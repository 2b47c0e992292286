// The dx.op calls that compute with floats. They are as exact as the C library, and keep denormals.
#include "operations.h"

#include <math.h>

static double saturate(double x) {
    return x > 0 ? fmin(x, 1) : 0;
}

static double reciprocal_root(double x) {
    return 1 / sqrt(x);
}

static double (*const unary_functions[])(double) = {[OP_FABS] = fabs,
                                                    [OP_SATURATE] = saturate,
                                                    [OP_COS] = cos,
                                                    [OP_SIN] = sin,
                                                    [OP_TAN] = tan,
                                                    [OP_ACOS] = acos,
                                                    [OP_ASIN] = asin,
                                                    [OP_ATAN] = atan,
                                                    [OP_HCOS] = cosh,
                                                    [OP_HSIN] = sinh,
                                                    [OP_HTAN] = tanh,
                                                    [OP_EXP] = exp2,
                                                    [OP_LOG] = log2,
                                                    [OP_SQRT] = sqrt,
                                                    [OP_ROUND_NE] = rint,
                                                    [OP_ROUND_PI] = ceil,
                                                    [OP_RSQRT] = reciprocal_root,
                                                    [OP_ROUND_Z] = trunc,
                                                    [OP_ROUND_NI] = floor};

// The fraction of a tiny negative number must not round up to 1.
static uint64_t fraction_bits(Step *step) {
    double x = real_argument(step, 0);
    uint32_t width = argument_width(step, 0);
    uint64_t bits = bits_from_real(x - floor(x), width);
    return bits - (bits == bits_from_real(1, width));
}

static bool is_normal(Step *step) {
    uint32_t width = argument_width(step, 0);
    double x = real_argument(step, 0);
    return isnormal(x) && ilogb(x) >= (width == 16 ? -14 : width == 32 ? -126 : -1022);
}

// `first` and the `count` arguments after it are one vector, and as many again the other.
static double dot_product(Step *step, uint32_t first, uint32_t count) {
    uint32_t width = step->instruction->result.width;
    double sum = -0.0;
    for (uint32_t i = first; i < first + count; i++)
        sum = rounded(sum + rounded(real_argument(step, i) * real_argument(step, i + count), width), width);
    return sum;
}

static double vector_dot_product(Step *step) {
    double sum = -0.0;
    for (uint32_t i = 0; i < step->instruction->operands[0].count; i++)
        sum = rounded(sum + dot_product(at_component(step, i), 0, 1), step->instruction->result.width);
    return sum;
}

// Direct3D rounds toward zero here, so no finite number becomes infinite.
static uint64_t half_toward_zero(double x) {
    uint16_t nearest = half_from_double(x);
    return nearest - (fabs(half_to_double(nearest)) > fabs(x));
}

static bool compute_real(Step *step, double *result) {
    uint32_t code = step->instruction->operation, width = step->instruction->result.width;
    switch (code) {
    case OP_FMAX: *result = fmax(real_argument(step, 0), real_argument(step, 1)); return true;
    case OP_FMIN: *result = fmin(real_argument(step, 0), real_argument(step, 1)); return true;
    case OP_FMAD:
        *result = rounded(real_argument(step, 0) * real_argument(step, 1), width) + real_argument(step, 2);
        return true;
    case OP_FMA: *result = fma(real_argument(step, 0), real_argument(step, 1), real_argument(step, 2)); return true;
    case OP_DOT2:
    case OP_DOT3:
    case OP_DOT4: *result = dot_product(step, 0, 2 + code - OP_DOT2); return true;
    case OP_FDOT: *result = vector_dot_product(step); return true;
    case OP_DOT2_ADD_HALF: *result = real_argument(step, 0) + dot_product(step, 1, 2); return true;
    case OP_LEGACY_F16_TO_F32: *result = half_to_double((uint16_t)argument(step, 0)); return true;
    case OP_LEGACY_DOUBLE_TO_FLOAT: *result = real_argument(step, 0); return true;
    default:
        if (code >= COUNT_OF(unary_functions) || !unary_functions[code])
            return false;
        *result = unary_functions[code](real_argument(step, 0));
        return true;
    }
}

bool execute_arithmetic_operation(Step *step) {
    uint32_t code = step->instruction->operation;
    double real = 0;
    switch (code) {
    case OP_IS_NAN: set_result(step, isnan(real_argument(step, 0)) != 0); return true;
    case OP_IS_INF: set_result(step, isinf(real_argument(step, 0)) != 0); return true;
    case OP_IS_FINITE: set_result(step, isfinite(real_argument(step, 0)) != 0); return true;
    case OP_IS_NORMAL: set_result(step, is_normal(step)); return true;
    case OP_FRC: set_result(step, fraction_bits(step)); return true;
    case OP_LEGACY_F32_TO_F16: set_result(step, half_toward_zero(real_argument(step, 0))); return true;
    case OP_LEGACY_DOUBLE_TO_SINT32:
    case OP_LEGACY_DOUBLE_TO_UINT32:
        set_result(step, saturated_integer(real_argument(step, 0), 32, code == OP_LEGACY_DOUBLE_TO_SINT32));
        return true;
    default:
        if (!compute_real(step, &real))
            return false;
        set_real_result(step, real);
        return true;
    }
}

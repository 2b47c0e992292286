// Operations on the exponents of floats. They are exact, so none of their arithmetic may be regrouped.
#include "dxil/shader.h"

#include <float.h>
#include <math.h>

// Where the exponent lies in a number's highest word. A half is worked on as a float.
typedef struct Format {
    DxType *type;
    uint32_t shift, bias;
} Format;

static bool is_double(DxType *type) {
    return type->kind == TYPE_DOUBLE;
}

static Format format_of(const Shader *shader, DxType *type) {
    return is_double(type) ? (Format){type, DBL_MANT_DIG - 1 - 32, DBL_MAX_EXP - 1}
                           : (Format){shader->dx->f32, FLT_MANT_DIG - 1, FLT_MAX_EXP - 1};
}

static DxValue *with_word(DxModule *dx, DxOpcode opcode, DxValue *word, uint32_t number) {
    return dx_binary(dx, opcode, word, dx_number(dx, number));
}

static DxValue *from_high_word(Shader *shader, Format format, DxValue *low, DxValue *high) {
    return is_double(format.type) ? from_words(shader, format.type, low, high)
                                  : dx_cast(shader->dx, OP_BITCAST, high, format.type);
}

static DxValue *has_size(Shader *shader, DxValue *x, DxPredicate predicate, double limit) {
    DxType *type = x->type;
    return dx_compare(shader->dx, predicate, dx_call(shader, DX_FABS, type, &x, 1), dx_real(type, limit));
}

// Scales a denormal double into the normal range, since Direct3D keeps denormals and their exponent field is zero.
// Returns what the scaling added to the exponent.
static DxValue *normalize_double(Shader *shader, DxValue **x) {
    DxModule *dx = shader->dx;
    DxValue *is_denormal = has_size(shader, *x, FLOAT_OLT, DBL_MIN);
    DxValue *scaled = dx_binary(dx, OP_FMUL, *x, dx_real((*x)->type, ldexp(1, DBL_MANT_DIG)));
    *x = dx_select(dx, is_denormal, scaled, *x);
    return dx_select(dx, is_denormal, dx_number(dx, DBL_MANT_DIG), dx_number(dx, 0));
}

// Returns the mantissa.
static DxValue *split_lane(Shader *shader, DxValue *given, DxValue **exponent) {
    DxModule *dx = shader->dx;
    Format format = format_of(shader, given->type);
    uint32_t field = (2 * format.bias + 1) << format.shift, of_a_half = format.bias - 1;
    DxValue *x = dx_resize(dx, given, format.type, false), *words[2] = {0}, *excess = dx_number(dx, of_a_half);
    if (is_double(format.type)) {
        excess = dx_binary(dx, OP_ADD, normalize_double(shader, &x), excess);
        to_words(shader, x, words);
    } else {
        words[1] = as_integer(shader, x);
    }
    DxValue *is_zero = dx_compare(dx, FLOAT_OEQ, x, dx_zero(format.type));
    DxValue *biased = with_word(dx, OP_LSHR, with_word(dx, OP_AND, words[1], field), format.shift);
    *exponent = dx_select(dx, is_zero, dx_number(dx, 0), dx_binary(dx, OP_SUB, biased, excess));
    DxValue *high = with_word(dx, OP_OR, with_word(dx, OP_AND, words[1], ~field), of_a_half << format.shift);
    x = dx_select(dx, is_zero, x, from_high_word(shader, format, words[0], high));
    return dx_resize(dx, x, given->type, false);
}

void split_exponent(Shader *shader, DxValue *value, DxValue *parts[2]) {
    DxValue *mantissas[MOST_LANES], *exponents[MOST_LANES];
    uint32_t count = lane_count(value->type);
    for (uint32_t i = 0; i < count; i++)
        mantissas[i] = split_lane(shader, lane_at(shader, value, i), &exponents[i]);
    parts[0] = from_lanes(mantissas, count);
    parts[1] = from_lanes(exponents, count);
}

static DxValue *times_power_of_two(Shader *shader, Format format, DxValue *x, DxValue *exponent) {
    DxModule *dx = shader->dx;
    DxValue *high = with_word(dx, OP_SHL, with_word(dx, OP_ADD, exponent, format.bias), format.shift);
    return dx_binary(dx, OP_FMUL, x, from_high_word(shader, format, dx_number(dx, 0), high));
}

// In two steps, since the power of two may be out of range where the product is not.
DxValue *scale_by_exponent(Shader *shader, DxValue *x, DxValue *exponent) {
    DxModule *dx = shader->dx;
    Format format = format_of(shader, x->type);
    exponent = dx_resize(dx, exponent, dx->i32, true);
    exponent = dx_call(shader, DX_IMAX, dx->i32, LIST(exponent, dx_number(dx, 2 - 2 * format.bias)));
    exponent = dx_call(shader, DX_IMIN, dx->i32, LIST(exponent, dx_number(dx, 2 * format.bias)));
    DxValue *first = with_word(dx, OP_ASHR, exponent, 1), *second = dx_binary(dx, OP_SUB, exponent, first);
    DxValue *halfway = times_power_of_two(shader, format, dx_resize(dx, x, format.type, false), first);
    return dx_resize(dx, times_power_of_two(shader, format, halfway, second), x->type, false);
}

// Direct3D's conversion keeps denormals and never overflows, where SPIR-V wants zero and infinity.
DxValue *quantize_to_half(Shader *shader, DxValue *x) {
    const double least_normal = 0x1p-14, first_to_overflow = 65520;
    DxModule *dx = shader->dx;
    DxType *type = x->type;
    DxValue *rounded = dx_call(shader, DX_HALF_TO_FLOAT, NULL, LIST(dx_call(shader, DX_FLOAT_TO_HALF, NULL, &x, 1)));
    DxValue *factor = dx_select(dx, has_size(shader, x, FLOAT_OLT, least_normal), dx_real(type, 0), dx_real(type, 1));
    factor = dx_select(dx, has_size(shader, x, FLOAT_OGE, first_to_overflow), dx_real(type, INFINITY), factor);
    return dx_binary(dx, OP_FMUL, rounded, factor);
}

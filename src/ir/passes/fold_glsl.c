// GLSL.std.450 on constants. A call outside a function's domain is left to the device.
#include "ir/passes/builder.h"

#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

enum { FIRST_ARGUMENT = 2, MOST_ARGUMENTS = 3 };

static const double degrees_per_radian = 57.295779513082320877;

static double (*const unary_functions[GLSLstd450Count])(double) = {
    [GLSLstd450Round] = nearbyint, [GLSLstd450RoundEven] = nearbyint,
    [GLSLstd450Trunc] = trunc,     [GLSLstd450FAbs] = fabs,
    [GLSLstd450Floor] = floor,     [GLSLstd450Ceil] = ceil,
    [GLSLstd450Sin] = sin,         [GLSLstd450Cos] = cos,
    [GLSLstd450Tan] = tan,         [GLSLstd450Asin] = asin,
    [GLSLstd450Acos] = acos,       [GLSLstd450Atan] = atan,
    [GLSLstd450Sinh] = sinh,       [GLSLstd450Cosh] = cosh,
    [GLSLstd450Tanh] = tanh,       [GLSLstd450Exp] = exp,
    [GLSLstd450Log] = log,         [GLSLstd450Exp2] = exp2,
    [GLSLstd450Log2] = log2,       [GLSLstd450Sqrt] = sqrt,
};

static double smooth_step(double low, double high, double x) {
    double t = fmin(fmax((x - low) / (high - low), 0), 1);
    return low < high ? t * t * (3 - 2 * t) : NAN;
}

// NaN if it does not fold.
static double fold_float(uint32_t number, double a, double b, double c) {
    if (number < GLSLstd450Count && unary_functions[number])
        return unary_functions[number](a);
    switch (number) {
    case GLSLstd450FSign: return (a > 0) - (a < 0);
    case GLSLstd450Fract: return a - floor(a);
    case GLSLstd450Radians: return a / degrees_per_radian;
    case GLSLstd450Degrees: return a * degrees_per_radian;
    case GLSLstd450InverseSqrt: return 1 / sqrt(a);
    case GLSLstd450Atan2: return a == 0 && b <= 0 ? NAN : atan2(a, b);
    case GLSLstd450Pow: return a > 0 || (a == 0 && b > 0) ? pow(a, b) : NAN;
    case GLSLstd450FMin:
    case GLSLstd450NMin: return b < a ? b : a;
    case GLSLstd450FMax:
    case GLSLstd450NMax: return a < b ? b : a;
    case GLSLstd450FClamp:
    case GLSLstd450NClamp: return a < b ? MIN(b, c) : MIN(a, c);
    case GLSLstd450FMix: return a * (1 - c) + b * c;
    case GLSLstd450Step: return b >= a;
    case GLSLstd450SmoothStep: return smooth_step(a, b, c);
    case GLSLstd450Fma: return fma(a, b, c);
    default: return NAN;
    }
}

static uint64_t highest_bit(uint64_t bits) {
    return bits ? (uint64_t)(63 - __builtin_clzll(bits)) : UINT64_MAX;
}

static bool fold_integer(uint32_t number, const IrConstant *arguments, uint32_t lane, uint64_t *result) {
    uint32_t width = arguments[0].scalar.width;
    uint64_t a = arguments[0].bits[lane], b = arguments[1].bits[lane], c = arguments[2].bits[lane];
    int64_t signed_a = signed_value(a, width), signed_b = signed_value(b, width), signed_c = signed_value(c, width);
    switch (number) {
    case GLSLstd450SAbs: *result = signed_a < 0 ? -a : a; return true;
    case GLSLstd450SSign: *result = signed_a < 0 ? UINT64_MAX : a != 0; return true;
    case GLSLstd450UMin: *result = MIN(a, b); return true;
    case GLSLstd450UMax: *result = MAX(a, b); return true;
    case GLSLstd450SMin: *result = signed_a < signed_b ? a : b; return true;
    case GLSLstd450SMax: *result = signed_a > signed_b ? a : b; return true;
    case GLSLstd450UClamp: *result = MIN(MAX(a, b), c); return true;
    case GLSLstd450SClamp: *result = (uint64_t)MIN(MAX(signed_a, signed_b), signed_c); return true;
    case GLSLstd450FindILsb: *result = highest_bit(a & -a); return true;
    case GLSLstd450FindUMsb: *result = highest_bit(a); return true;
    case GLSLstd450FindSMsb: *result = highest_bit((uint64_t)(signed_a < 0 ? ~signed_a : signed_a)); return true;
    default: return false;
    }
}

typedef struct Vector {
    double lanes[MOST_LANES];
} Vector;

static double distance_between(const Vector *a, const Vector *b) {
    double sum = 0;
    for (uint32_t i = 0; i < MOST_LANES; i++)
        sum += (a->lanes[i] - b->lanes[i]) * (a->lanes[i] - b->lanes[i]);
    return sqrt(sum);
}

// Arguments and lanes that the call lacks are zero.
static double fold_float_lane(uint32_t number, const Vector *arguments, uint32_t lane) {
    const double *a = arguments[0].lanes, *b = arguments[1].lanes;
    uint32_t next = (lane + 1) % 3, last = (lane + 2) % 3;
    switch (number) {
    case GLSLstd450Length:
    case GLSLstd450Distance: return distance_between(arguments, arguments + 1);
    case GLSLstd450Normalize: return a[lane] / distance_between(arguments, arguments + 1);
    case GLSLstd450Cross: return a[next] * b[last] - a[last] * b[next];
    default: return fold_float(number, a[lane], b[lane], arguments[2].lanes[lane]);
    }
}

static bool fold_floats(uint32_t number, const IrConstant *arguments, uint32_t count, uint64_t *bits) {
    uint32_t width = arguments[0].scalar.width;
    Vector values[MOST_ARGUMENTS] = {0};
    for (uint32_t i = 0; i < MOST_ARGUMENTS; i++) {
        for (uint32_t lane = 0; lane < arguments[i].count; lane++) {
            values[i].lanes[lane] = float_value(arguments[i].bits[lane], width);
            if (isnan(values[i].lanes[lane]))
                return false;
        }
    }
    if (number == GLSLstd450PackHalf2x16) {
        // Devices round in different ways, so only what needs no rounding is packed here.
        uint64_t low = float_bits(values[0].lanes[0], 16), high = float_bits(values[0].lanes[1], 16);
        bits[0] = high << 16 | low;
        return float_value(low, 16) == values[0].lanes[0] && float_value(high, 16) == values[0].lanes[1];
    }
    for (uint32_t lane = 0; lane < count; lane++) {
        bits[lane] = float_bits(fold_float_lane(number, values, lane), width);
        if (!isfinite(float_value(bits[lane], width)))
            return false;
    }
    return true;
}

static bool fold_integers(uint32_t number, const IrConstant *arguments, uint32_t count, uint64_t *bits) {
    for (uint32_t lane = 0; lane < count; lane++) {
        if (number == GLSLstd450UnpackHalf2x16)
            bits[lane] = float_bits(float_value(arguments[0].bits[0] >> 16 * lane, 16), 32);
        else if (!fold_integer(number, arguments, lane, &bits[lane]))
            return false;
    }
    return true;
}

Id fold_glsl(Module *module, const Instruction *form) {
    if (form->operand_count == FIRST_ARGUMENT)
        return 0;
    for (uint32_t i = FIRST_ARGUMENT; i < form->operand_count; i++) {
        if (i >= FIRST_ARGUMENT + MOST_ARGUMENTS || !is_constant(module, form->operands[i]))
            return 0;
    }
    IrConstant arguments[MOST_ARGUMENTS] = {0};
    for (uint32_t i = FIRST_ARGUMENT; i < form->operand_count; i++) {
        if (!read_constant(module, form->operands[i], &arguments[i - FIRST_ARGUMENT]))
            return 0;
    }
    uint64_t bits[MOST_LANES] = {0};
    uint32_t count = MAX(lane_count(module, form->type), 1u);
    bool is_float = arguments[0].scalar.kind == SpvOpTypeFloat;
    return (is_float ? fold_floats : fold_integers)(form->operands[1], arguments, count, bits)
               ? make_constant(module, form->type, bits)
               : 0;
}

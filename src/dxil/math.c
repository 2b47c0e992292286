// Mathematical functions. Those that DXIL lacks are spelled out as DXC does it, so that both round alike, unless the
// module is not from HLSL and SPIR-V defines another result.
#include "dxil/shader.h"

#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>
#include <stdlib.h>

static const double pi = 3.14159265358979323846, log2_of_e = 1.44269504088896340736;

// clang-format off
static const uint8_t glsl_operations[GLSLstd450Count] = {
    [GLSLstd450Round] = DX_ROUND_EVEN, [GLSLstd450RoundEven] = DX_ROUND_EVEN, [GLSLstd450Trunc] = DX_TRUNCATE,
    [GLSLstd450FAbs] = DX_FABS, [GLSLstd450Floor] = DX_FLOOR, [GLSLstd450Ceil] = DX_CEILING,
    [GLSLstd450Fract] = DX_FRACTION, [GLSLstd450Sin] = DX_SIN, [GLSLstd450Cos] = DX_COS, [GLSLstd450Tan] = DX_TAN,
    [GLSLstd450Asin] = DX_ASIN, [GLSLstd450Acos] = DX_ACOS, [GLSLstd450Atan] = DX_ATAN, [GLSLstd450Sinh] = DX_SINH,
    [GLSLstd450Cosh] = DX_COSH, [GLSLstd450Tanh] = DX_TANH, [GLSLstd450Exp2] = DX_EXP2, [GLSLstd450Log2] = DX_LOG2,
    [GLSLstd450Sqrt] = DX_SQRT, [GLSLstd450InverseSqrt] = DX_RSQRT,
    [GLSLstd450FMin] = DX_FMIN, [GLSLstd450NMin] = DX_FMIN, [GLSLstd450UMin] = DX_UMIN, [GLSLstd450SMin] = DX_IMIN,
    [GLSLstd450FMax] = DX_FMAX, [GLSLstd450NMax] = DX_FMAX, [GLSLstd450UMax] = DX_UMAX, [GLSLstd450SMax] = DX_IMAX,
};
// clang-format on

static DxValue *apply(Shader *shader, DxOperation operation, DxValue *const *operands, uint32_t count) {
    return dx_call_lanes(shader, operation, operands[0]->type, operands, count);
}

static DxValue *number_like(DxValue *other, double number) {
    return dx_real(other->type, number);
}

static bool is_number(DxValue *value, double number) {
    return value == number_like(value, number);
}

static DxValue *plus(Shader *shader, DxValue *a, DxValue *b) {
    return calculate(shader, OP_FADD, a, b);
}

static DxValue *minus(Shader *shader, DxValue *a, DxValue *b) {
    return calculate(shader, OP_FSUB, a, b);
}

static DxValue *times(Shader *shader, DxValue *a, DxValue *b) {
    return calculate(shader, OP_FMUL, a, b);
}

static DxValue *scaled(Shader *shader, DxValue *value, double factor) {
    return times(shader, value, number_like(value, factor));
}

static DxValue *spread(DxValue *scalar, const DxValue *like) {
    return like->type->kind == TYPE_VECTOR ? dx_splat(scalar, like->type->count) : scalar;
}

static DxValue *compare_with_zero(const Shader *shader, DxPredicate predicate, DxValue *value) {
    return dx_compare(shader->dx, predicate, value, dx_zero(value->type));
}

static DxValue *choose(const Shader *shader, DxValue *condition, DxValue *yes, DxValue *no) {
    return dx_select(shader->dx, condition, yes, no);
}

static DxValue *logarithm(Shader *shader, DxValue *x) {
    return scaled(shader, apply(shader, DX_LOG2, &x, 1), 1 / log2_of_e);
}

// Raises to an integer power by repeated squaring.
static DxValue *whole_power(Shader *shader, DxValue *x, int32_t exponent) {
    DxValue *product = NULL, *square = x;
    for (uint32_t bits = (uint32_t)abs(exponent); bits; bits >>= 1) {
        if (bits & 1)
            product = product ? times(shader, product, square) : square;
        square = times(shader, square, square);
    }
    DxValue *one = number_like(x, 1);
    return !product ? one : exponent < 0 ? calculate(shader, OP_FDIV, one, product) : product;
}

// Whether DXC multiplies the power out, which makes it work for a negative base.
static bool is_multiplied_out(const Shader *shader, double exponent, uint32_t lanes) {
    if (exponent == 2 || (exponent == 0 && !is_precise(shader)))
        return true;
    if (!shader->options->multiplies_powers || exponent != trunc(exponent) || fabs(exponent) > INT32_MAX)
        return false;
    uint32_t bits = (uint32_t)fabs(exponent);
    uint32_t products = bits ? (uint32_t)(30 - __builtin_clz(bits) + __builtin_popcount(bits)) : 0;
    return products <= (exponent < 0 ? lanes : 2 * lanes) + 1;
}

static DxValue *power(Shader *shader, DxValue *x, DxValue *y) {
    DxValue *first = lane_at(shader, y, 0);
    double exponent = dx_is_number(first) && y == spread(first, y) ? dx_real_of(first) : NAN;
    if (is_multiplied_out(shader, exponent, lane_count(x->type)))
        return whole_power(shader, x, (int32_t)exponent);
    return apply(shader, DX_EXP2, LIST(times(shader, apply(shader, DX_LOG2, &x, 1), y)));
}

static DxValue *angle_of(Shader *shader, DxValue *y, DxValue *x) {
    DxValue *angle = apply(shader, DX_ATAN, LIST(calculate(shader, OP_FDIV, y, x)));
    DxValue *is_below = compare_with_zero(shader, FLOAT_OLT, y);
    DxValue *half_turn = choose(shader, is_below, number_like(x, -pi), number_like(x, pi));
    DxValue *turned = plus(shader, angle, half_turn);
    angle = choose(shader, compare_with_zero(shader, FLOAT_OLT, x), turned, angle);
    DxValue *upright = choose(shader, compare_with_zero(shader, FLOAT_OGE, y), number_like(x, pi / 2), angle);
    upright = choose(shader, is_below, number_like(x, -pi / 2), upright);
    return choose(shader, compare_with_zero(shader, FLOAT_OEQ, x), upright, angle);
}

// The logarithm of x + sqrt(x * x + offset). Long before the square overflows, that is the logarithm of x + x.
static DxValue *inverse_hyperbolic(Shader *shader, DxValue *x, double offset) {
    DxValue *limit = number_like(x, is_16_bit(x->type) ? 0x1p7 : 0x1p13);
    DxValue *is_large = dx_compare(shader->dx, FLOAT_OGT, x, limit);
    DxValue *root = apply(shader, DX_SQRT, LIST(plus(shader, times(shader, x, x), number_like(x, offset))));
    DxValue *result = logarithm(shader, choose(shader, is_large, x, plus(shader, x, root)));
    return plus(shader, result, choose(shader, is_large, number_like(x, 1 / log2_of_e), number_like(x, 0)));
}

// HLSL's formula loses a small endpoint next to a large one. SPIR-V's gives both endpoints exactly.
static DxValue *mix(Shader *shader, DxValue *const *x) {
    if (shader->options->is_from_hlsl)
        return plus(shader, x[0], times(shader, x[2], minus(shader, x[1], x[0])));
    DxValue *first = times(shader, x[0], minus(shader, number_like(x[2], 1), x[2]));
    return plus(shader, first, times(shader, x[1], x[2]));
}

static DxValue *clamped(Shader *shader, DxOperation most, DxOperation least, DxValue *const *x) {
    if (most == DX_FMAX && is_number(x[1], 0) && is_number(x[2], 1))
        return apply(shader, DX_SATURATE, x, 1);
    return apply(shader, least, LIST(apply(shader, most, x, 2), x[2]));
}

static DxValue *smooth_step(Shader *shader, DxValue *const *x) {
    DxValue *span = minus(shader, x[1], x[0]);
    DxValue *t = apply(shader, DX_SATURATE, LIST(calculate(shader, OP_FDIV, minus(shader, x[2], x[0]), span)));
    DxValue *factor = minus(shader, number_like(t, 3), scaled(shader, t, 2));
    // DXC regroups the product unless it is precise.
    return is_precise(shader) ? times(shader, t, times(shader, t, factor)) : times(shader, times(shader, t, t), factor);
}

static DxValue *float_sign(const Shader *shader, DxValue *x) {
    DxValue *unless_negative =
        choose(shader, compare_with_zero(shader, FLOAT_OGT, x), number_like(x, 1), number_like(x, 0));
    return choose(shader, compare_with_zero(shader, FLOAT_OLT, x), number_like(x, -1), unless_negative);
}

// As DXC writes it. A 64-bit clamp has come out wrong on NVIDIA's driver.
static DxValue *integer_sign(DxModule *dx, DxValue *x) {
    DxValue *above = dx_cast(dx, OP_ZEXT, dx_compare(dx, INT_SGT, x, dx_zero(x->type)), x->type);
    return dx_binary(dx, OP_SUB, above, dx_with_integer(dx, OP_LSHR, x, x->type->width - 1));
}

// One lane of a GLSL.std.450 instruction, or NULL if the instruction does not work lane by lane.
static DxValue *glsl_lane(Shader *shader, const Instruction *instruction, DxValue *const *x) {
    DxModule *dx = shader->dx;
    DxType *type = x[0]->type;
    switch (instruction->operands[1]) {
    case GLSLstd450SAbs: return apply(shader, DX_IMAX, LIST(x[0], dx_negate(dx, x[0])));
    case GLSLstd450FSign: return float_sign(shader, x[0]);
    case GLSLstd450SSign: return integer_sign(dx, x[0]);
    case GLSLstd450Radians: return scaled(shader, x[0], pi / 180);
    case GLSLstd450Degrees: return scaled(shader, x[0], 180 / pi);
    case GLSLstd450Atan2: return angle_of(shader, x[0], x[1]);
    case GLSLstd450Asinh:
        return times(shader, inverse_hyperbolic(shader, apply(shader, DX_FABS, x, 1), 1), float_sign(shader, x[0]));
    case GLSLstd450Acosh: return inverse_hyperbolic(shader, x[0], -1);
    case GLSLstd450Atanh: {
        DxValue *one = number_like(x[0], 1), *above = plus(shader, one, x[0]);
        return scaled(shader, logarithm(shader, calculate(shader, OP_FDIV, above, minus(shader, one, x[0]))), 0.5);
    }

    case GLSLstd450Exp: return apply(shader, DX_EXP2, LIST(scaled(shader, x[0], log2_of_e)));
    case GLSLstd450Log: return logarithm(shader, x[0]);
    case GLSLstd450FClamp:
    case GLSLstd450NClamp: return clamped(shader, DX_FMAX, DX_FMIN, x);
    case GLSLstd450UClamp: return clamped(shader, DX_UMAX, DX_UMIN, x);
    case GLSLstd450SClamp: return clamped(shader, DX_IMAX, DX_IMIN, x);
    case GLSLstd450FMix: return mix(shader, x);
    case GLSLstd450Step:
        return choose(shader, dx_compare(dx, FLOAT_OLT, x[1], x[0]), number_like(x[0], 0), number_like(x[0], 1));
    case GLSLstd450SmoothStep: return smooth_step(shader, x);
    case GLSLstd450Fma:
        if (dx_has_overload(DX_FMA, type))
            return apply(shader, DX_FMA, x, 3);
        return is_dropped_product(shader, x[0], x[1]) ? x[2] : apply(shader, DX_FMAD, x, 3);
    case GLSLstd450Ldexp: return scale_by_exponent(shader, x[0], x[1]);
    default: return NULL;
    }
}

static DxValue *sum_of_lanes(Shader *shader, DxValue *vector) {
    DxValue *sum = lane_at(shader, vector, 0);
    for (uint32_t i = 1; i < lane_count(vector->type); i++)
        sum = plus(shader, sum, lane_at(shader, vector, i));
    return sum;
}

static DxValue *dot(Shader *shader, DxValue *a, DxValue *b) {
    uint32_t count = lane_count(a->type);
    DxType *scalar = dx_scalar_type(a->type);
    if (count == 1 || count > 4 || !dx_has_overload(DX_DOT2, scalar))
        return sum_of_lanes(shader, times(shader, a, b));
    DxValue *lanes[8];
    for (uint32_t i = 0; i < 2 * count; i++)
        lanes[i] = lane_at(shader, i < count ? a : b, i % count);
    return dx_call(shader, DX_DOT2 + count - 2, scalar, lanes, 2 * count);
}

static DxValue *length(Shader *shader, DxValue *x) {
    return lane_count(x->type) == 1 ? apply(shader, DX_FABS, &x, 1)
                                    : apply(shader, DX_SQRT, LIST(sum_of_lanes(shader, times(shader, x, x))));
}

static DxValue *cross(Shader *shader, DxValue *a, DxValue *b) {
    DxValue *lanes[3], *left[3], *right[3];
    for (uint32_t i = 0; i < 3; i++) {
        left[i] = lane_at(shader, a, i);
        right[i] = lane_at(shader, b, i);
    }
    for (uint32_t i = 0; i < 3; i++) {
        DxValue *first = times(shader, left[(i + 1) % 3], right[(i + 2) % 3]);
        lanes[i] = minus(shader, first, times(shader, left[(i + 2) % 3], right[(i + 1) % 3]));
    }
    return from_lanes(lanes, 3);
}

static DxValue *refract(Shader *shader, DxValue *incident, DxValue *normal, DxValue *ratio) {
    DxValue *cosine = dot(shader, incident, normal), *one = number_like(cosine, 1);
    ratio = dx_resize(shader->dx, ratio, cosine->type, false);
    DxValue *sine_squared = minus(shader, one, times(shader, cosine, cosine));
    DxValue *k = minus(shader, one, times(shader, times(shader, ratio, ratio), sine_squared));
    DxValue *root = apply(shader, DX_SQRT, &k, 1), *along = plus(shader, times(shader, ratio, cosine), root);
    DxValue *straight = times(shader, spread(ratio, incident), incident);
    DxValue *bent = minus(shader, straight, times(shader, spread(along, normal), normal));
    return choose(shader, compare_with_zero(shader, FLOAT_OGE, k), bent, dx_zero(bent->type));
}

// In SPIR-V the fraction has the number's sign even if it is zero, and the fraction of an infinity is zero.
static DxValue *fraction_of(Shader *shader, DxValue *x, DxValue *whole) {
    DxValue *fraction = minus(shader, x, whole), *zero = dx_zero(x->type);
    if (shader->options->is_from_hlsl)
        return fraction;
    DxValue *negative_zero = dx_real(x->type, -0.0);
    DxValue *none = choose(shader, compare_with_zero(shader, FLOAT_OLT, x), negative_zero, zero);
    return choose(shader, dx_compare(shader->dx, FLOAT_OEQ, x, whole), none, fraction);
}

static DxValue *split_number(Shader *shader, const Instruction *instruction, DxValue *x) {
    uint32_t number = instruction->operands[1];
    bool gives_both = number == GLSLstd450ModfStruct || number == GLSLstd450FrexpStruct;
    DxValue *parts[2];
    if (number == GLSLstd450Modf || number == GLSLstd450ModfStruct) {
        parts[1] = apply(shader, DX_TRUNCATE, &x, 1);
        parts[0] = fraction_of(shader, x, parts[1]);
    } else {
        split_exponent(shader, x, parts);
        Id exponent =
            gives_both ? part_type(shader, instruction->type, 1) : pointee_of(shader, instruction->operands[3]);
        parts[1] = dx_resize(shader->dx, parts[1], type_for(shader, exponent), true);
    }
    if (gives_both)
        return dx_compose(type_for(shader, instruction->type), parts);
    store_pointer(shader, pointer_of(shader, instruction->operands[3]), parts[1]);
    return parts[0];
}

static DxValue *glsl_on_vectors(Shader *shader, const Instruction *instruction, DxValue *const *x) {
    switch (instruction->operands[1]) {
    case GLSLstd450Determinant: return determinant_of(shader, x[0]);
    case GLSLstd450MatrixInverse: return inverse_of(shader, x[0]);
    case GLSLstd450Pow: return power(shader, x[0], x[1]);
    case GLSLstd450Length: return length(shader, x[0]);
    case GLSLstd450Distance: return length(shader, minus(shader, x[0], x[1]));
    case GLSLstd450Cross: return cross(shader, x[0], x[1]);
    case GLSLstd450Normalize:
        return times(shader, x[0], spread(apply(shader, DX_RSQRT, LIST(dot(shader, x[0], x[0]))), x[0]));
    case GLSLstd450FaceForward: {
        DxValue *opposite = negated(shader, x[0]);
        return choose(shader, compare_with_zero(shader, FLOAT_OLT, dot(shader, x[2], x[1])), x[0], opposite);
    }
    case GLSLstd450Reflect:
        return minus(shader, x[0], times(shader, x[1], spread(scaled(shader, dot(shader, x[0], x[1]), 2), x[1])));
    case GLSLstd450Refract: return refract(shader, x[0], x[1], x[2]);
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct:
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct: return split_number(shader, instruction, x[0]);
    default: return NULL;
    }
}

static DxValue *translate_extended(Shader *shader, const Instruction *instruction) {
    bool is_glsl = is_of_set(shader, instruction, SET_GLSL);
    if (!is_glsl && !is_of_set(shader, instruction, SET_DIRECT3D))
        return NULL;
    uint32_t number = instruction->operands[1], count = instruction->operand_count - 2u;
    DxOperation operation = !is_glsl                   ? number
                            : number >= DIRECT3D_PURE  ? number - DIRECT3D_PURE
                            : number < GLSLstd450Count ? glsl_operations[number]
                                                       : 0;
    DxValue **x = NEW_ARRAY(shader->dx->arena, DxValue *, count + 3);
    for (uint32_t i = 0; i < count; i++)
        x[i] = operand(shader, instruction, 2 + i);
    if (operation && operation < DX_OPERATION_COUNT && dx_parameter_count(operation) == count)
        return dx_call_lanes(shader, operation, type_for(shader, instruction->type), x, count);
    DxValue *value = is_glsl && count ? glsl_on_vectors(shader, instruction, x) : NULL;
    return value || !is_glsl || !count ? value : map_lanes(shader, instruction, 2, glsl_lane);
}

static DxValue *derivative(Shader *shader, SpvOp opcode, DxValue *x) {
    bool is_fine = opcode >= SpvOpDPdxFine && opcode <= SpvOpFwidthFine;
    DxOperation along_x = is_fine ? DX_DERIV_FINE_X : DX_DERIV_COARSE_X;
    uint32_t axis = (opcode - SpvOpDPdx) % 3;
    if (axis < 2)
        return apply(shader, along_x + axis, &x, 1);
    DxValue *first = apply(shader, DX_FABS, LIST(apply(shader, along_x, &x, 1)));
    return plus(shader, first, apply(shader, DX_FABS, LIST(apply(shader, along_x + 1, &x, 1))));
}

// DXC folds a remainder of constants by rounding each step, as a device does.
static DxValue *float_remainder(Shader *shader, DxValue *a, DxValue *b) {
    if (!dx_is_number(a) || !dx_is_number(b))
        return calculate(shader, OP_FREM, a, b);
    double quotient = trunc(dx_real_of(calculate(shader, OP_FDIV, a, b)));
    return quotient ? minus(shader, a, times(shader, number_like(a, quotient), b)) : a;
}

static DxValue *core_lane(Shader *shader, const Instruction *instruction, DxValue *const *x) {
    DxModule *dx = shader->dx;
    DxType *single = shader->dx->f32, *type = x[0]->type;
    bool is_double = type->kind == TYPE_DOUBLE;
    switch (instruction->opcode) {
    case SpvOpIsNan:
        return is_double ? dx_compare(dx, FLOAT_UNO, x[0], x[0])
                         : dx_call(shader, DX_IS_NAN, single, LIST(dx_resize(dx, x[0], single, false)));
    case SpvOpIsInf:
        return is_double ? dx_compare(dx, FLOAT_OEQ, apply(shader, DX_FABS, x, 1), number_like(x[0], INFINITY))
                         : dx_call(shader, DX_IS_INF, single, LIST(dx_resize(dx, x[0], single, false)));
    case SpvOpFRem: return is_double ? dxil_lacks(shader, "remainder of doubles") : float_remainder(shader, x[0], x[1]);
    case SpvOpFMod:
        return minus(shader, x[0],
                     times(shader, x[1], apply(shader, DX_FLOOR, LIST(calculate(shader, OP_FDIV, x[0], x[1])))));
    default: return derivative(shader, instruction->opcode, x[0]);
    }
}

static DxValue *reduce_bools(const Shader *shader, DxOpcode opcode, DxValue *vector) {
    DxValue *result = lane_at(shader, vector, 0);
    for (uint32_t i = 1; i < lane_count(vector->type); i++)
        result = dx_binary(shader->dx, opcode, result, lane_at(shader, vector, i));
    return result;
}

DxValue *translate_math(Shader *shader, const Instruction *instruction) {
    SpvOp opcode = instruction->opcode;
    switch (opcode) {
    case SpvOpExtInst: return translate_extended(shader, instruction);
    case SpvOpDot: {
        DxValue *first = operand(shader, instruction, 0);
        return dot(shader, first, operand(shader, instruction, 1));
    }
    case SpvOpAny:
    case SpvOpAll: return reduce_bools(shader, opcode == SpvOpAny ? OP_OR : OP_AND, operand(shader, instruction, 0));
    case SpvOpIsNan:
    case SpvOpIsInf:
    case SpvOpFRem:
    case SpvOpFMod: return map_lanes(shader, instruction, 0, core_lane);
    default:
        return opcode >= SpvOpDPdx && opcode <= SpvOpFwidthCoarse ? map_lanes(shader, instruction, 0, core_lane) : NULL;
    }
}

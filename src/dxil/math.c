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

static LLVMValueRef apply(Shader *shader, DxOperation operation, const LLVMValueRef *operands, uint32_t count) {
    return dx_call_lanes(shader, operation, LLVMTypeOf(operands[0]), operands, count);
}

static LLVMValueRef number_like(LLVMValueRef other, double number) {
    return LLVMConstReal(LLVMTypeOf(other), number);
}

static bool is_number(LLVMValueRef value, double number) {
    return value == number_like(value, number);
}

static LLVMValueRef calculate(Shader *shader, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b) {
    return with_precision(&shader->lifter, LLVMBuildBinOp(shader->ir->builder, opcode, a, b, ""));
}

static LLVMValueRef plus(Shader *shader, LLVMValueRef a, LLVMValueRef b) {
    return calculate(shader, LLVMFAdd, a, b);
}

static LLVMValueRef minus(Shader *shader, LLVMValueRef a, LLVMValueRef b) {
    return calculate(shader, LLVMFSub, a, b);
}

static LLVMValueRef times(Shader *shader, LLVMValueRef a, LLVMValueRef b) {
    return calculate(shader, LLVMFMul, a, b);
}

static LLVMValueRef scaled(Shader *shader, LLVMValueRef value, double factor) {
    return times(shader, value, number_like(value, factor));
}

static bool is_dropped_product(const Shader *shader, LLVMValueRef a, LLVMValueRef b) {
    return (is_number(a, 0) || is_number(b, 0)) && !is_precise(shader);
}

// With a constant factor the product may fold away, which it would not inside an operation. A NULL sum has no terms.
static LLVMValueRef add_product(Shader *shader, LLVMValueRef sum, LLVMValueRef a, LLVMValueRef b) {
    if (is_dropped_product(shader, a, b))
        return sum;
    if (!sum)
        return times(shader, a, b);
    bool folds =
        !is_precise(shader) && (is_number(a, 1) || is_number(b, 1) || (LLVMIsConstant(a) && LLVMIsConstant(b)));
    return folds ? plus(shader, times(shader, a, b), sum) : apply(shader, DX_FMAD, VALUES(a, b, sum));
}

static LLVMValueRef spread(const Shader *shader, LLVMValueRef scalar, LLVMValueRef like) {
    LLVMValueRef lanes[MOST_LANES];
    uint32_t count = lane_count(LLVMTypeOf(like));
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = scalar;
    return from_lanes(shader, lanes, count);
}

static LLVMValueRef compare_with_zero(const Shader *shader, LLVMRealPredicate predicate, LLVMValueRef value) {
    return LLVMBuildFCmp(shader->ir->builder, predicate, value, LLVMConstNull(LLVMTypeOf(value)), "");
}

static LLVMValueRef choose(const Shader *shader, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no) {
    return LLVMBuildSelect(shader->ir->builder, condition, yes, no, "");
}

static LLVMValueRef negated(Shader *shader, LLVMValueRef value) {
    return with_precision(&shader->lifter, LLVMBuildFNeg(shader->ir->builder, value, ""));
}

static LLVMValueRef logarithm(Shader *shader, LLVMValueRef x) {
    return scaled(shader, apply(shader, DX_LOG2, &x, 1), 1 / log2_of_e);
}

// By squaring.
static LLVMValueRef whole_power(Shader *shader, LLVMValueRef x, int32_t exponent) {
    LLVMValueRef product = NULL, square = x;
    for (uint32_t bits = (uint32_t)abs(exponent); bits; bits >>= 1) {
        if (bits & 1)
            product = product ? times(shader, product, square) : square;
        square = times(shader, square, square);
    }
    LLVMValueRef one = spread(shader, number_like(lane_at(shader, x, 0), 1), x);
    return !product ? one : exponent < 0 ? calculate(shader, LLVMFDiv, one, product) : product;
}

// Whether DXC multiplies the power out, which makes it work for a negative base.
static bool is_multiplied_out(const Shader *shader, double exponent, uint32_t lanes) {
    if (exponent == 2 || (exponent == 0 && !is_precise(shader)))
        return true;
    if (!shader->request->multiplies_powers || exponent != trunc(exponent) || fabs(exponent) > INT32_MAX)
        return false;
    uint32_t bits = (uint32_t)fabs(exponent);
    uint32_t products = bits ? (uint32_t)(30 - __builtin_clz(bits) + __builtin_popcount(bits)) : 0;
    return products <= (exponent < 0 ? lanes : 2 * lanes) + 1;
}

static LLVMValueRef power(Shader *shader, LLVMValueRef x, LLVMValueRef y) {
    LLVMValueRef first = lane_at(shader, y, 0);
    LLVMBool is_rounded;
    double exponent =
        LLVMIsAConstantFP(first) && y == spread(shader, first, y) ? LLVMConstRealGetDouble(first, &is_rounded) : NAN;
    if (is_multiplied_out(shader, exponent, lane_count(LLVMTypeOf(x))))
        return whole_power(shader, x, (int32_t)exponent);
    return apply(shader, DX_EXP2, VALUES(times(shader, apply(shader, DX_LOG2, &x, 1), y)));
}

static LLVMValueRef angle_of(Shader *shader, LLVMValueRef y, LLVMValueRef x) {
    LLVMValueRef angle = apply(shader, DX_ATAN, VALUES(calculate(shader, LLVMFDiv, y, x)));
    LLVMValueRef is_below = compare_with_zero(shader, LLVMRealOLT, y);
    LLVMValueRef half_turn = choose(shader, is_below, number_like(x, -pi), number_like(x, pi));
    LLVMValueRef turned = plus(shader, angle, half_turn);
    angle = choose(shader, compare_with_zero(shader, LLVMRealOLT, x), turned, angle);
    LLVMValueRef upright = choose(shader, compare_with_zero(shader, LLVMRealOGE, y), number_like(x, pi / 2), angle);
    upright = choose(shader, is_below, number_like(x, -pi / 2), upright);
    return choose(shader, compare_with_zero(shader, LLVMRealOEQ, x), upright, angle);
}

// The logarithm of x + sqrt(x * x + offset). Long before the square overflows, that is the logarithm of x + x.
static LLVMValueRef area(Shader *shader, LLVMValueRef x, double offset) {
    LLVMValueRef limit = number_like(x, is_16_bit(LLVMTypeOf(x)) ? 0x1p7 : 0x1p13);
    LLVMValueRef is_large = LLVMBuildFCmp(shader->ir->builder, LLVMRealOGT, x, limit, "");
    LLVMValueRef root = apply(shader, DX_SQRT, VALUES(plus(shader, times(shader, x, x), number_like(x, offset))));
    LLVMValueRef result = logarithm(shader, choose(shader, is_large, x, plus(shader, x, root)));
    return plus(shader, result, choose(shader, is_large, number_like(x, 1 / log2_of_e), number_like(x, 0)));
}

// HLSL's form loses a small end next to a large one, and SPIR-V's gives each end exactly.
static LLVMValueRef mix(Shader *shader, const LLVMValueRef *x) {
    if (shader->request->is_from_hlsl)
        return plus(shader, x[0], times(shader, x[2], minus(shader, x[1], x[0])));
    LLVMValueRef first = times(shader, x[0], minus(shader, number_like(x[2], 1), x[2]));
    return plus(shader, first, times(shader, x[1], x[2]));
}

static LLVMValueRef clamped(Shader *shader, DxOperation most, DxOperation least, const LLVMValueRef *x) {
    if (most == DX_FMAX && is_number(x[1], 0) && is_number(x[2], 1))
        return apply(shader, DX_SATURATE, x, 1);
    return apply(shader, least, VALUES(apply(shader, most, x, 2), x[2]));
}

static LLVMValueRef smooth_step(Shader *shader, const LLVMValueRef *x) {
    LLVMValueRef span = minus(shader, x[1], x[0]);
    LLVMValueRef t = apply(shader, DX_SATURATE, VALUES(calculate(shader, LLVMFDiv, minus(shader, x[2], x[0]), span)));
    LLVMValueRef factor = minus(shader, number_like(t, 3), scaled(shader, t, 2));
    // DXC regroups the product unless it is precise.
    return is_precise(shader) ? times(shader, t, times(shader, t, factor)) : times(shader, times(shader, t, t), factor);
}

static LLVMValueRef float_sign(const Shader *shader, LLVMValueRef x) {
    LLVMValueRef unless_negative =
        choose(shader, compare_with_zero(shader, LLVMRealOGT, x), number_like(x, 1), number_like(x, 0));
    return choose(shader, compare_with_zero(shader, LLVMRealOLT, x), number_like(x, -1), unless_negative);
}

// NULL if it does not work lane by lane.
static LLVMValueRef glsl_lane(Shader *shader, const Instruction *instruction, const LLVMValueRef *x) {
    LLVMBuilderRef builder = shader->ir->builder;
    LLVMTypeRef type = LLVMTypeOf(x[0]);
    switch (instruction->operands[1]) {
    case GLSLstd450SAbs: return apply(shader, DX_IMAX, VALUES(x[0], LLVMBuildNeg(builder, x[0], "")));
    case GLSLstd450FSign: return float_sign(shader, x[0]);
    case GLSLstd450SSign:
        return clamped(shader, DX_IMAX, DX_IMIN, (LLVMValueRef[]){x[0], LLVMConstAllOnes(type), ir_integer(type, 1)});
    case GLSLstd450Radians: return scaled(shader, x[0], pi / 180);
    case GLSLstd450Degrees: return scaled(shader, x[0], 180 / pi);
    case GLSLstd450Atan2: return angle_of(shader, x[0], x[1]);
    case GLSLstd450Asinh: return times(shader, area(shader, apply(shader, DX_FABS, x, 1), 1), float_sign(shader, x[0]));
    case GLSLstd450Acosh: return area(shader, x[0], -1);
    case GLSLstd450Atanh: {
        LLVMValueRef one = number_like(x[0], 1), above = plus(shader, one, x[0]);
        return scaled(shader, logarithm(shader, calculate(shader, LLVMFDiv, above, minus(shader, one, x[0]))), 0.5);
    }

    case GLSLstd450Exp: return apply(shader, DX_EXP2, VALUES(scaled(shader, x[0], log2_of_e)));
    case GLSLstd450Log: return logarithm(shader, x[0]);
    case GLSLstd450FClamp:
    case GLSLstd450NClamp: return clamped(shader, DX_FMAX, DX_FMIN, x);
    case GLSLstd450UClamp: return clamped(shader, DX_UMAX, DX_UMIN, x);
    case GLSLstd450SClamp: return clamped(shader, DX_IMAX, DX_IMIN, x);
    case GLSLstd450FMix: return mix(shader, x);
    case GLSLstd450Step:
        return choose(shader, LLVMBuildFCmp(builder, LLVMRealOLT, x[1], x[0], ""), number_like(x[0], 0),
                      number_like(x[0], 1));
    case GLSLstd450SmoothStep: return smooth_step(shader, x);
    case GLSLstd450Fma:
        if (dx_has_overload(DX_FMA, type))
            return apply(shader, DX_FMA, x, 3);
        return is_dropped_product(shader, x[0], x[1]) ? x[2] : apply(shader, DX_FMAD, x, 3);
    case GLSLstd450Ldexp: return scale_by_exponent(shader, x[0], x[1]);
    default: return NULL;
    }
}

static LLVMValueRef sum_of_lanes(Shader *shader, LLVMValueRef vector) {
    LLVMValueRef sum = lane_at(shader, vector, 0);
    for (uint32_t i = 1; i < lane_count(LLVMTypeOf(vector)); i++)
        sum = plus(shader, sum, lane_at(shader, vector, i));
    return sum;
}

static LLVMValueRef dot(Shader *shader, LLVMValueRef a, LLVMValueRef b) {
    uint32_t count = lane_count(LLVMTypeOf(a));
    LLVMTypeRef scalar = ir_scalar_type(LLVMTypeOf(a));
    if (count == 1 || count > 4 || !dx_has_overload(DX_DOT2, scalar))
        return sum_of_lanes(shader, times(shader, a, b));
    LLVMValueRef lanes[8];
    for (uint32_t i = 0; i < 2 * count; i++)
        lanes[i] = lane_at(shader, i < count ? a : b, i % count);
    return dx_call(shader, DX_DOT2 + count - 2, scalar, lanes, 2 * count);
}

static LLVMValueRef length(Shader *shader, LLVMValueRef x) {
    return lane_count(LLVMTypeOf(x)) == 1 ? apply(shader, DX_FABS, &x, 1)
                                          : apply(shader, DX_SQRT, VALUES(sum_of_lanes(shader, times(shader, x, x))));
}

static LLVMValueRef cross(Shader *shader, LLVMValueRef a, LLVMValueRef b) {
    LLVMValueRef lanes[3], left[3], right[3];
    for (uint32_t i = 0; i < 3; i++) {
        left[i] = lane_at(shader, a, i);
        right[i] = lane_at(shader, b, i);
    }
    for (uint32_t i = 0; i < 3; i++) {
        LLVMValueRef first = times(shader, left[(i + 1) % 3], right[(i + 2) % 3]);
        lanes[i] = minus(shader, first, times(shader, left[(i + 2) % 3], right[(i + 1) % 3]));
    }
    return from_lanes(shader, lanes, 3);
}

static LLVMValueRef refract(Shader *shader, LLVMValueRef incident, LLVMValueRef normal, LLVMValueRef ratio) {
    LLVMValueRef cosine = dot(shader, incident, normal), one = number_like(cosine, 1);
    ratio = LLVMBuildFPCast(shader->ir->builder, ratio, LLVMTypeOf(cosine), "");
    LLVMValueRef sine_squared = minus(shader, one, times(shader, cosine, cosine));
    LLVMValueRef k = minus(shader, one, times(shader, times(shader, ratio, ratio), sine_squared));
    LLVMValueRef root = apply(shader, DX_SQRT, &k, 1), along = plus(shader, times(shader, ratio, cosine), root);
    LLVMValueRef straight = times(shader, spread(shader, ratio, incident), incident);
    LLVMValueRef bent = minus(shader, straight, times(shader, spread(shader, along, normal), normal));
    return choose(shader, compare_with_zero(shader, LLVMRealOGE, k), bent, LLVMConstNull(LLVMTypeOf(bent)));
}

// In SPIR-V it has the number's sign even if it is zero, which it is for an infinity.
static LLVMValueRef fraction_of(Shader *shader, LLVMValueRef x, LLVMValueRef whole) {
    LLVMValueRef fraction = minus(shader, x, whole), zero = LLVMConstNull(LLVMTypeOf(x));
    if (shader->request->is_from_hlsl)
        return fraction;
    LLVMValueRef negative_zero = LLVMBuildFNeg(shader->ir->builder, zero, "");
    LLVMValueRef none = choose(shader, compare_with_zero(shader, LLVMRealOLT, x), negative_zero, zero);
    return choose(shader, LLVMBuildFCmp(shader->ir->builder, LLVMRealOEQ, x, whole, ""), none, fraction);
}

static LLVMValueRef split_number(Shader *shader, const Instruction *instruction, LLVMValueRef x) {
    Lifter *lifter = &shader->lifter;
    uint32_t number = instruction->operands[1];
    bool gives_both = number == GLSLstd450ModfStruct || number == GLSLstd450FrexpStruct;
    LLVMValueRef parts[2];
    if (number == GLSLstd450Modf || number == GLSLstd450ModfStruct) {
        parts[1] = apply(shader, DX_TRUNCATE, &x, 1);
        parts[0] = fraction_of(shader, x, parts[1]);
    } else {
        split_exponent(shader, x, parts);
        Id exponent =
            gives_both ? part_type(lifter, instruction->type, 1) : pointee_of(shader, instruction->operands[3]);
        parts[1] = LLVMBuildIntCast2(shader->ir->builder, parts[1], lift_type(lifter, exponent), true, "");
    }
    if (gives_both)
        return ir_compose(shader->ir, lift_type(lifter, instruction->type), parts);
    store_pointer(shader, pointer_of(shader, instruction->operands[3]), parts[1]);
    return parts[0];
}

static LLVMValueRef glsl_on_vectors(Shader *shader, const Instruction *instruction, const LLVMValueRef *x) {
    switch (instruction->operands[1]) {
    case GLSLstd450Determinant: return matrix_determinant(&shader->lifter, x[0]);
    case GLSLstd450MatrixInverse: return matrix_inverse(&shader->lifter, x[0]);
    case GLSLstd450Pow: return power(shader, x[0], x[1]);
    case GLSLstd450Length: return length(shader, x[0]);
    case GLSLstd450Distance: return length(shader, minus(shader, x[0], x[1]));
    case GLSLstd450Cross: return cross(shader, x[0], x[1]);
    case GLSLstd450Normalize:
        return times(shader, x[0], spread(shader, apply(shader, DX_RSQRT, VALUES(dot(shader, x[0], x[0]))), x[0]));
    case GLSLstd450FaceForward: {
        LLVMValueRef opposite = negated(shader, x[0]);
        return choose(shader, compare_with_zero(shader, LLVMRealOLT, dot(shader, x[2], x[1])), x[0], opposite);
    }
    case GLSLstd450Reflect:
        return minus(shader, x[0],
                     times(shader, x[1], spread(shader, scaled(shader, dot(shader, x[0], x[1]), 2), x[1])));
    case GLSLstd450Refract: return refract(shader, x[0], x[1], x[2]);
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct:
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct: return split_number(shader, instruction, x[0]);
    default: return NULL;
    }
}

static LLVMValueRef lift_extended(Shader *shader, const Instruction *instruction) {
    const char *set = instruction_set_of(&shader->lifter, instruction);
    bool is_glsl = text_equal(set, "GLSL.std.450");
    if (!is_glsl && !text_equal(set, DIRECT3D_SET))
        return NULL;
    uint32_t number = instruction->operands[1], count = instruction->operand_count - 2u;
    DxOperation operation = !is_glsl                   ? number
                            : number >= DIRECT3D_PURE  ? number - DIRECT3D_PURE
                            : number < GLSLstd450Count ? glsl_operations[number]
                                                       : 0;
    LLVMValueRef *x = NEW_ARRAY(shader->ir->arena, LLVMValueRef, count + 3);
    for (uint32_t i = 0; i < count; i++)
        x[i] = operand(shader, instruction, 2 + i);
    if (operation && operation < DX_OPERATION_COUNT && dx_parameter_count(operation) == count)
        return dx_call_lanes(shader, operation, lift_type(&shader->lifter, instruction->type), x, count);
    LLVMValueRef value = is_glsl && count ? glsl_on_vectors(shader, instruction, x) : NULL;
    return value || !is_glsl || !count ? value : map_lanes(shader, instruction, 2, glsl_lane);
}

// The sum of the columns, each times a lane of the vector; or for its transpose, of the rows.
static LLVMValueRef transform(Shader *shader, LLVMValueRef matrix, LLVMValueRef vector, bool is_transposed) {
    Ir *ir = shader->ir;
    LLVMValueRef lanes[MOST_LANES] = {0};
    uint32_t count = ir_part_count(is_transposed ? LLVMTypeOf(matrix) : ir_part_type(LLVMTypeOf(matrix), 0));
    for (uint32_t i = 0; i < lane_count(LLVMTypeOf(vector)); i++) {
        LLVMValueRef factor = lane_at(shader, vector, i);
        for (uint32_t lane = 0; lane < count; lane++) {
            LLVMValueRef item =
                ir_extract(ir, ir_extract(ir, matrix, is_transposed ? lane : i), is_transposed ? i : lane);
            lanes[lane] = add_product(shader, lanes[lane], factor, item);
        }
    }
    for (uint32_t lane = 0; lane < count; lane++)
        lanes[lane] = lanes[lane] ? lanes[lane] : LLVMConstNull(ir_scalar_type(LLVMTypeOf(vector)));
    return from_lanes(shader, lanes, count);
}

static LLVMValueRef matrix_product(Shader *shader, const Instruction *instruction) {
    LLVMValueRef a = operand(shader, instruction, 0), b = operand(shader, instruction, 1), columns[MOST_LANES];
    if (instruction->opcode != SpvOpMatrixTimesMatrix)
        return instruction->opcode == SpvOpMatrixTimesVector ? transform(shader, a, b, false)
                                                             : transform(shader, b, a, true);
    for (uint32_t i = 0; i < ir_part_count(LLVMTypeOf(b)); i++)
        columns[i] = transform(shader, a, ir_extract(shader->ir, b, i), false);
    return ir_compose(shader->ir, lift_type(&shader->lifter, instruction->type), columns);
}

static LLVMValueRef derivative(Shader *shader, SpvOp opcode, LLVMValueRef x) {
    bool is_fine = opcode >= SpvOpDPdxFine && opcode <= SpvOpFwidthFine;
    DxOperation along_x = is_fine ? DX_DERIV_FINE_X : DX_DERIV_COARSE_X;
    uint32_t axis = (opcode - SpvOpDPdx) % 3;
    if (axis < 2)
        return apply(shader, along_x + axis, &x, 1);
    LLVMValueRef first = apply(shader, DX_FABS, VALUES(apply(shader, along_x, &x, 1)));
    return plus(shader, first, apply(shader, DX_FABS, VALUES(apply(shader, along_x + 1, &x, 1))));
}

// LLVM would fold it exactly. DXC rounds each step, as a device does.
static LLVMValueRef float_remainder(Shader *shader, LLVMValueRef a, LLVMValueRef b) {
    LLVMBool loses;
    if (!LLVMIsAConstantFP(a) || !LLVMIsAConstantFP(b))
        return calculate(shader, LLVMFRem, a, b);
    double quotient = trunc(LLVMConstRealGetDouble(calculate(shader, LLVMFDiv, a, b), &loses));
    return quotient ? minus(shader, a, times(shader, number_like(a, quotient), b)) : a;
}

static LLVMValueRef core_lane(Shader *shader, const Instruction *instruction, const LLVMValueRef *x) {
    LLVMBuilderRef builder = shader->ir->builder;
    LLVMTypeRef single = LLVMFloatTypeInContext(shader->ir->context), type = LLVMTypeOf(x[0]);
    bool is_double = LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
    switch (instruction->opcode) {
    case SpvOpIsNan:
        return is_double ? LLVMBuildFCmp(builder, LLVMRealUNO, x[0], x[0], "")
                         : dx_call(shader, DX_IS_NAN, single, VALUES(LLVMBuildFPCast(builder, x[0], single, "")));
    case SpvOpIsInf:
        return is_double
                   ? LLVMBuildFCmp(builder, LLVMRealOEQ, apply(shader, DX_FABS, x, 1), number_like(x[0], INFINITY), "")
                   : dx_call(shader, DX_IS_INF, single, VALUES(LLVMBuildFPCast(builder, x[0], single, "")));
    case SpvOpFRem: return is_double ? dxil_lacks(shader, "remainder of doubles") : float_remainder(shader, x[0], x[1]);
    case SpvOpFMod:
        return minus(shader, x[0],
                     times(shader, x[1], apply(shader, DX_FLOOR, VALUES(calculate(shader, LLVMFDiv, x[0], x[1])))));
    default: return derivative(shader, instruction->opcode, x[0]);
    }
}

static LLVMValueRef reduce_bools(const Shader *shader, LLVMOpcode opcode, LLVMValueRef vector) {
    LLVMValueRef result = lane_at(shader, vector, 0);
    for (uint32_t i = 1; i < lane_count(LLVMTypeOf(vector)); i++)
        result = LLVMBuildBinOp(shader->ir->builder, opcode, result, lane_at(shader, vector, i), "");
    return result;
}

LLVMValueRef lift_math(Shader *shader, const Instruction *instruction) {
    SpvOp opcode = instruction->opcode;
    switch (opcode) {
    case SpvOpExtInst: return lift_extended(shader, instruction);
    case SpvOpDot: {
        LLVMValueRef first = operand(shader, instruction, 0);
        return dot(shader, first, operand(shader, instruction, 1));
    }
    case SpvOpVectorTimesScalar: {
        LLVMValueRef vector = operand(shader, instruction, 0);
        return times(shader, vector, spread(shader, operand(shader, instruction, 1), vector));
    }
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix: return matrix_product(shader, instruction);
    case SpvOpAny:
    case SpvOpAll: return reduce_bools(shader, opcode == SpvOpAny ? LLVMOr : LLVMAnd, operand(shader, instruction, 0));
    case SpvOpIsNan:
    case SpvOpIsInf:
    case SpvOpFRem:
    case SpvOpFMod: return map_lanes(shader, instruction, 0, core_lane);
    default:
        return opcode >= SpvOpDPdx && opcode <= SpvOpFwidthCoarse ? map_lanes(shader, instruction, 0, core_lane) : NULL;
    }
}

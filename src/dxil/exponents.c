// Operations on the exponents of floats. They are exact, so none of their arithmetic may be regrouped.
#include "dxil/shader.h"

#include <float.h>
#include <math.h>

// Where the exponent lies in a number's highest word. A half is worked on as a float.
typedef struct Format {
    LLVMTypeRef type;
    uint32_t shift, bias;
} Format;

static bool is_double(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
}

static Format format_of(const Shader *shader, LLVMTypeRef type) {
    return is_double(type) ? (Format){type, DBL_MANT_DIG - 1 - 32, DBL_MAX_EXP - 1}
                           : (Format){LLVMFloatTypeInContext(shader->ir->context), FLT_MANT_DIG - 1, FLT_MAX_EXP - 1};
}

static LLVMValueRef with_word(const Ir *ir, LLVMOpcode opcode, LLVMValueRef word, uint32_t number) {
    return LLVMBuildBinOp(ir->builder, opcode, word, ir_number(ir, number), "");
}

static LLVMValueRef from_high_word(Shader *shader, Format format, LLVMValueRef low, LLVMValueRef high) {
    return is_double(format.type) ? from_words(shader, format.type, low, high)
                                  : LLVMBuildBitCast(shader->ir->builder, high, format.type, "");
}

static LLVMValueRef has_size(Shader *shader, LLVMValueRef x, LLVMRealPredicate predicate, double limit) {
    LLVMTypeRef type = LLVMTypeOf(x);
    return LLVMBuildFCmp(shader->ir->builder, predicate, dx_call(shader, DX_FABS, type, &x, 1),
                         LLVMConstReal(type, limit), "");
}

// Direct3D keeps the denormals of doubles, whose exponent field says nothing. Gives what this adds to the exponent.
static LLVMValueRef normalize_double(Shader *shader, LLVMValueRef *x) {
    Ir *ir = shader->ir;
    LLVMValueRef is_denormal = has_size(shader, *x, LLVMRealOLT, DBL_MIN);
    LLVMValueRef scaled = LLVMBuildFMul(ir->builder, *x, LLVMConstReal(LLVMTypeOf(*x), ldexp(1, DBL_MANT_DIG)), "");
    *x = LLVMBuildSelect(ir->builder, is_denormal, scaled, *x, "");
    return LLVMBuildSelect(ir->builder, is_denormal, ir_number(ir, DBL_MANT_DIG), ir_number(ir, 0), "");
}

// Returns the mantissa.
static LLVMValueRef split_lane(Shader *shader, LLVMValueRef given, LLVMValueRef *exponent) {
    Ir *ir = shader->ir;
    Format format = format_of(shader, LLVMTypeOf(given));
    uint32_t field = (2 * format.bias + 1) << format.shift, of_a_half = format.bias - 1;
    LLVMValueRef x = LLVMBuildFPCast(ir->builder, given, format.type, ""), words[2] = {0},
                 excess = ir_number(ir, of_a_half);
    if (is_double(format.type)) {
        excess = LLVMBuildAdd(ir->builder, normalize_double(shader, &x), excess, "");
        to_words(shader, x, words);
    } else {
        words[1] = as_integer(shader, x);
    }
    LLVMValueRef is_zero = LLVMBuildFCmp(ir->builder, LLVMRealOEQ, x, LLVMConstNull(format.type), "");
    LLVMValueRef biased = with_word(ir, LLVMLShr, with_word(ir, LLVMAnd, words[1], field), format.shift);
    *exponent =
        LLVMBuildSelect(ir->builder, is_zero, ir_number(ir, 0), LLVMBuildSub(ir->builder, biased, excess, ""), "");
    LLVMValueRef high = with_word(ir, LLVMOr, with_word(ir, LLVMAnd, words[1], ~field), of_a_half << format.shift);
    x = LLVMBuildSelect(ir->builder, is_zero, x, from_high_word(shader, format, words[0], high), "");
    return LLVMBuildFPCast(ir->builder, x, LLVMTypeOf(given), "");
}

void split_exponent(Shader *shader, LLVMValueRef value, LLVMValueRef parts[2]) {
    LLVMValueRef mantissas[MOST_LANES], exponents[MOST_LANES];
    uint32_t count = lane_count(LLVMTypeOf(value));
    for (uint32_t i = 0; i < count; i++)
        mantissas[i] = split_lane(shader, lane_at(shader, value, i), &exponents[i]);
    parts[0] = from_lanes(shader, mantissas, count);
    parts[1] = from_lanes(shader, exponents, count);
}

static LLVMValueRef times_power_of_two(Shader *shader, Format format, LLVMValueRef x, LLVMValueRef exponent) {
    Ir *ir = shader->ir;
    LLVMValueRef high = with_word(ir, LLVMShl, with_word(ir, LLVMAdd, exponent, format.bias), format.shift);
    return LLVMBuildFMul(ir->builder, x, from_high_word(shader, format, ir_number(ir, 0), high), "");
}

// In two steps, since the power of two may be out of range where the product is not.
LLVMValueRef scale_by_exponent(Shader *shader, LLVMValueRef x, LLVMValueRef exponent) {
    Ir *ir = shader->ir;
    Format format = format_of(shader, LLVMTypeOf(x));
    exponent = LLVMBuildIntCast2(ir->builder, exponent, ir->i32, true, "");
    exponent = dx_call(shader, DX_IMAX, ir->i32, VALUES(exponent, ir_number(ir, 2 - 2 * format.bias)));
    exponent = dx_call(shader, DX_IMIN, ir->i32, VALUES(exponent, ir_number(ir, 2 * format.bias)));
    LLVMValueRef first = with_word(ir, LLVMAShr, exponent, 1), second = LLVMBuildSub(ir->builder, exponent, first, "");
    LLVMValueRef halfway = times_power_of_two(shader, format, LLVMBuildFPCast(ir->builder, x, format.type, ""), first);
    return LLVMBuildFPCast(ir->builder, times_power_of_two(shader, format, halfway, second), LLVMTypeOf(x), "");
}

// Direct3D's conversion keeps denormals and never overflows, where SPIR-V wants zero and infinity.
LLVMValueRef quantize_to_half(Shader *shader, LLVMValueRef x) {
    const double least_normal = 0x1p-14, first_to_overflow = 65520;
    LLVMBuilderRef builder = shader->ir->builder;
    LLVMTypeRef type = LLVMTypeOf(x);
    LLVMValueRef rounded =
        dx_call(shader, DX_HALF_TO_FLOAT, NULL, VALUES(dx_call(shader, DX_FLOAT_TO_HALF, NULL, &x, 1)));
    LLVMValueRef factor = LLVMBuildSelect(builder, has_size(shader, x, LLVMRealOLT, least_normal),
                                          LLVMConstReal(type, 0), LLVMConstReal(type, 1), "");
    factor = LLVMBuildSelect(builder, has_size(shader, x, LLVMRealOGE, first_to_overflow),
                             LLVMConstReal(type, INFINITY), factor, "");
    return LLVMBuildFMul(builder, rounded, factor, "");
}

// The intrinsics that DXIL has an operation for and SPIR-V has not, or that mean something else in Direct3D.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/operation.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"

#include <spirv/unified1/GLSL.std.450.h>

static Id pure(const Operation *operation, DxOperation code, const uint32_t *operands, uint32_t count) {
    return emit_direct3d(operation->lowerer, code, true, operation->type, operands, count);
}

static Id component(Lowerer *lowerer, const Argument *argument, uint32_t index) {
    return extract_component(lowerer, argument->value, argument->type, index);
}

// The fraction of the quotient, times the divisor. Near a multiple of the divisor that is not the exact remainder.
static Id remainder_by_fraction(Lowerer *lowerer, Type *type, Id dividend, Id divisor) {
    Id quotient = lower_binary(lowerer, TOKEN_SLASH, type, dividend, divisor);
    Id is_positive =
        lower_binary(lowerer, TOKEN_GREATER_EQUAL, type, quotient, lower_unary(lowerer, TOKEN_MINUS, type, quotient));
    Id fraction = emit_glsl(lowerer, GLSLstd450Fract, type,
                            OPERANDS(emit_glsl(lowerer, GLSLstd450FAbs, type, OPERANDS(quotient))));
    fraction = emit(lowerer, SpvOpSelect, type,
                    OPERANDS(is_positive, fraction, lower_unary(lowerer, TOKEN_MINUS, type, fraction)));
    return lower_binary(lowerer, TOKEN_STAR, type, fraction, divisor);
}

// DXIL has IsNormal too, but neither vkd3d nor vkd3d-proton supports it.
static Id classify(const Operation *operation) {
    const Argument *argument = operation->arguments;
    Lowerer *lowerer = operation->lowerer;
    if (operation->row->code != SpvOpIsFinite)
        return 0;
    Id wide = convert_value(lowerer, argument->value, argument->type, retyped(lowerer, argument->type, SCALAR_FLOAT));
    return pure(operation, DX_IS_FINITE, OPERANDS(wide));
}

static Id masked_differences(const Operation *operation) {
    enum { BYTE_BITS = 8, WORD_BITS = 32 };
    Lowerer *lowerer = operation->lowerer;
    const Argument *arguments = operation->arguments;
    Type *word = scalar_type(lowerer, SCALAR_UINT);
    Id windows[4] = {component(lowerer, &arguments[1], 0)}, high = component(lowerer, &arguments[1], 1);
    for (uint32_t i = 1; i < COUNT_OF(windows); i++) {
        Id low = lower_binary(lowerer, TOKEN_SHIFT_RIGHT, word, windows[0], constant_uint(lowerer, i * BYTE_BITS));
        windows[i] = lower_binary(
            lowerer, TOKEN_PIPE, word, low,
            lower_binary(lowerer, TOKEN_SHIFT_LEFT, word, high, constant_uint(lowerer, WORD_BITS - i * BYTE_BITS)));
    }
    return pure(operation, DX_MSAD,
                OPERANDS(arguments[0].value, from_components(lowerer, operation->type, windows), arguments[2].value));
}

static Id count_lanes(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    Id operands[5] = {operation->arguments[0].value};
    for (uint32_t i = 0; operation->count > 1 && i < 4; i++)
        operands[1 + i] = component(lowerer, &operation->arguments[1], i);
    DxOperation code = operation->count > 1                                ? DX_WAVE_MULTI_PREFIX_BIT_COUNT
                       : operation->row->detail == SpvGroupOperationReduce ? DX_WAVE_ALL_BIT_COUNT
                                                                           : DX_WAVE_PREFIX_BIT_COUNT;
    return emit_direct3d(lowerer, code, false, operation->type, operands, operation->count > 1 ? 5 : 1);
}

static Id dot_of_halves(const Operation *operation) {
    const Argument *arguments = operation->arguments;
    Id operands[5] = {arguments[2].value};
    for (uint32_t i = 0; i < 4; i++)
        operands[1 + i] = component(operation->lowerer, &arguments[i / 2], i % 2);
    return computed_bits(operation->lowerer, arguments->type->scalar) == 16
               ? pure(operation, DX_DOT_HALVES, operands, COUNT_OF(operands))
               : 0;
}

static Id multiply_add(const Operation *operation) {
    const Argument *arguments = operation->arguments;
    return operation->type->scalar == SCALAR_DOUBLE
               ? pure(operation, DX_FMAD, OPERANDS(arguments[0].value, arguments[1].value, arguments[2].value))
               : 0;
}

// Spelled out before the passes, so that with 16 bits a constant is rounded at each step, as in DXC.
static Id exponential(const Operation *operation) {
    const double log2_of_e = 1.44269504088896340736;
    Lowerer *lowerer = operation->lowerer;
    Type *type = operation->type;
    Id power = lower_binary(lowerer, TOKEN_STAR, type, operation->arguments[0].value,
                            constant_splat(lowerer, type, log2_of_e));
    return emit_glsl(lowerer, GLSLstd450Exp2, type, OPERANDS(power));
}

Id lower_for_direct3d(const Operation *operation) {
    enum { MODEL_OF_QUAD_VOTES = SHADER_MODEL_6(7) };
    Lowerer *lowerer = operation->lowerer;
    const Intrinsic *row = operation->row;
    const Argument *arguments = operation->arguments;
    Type *type = operation->type;
    switch (row->lowering) {
    case LOWER_OPCODE:
        return row->code == SpvOpFRem ? remainder_by_fraction(lowerer, type, arguments[0].value, arguments[1].value)
                                      : 0;
    case LOWER_DIRECT3D_QUERY:
        return emit_direct3d(lowerer, row->code, row->code != DX_IS_DEBUGGING_ENABLED, type,
                             (Id[]){operation->count ? arguments[0].value : 0}, operation->count);
    case LOWER_GLSL: return row->code == GLSLstd450Exp ? exponential(operation) : 0;
    case LOWER_BUILT_IN: return row->detail ? pure(operation, row->detail, NULL, 0) : 0;
    case LOWER_DEBUG_BREAK: return emit_direct3d(lowerer, DX_DEBUG_BREAK, false, type, NULL, 0);
    case LOWER_CLASSIFY: return classify(operation);
    case LOWER_DERIVATIVE: return emit(lowerer, row->code, type, OPERANDS(arguments[0].value));
    case LOWER_MAD: return multiply_add(operation);
    case LOWER_DOT_HALVES: return dot_of_halves(operation);
    case LOWER_DOT_BYTES:
        return pure(operation, scalar_info[type->scalar].is_signed ? DX_DOT_SIGNED_BYTES : DX_DOT_UNSIGNED_BYTES,
                    OPERANDS(arguments[2].value, arguments[0].value, arguments[1].value));
    case LOWER_FROM_HALF: return pure(operation, DX_HALF_TO_FLOAT, OPERANDS(arguments[0].value));
    case LOWER_TO_HALF: return pure(operation, DX_FLOAT_TO_HALF, OPERANDS(arguments[0].value));
    case LOWER_MASKED_DIFFERENCES: return masked_differences(operation);
    case LOWER_WAVE_COUNT_BITS: return count_lanes(operation);
    case LOWER_QUAD_VOTE:
        return lowerer->options->shader_model < MODEL_OF_QUAD_VOTES
                   ? 0
                   : emit_direct3d(lowerer, DX_QUAD_VOTE, false, type,
                                   OPERANDS(arguments[0].value, constant_uint(lowerer, row->code == TOKEN_AND)));
    default: return 0;
    }
}

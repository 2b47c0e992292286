// The intrinsics that count, reverse and find bits.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/operation.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"

#include <spirv/unified1/GLSL.std.450.h>

// Vulkan has the instructions on bits only for 32 bits, so other widths are taken as their two 32-bit halves.
typedef struct Halves {
    Type *type;
    Id low, high; // `high` is 0 for 16 bits
} Halves;

static Halves halves_of(Lowerer *lowerer, const Argument *argument) {
    uint32_t bits = scalar_info[argument->type->scalar].bits;
    Type *whole = retyped(lowerer, argument->type, scalar_integer(bits, false));
    Id value = convert_value(lowerer, argument->value, argument->type, whole);
    Halves halves = {.type = retyped(lowerer, whole, SCALAR_UINT)};
    halves.low = convert_value(lowerer, value, whole, halves.type);
    if (bits == 64)
        halves.high = convert_value(
            lowerer, lower_binary(lowerer, TOKEN_SHIFT_RIGHT, whole, value, constant_bits(lowerer, whole, 32)), whole,
            halves.type);
    return halves;
}

Id lower_bits(Lowerer *lowerer, SpvOp opcode, Type *type, const Argument *argument) {
    if (scalar_info[argument->type->scalar].bits == 32)
        return emit(lowerer, opcode, type, OPERANDS(argument->value));
    Halves halves = halves_of(lowerer, argument);
    Id low = emit(lowerer, opcode, halves.type, OPERANDS(halves.low));
    Id high = halves.high ? emit(lowerer, opcode, halves.type, OPERANDS(halves.high)) : 0;
    if (opcode == SpvOpBitCount)
        return high ? lower_binary(lowerer, TOKEN_PLUS, type, low, high) : low;
    if (!high)
        return convert_value(
            lowerer,
            lower_binary(lowerer, TOKEN_SHIFT_RIGHT, halves.type, low, constant_bits(lowerer, halves.type, 16)),
            halves.type, type);
    Id top = lower_binary(lowerer, TOKEN_SHIFT_LEFT, type, convert_value(lowerer, low, halves.type, type),
                          constant_bits(lowerer, type, 32));
    return lower_binary(lowerer, TOKEN_PIPE, type, top, convert_value(lowerer, high, halves.type, type));
}

Id lower_first_bit(Lowerer *lowerer, uint32_t instruction, Type *type, Argument argument) {
    uint32_t bits = scalar_info[argument.type->scalar].bits;
    if (bits == 32)
        return emit_glsl(lowerer, instruction, type, OPERANDS(argument.value));
    require_portable(lowerer, "firstbithigh or firstbitlow on other than 32 bits");
    if (instruction == GLSLstd450FindSMsb) {
        Id sign = lower_binary(lowerer, TOKEN_SHIFT_RIGHT, argument.type, argument.value,
                               constant_bits(lowerer, argument.type, bits - 1));
        argument.value = lower_binary(lowerer, TOKEN_CARET, argument.type, argument.value, sign);
        instruction = GLSLstd450FindUMsb;
    }
    Halves halves = halves_of(lowerer, &argument);
    Id low = emit_glsl(lowerer, instruction, type, OPERANDS(halves.low));
    if (!halves.high)
        return low;
    // A half with no bit set gives -1. That survives the `or` with 32, and loses in both UMin and SMax.
    Id high = lower_binary(lowerer, TOKEN_PIPE, type, emit_glsl(lowerer, instruction, type, OPERANDS(halves.high)),
                           constant_bits(lowerer, type, 32));
    return emit_glsl(lowerer, instruction == GLSLstd450FindILsb ? GLSLstd450UMin : GLSLstd450SMax, type,
                     OPERANDS(low, high));
}

// Arithmetic on the bits of single constants.
#pragma once

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct IrScalar {
    SpvOp kind; // SpvOpTypeBool, SpvOpTypeInt or SpvOpTypeFloat; anything else is no number
    uint32_t width;
    bool is_signed;
} IrScalar;

enum { MOST_FOLDED_OPERANDS = 4 };

// One lane of each operand, zero-extended.
typedef struct LaneBits {
    uint64_t bits[MOST_FOLDED_OPERANDS];
    uint32_t width; // of the first operand
    IrScalar result;
} LaneBits;

static inline uint64_t truncate_bits(uint64_t bits, uint32_t width) {
    return width >= 64 ? bits : bits & ((UINT64_C(1) << width) - 1);
}

static inline int64_t signed_value(uint64_t bits, uint32_t width) {
    uint64_t sign = UINT64_C(1) << (width - 1);
    return (int64_t)((bits ^ sign) - sign);
}

double float_value(uint64_t bits, uint32_t width);
// Rounds to the nearest, ties to even.
uint64_t float_bits(double value, uint32_t width);
// False if the instruction is not folded, as where SPIR-V leaves it undefined. The result is yet to be truncated.
bool fold_lanes(uint32_t opcode, const LaneBits *lanes, bool are_floats, uint64_t *result);

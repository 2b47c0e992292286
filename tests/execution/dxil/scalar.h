// The interpreter's unit of data, and how its bits read as numbers.
#pragma once

#include "base/arena.h"
#include "base/half.h"

// Bits above the type's width are zero in both members.
typedef struct Scalar {
    uint64_t bits;
    uint64_t undefined; // the bits that came from `undef`, or from memory that was never written
} Scalar;

static inline uint64_t low_bits(uint32_t width) {
    return width >= 64 ? UINT64_MAX : ((uint64_t)1 << width) - 1;
}

static inline int64_t sign_extended(uint64_t bits, uint32_t width) {
    uint64_t sign = (uint64_t)1 << (width - 1);
    return (int64_t)(((bits & low_bits(width)) ^ sign) - sign);
}

static inline double real_from_bits(uint64_t bits, uint32_t width) {
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } value = {bits};
    return width == 16 ? half_to_double((uint16_t)bits) : width == 32 ? value.narrow : value.wide;
}

// Rounds to the nearest. A double has enough bits that a narrower sum, product, quotient or root is still exact.
static inline uint64_t bits_from_real(double real, uint32_t width) {
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } value = {0};
    if (width == 16)
        return half_from_double(real);
    if (width == 32)
        value.narrow = (float)real;
    else
        value.wide = real;
    return value.bits;
}

static inline double rounded(double real, uint32_t width) {
    return real_from_bits(bits_from_real(real, width), width);
}

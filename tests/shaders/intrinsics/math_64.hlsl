#if defined(REFERENCE_COMPILER) && defined(__spirv__) // DXC's sign is invalid for these integers
#define sign(x) (int4((x) > 0) - int4((x) < 0))
#endif
#include "math.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0

void test() {
    any_floats<double4>();
#ifndef DXC_FOR_DIRECT3D // DXC's dot product of doubles is invalid
    products<double>();
#endif
    products<int64_t>();
    products<uint64_t>();
    choices<double4>();
    choices<int64_t4>();
    choices<uint64_t4>();
    signed_integers<int64_t4>(0x8000000000000000ull);
    unsigned_integers<uint64_t4>(0x8000000000000000ull);

    INTS(sign(given(int64_t4(0x100000000ll, -0x100000000ll, 0x80000000ll, 0))), 1, -1, 1, 0);
    double4 x = given(double4(16777217.0L, -1.5L, 0, 1e300L));
    EXACT(fma(x, double4(2, 2, 2, 1), x), double4(50331651.0L, -4.5L, 0, 2e300L));
    // A function that takes no doubles works on floats.
    EXACT((double)floor(x.x), 16777216.0L);
}

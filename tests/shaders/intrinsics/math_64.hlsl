#include "math.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0

void test() {
    any_floats<double4>();
    products<double>();
    products<int64_t>();
    products<uint64_t>();
    choices<double4>();
    choices<int64_t4>();
    choices<uint64_t4>();
    signed_integers<int64_t4>(0x8000000000000000ull);
    unsigned_integers<uint64_t4>(0x8000000000000000ull);

    double4 x = given(double4(16777217.0L, -1.5L, 0, 1e300L));
    EXACT(fma(x, double4(2, 2, 2, 1), x), double4(50331651.0L, -4.5L, 0, 2e300L));
    // A function that takes no doubles works on floats.
    EXACT((double)floor(x.x), 16777216.0L);
}

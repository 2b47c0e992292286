#include "math.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0

void test() {
    short_floats<float4>();
    any_floats<float4>();
    geometry<float>();
    products<float>();
    products<int>();
    products<uint>();
    choices<float4>();
    choices<int4>();
    choices<uint4>();
    signed_integers<int4>(0x80000000);
    unsigned_integers<uint4>(0x80000000);

    float4 exponent;
    FLOATS(frexp(given(float4(12, 0, 0.375, 1)), exponent), 0.75, 0, 0.75, 0.5);
    FLOATS(exponent, 4, 0, -1, 1);
#ifdef __spirv__
    EXACT(frexp(given(-12.0f), exponent.x), -0.75f);
#else // the mantissa has no sign
    EXACT(frexp(given(-12.0f), exponent.x), 0.75f);
#endif
    bool4 a = given(int4(0, 0, 1, 1)), b = given(int4(0, 1, 0, 1));
    INTS(and(a, b), 0, 0, 0, 1);
    INTS(or(a, b), 0, 1, 1, 1);
    INTS(select(a, b, !b), 1, 0, 0, 1);
    INTS(transpose((bool2x2)a), 0, 1, 0, 1);
    INTS(int4(all(given(float2(INF, -1))), any(given(float2(-0.0, 0))), all((bool2x2)a), any((bool2x2)a)), 1, 0, 0, 1);
}

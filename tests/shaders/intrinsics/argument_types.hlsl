// Which types a call works in, when its arguments differ or are literals.
#include "check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0

template <typename A, typename B> struct Same { static const bool value = false; };
template <typename A> struct Same<A, A> { static const bool value = true; };
template <typename Want, typename Got> bool has_type(Got value) { return Same<Want, Got>::value; }
#define TYPE(call, ...) EXACT((has_type<__VA_ARGS__>(call)), true)

enum Size { SMALL = 3, LARGE = 8 };

void types() {
    int i = given(-3);
    uint u = given(5u);
    min16float m = given((min16float)2);
    float4 v = given(float4(1, 2, 3, 4));
    TYPE(max(i, u), uint);
    TYPE(max(i, 0.5), float);
    TYPE(max(m, 1), min16float);
    TYPE(max(i > 0, u > 0), float);
    TYPE(max(SMALL, LARGE), float);
    TYPE(max(SMALL, i), int);
    TYPE(sqrt(i), float);
    TYPE(pow(2, 3) * m, float);
    TYPE(pow(2.0, 3) * m, min16float);
    TYPE(normalize(v.x), float1);
    TYPE(sign(v), int4);
    TYPE(firstbithigh(i), uint);
    TYPE(reversebits((min16uint)u), int);
    // Of two sizes the smaller counts, even that of a vector of one.
    TYPE(min(v, v.xy), float2);
    TYPE(min(v, (float1)v.x), float1);
    TYPE(min((float2x3)v.x, (float3x2)v.y), float2x2);
    // The out argument has its say too.
    float whole;
    TYPE(modf(m, whole), float);
}

// An integer is unsigned unless it is negated, and has 64 bits if it needs them.
void literals() {
    INTS(int4(firstbithigh(0x80000000), firstbithigh(-2), firstbithigh(~0), sign(0xffffffff)), 31, 0, 31, 1);
    EXACT(countbits(0x300000001), 3u);
    double chosen = select(given(1) > 0, 0.1, 0.2);
    EXACT(chosen, 0.1L);
    // Literals have the precision of doubles.
    EXACT((double)sqrt(2.0), 1.4142135623730951L);
    FLOATS(float4(pow(-2.0, 3.0), fmod(5.0, 0.75), rcp(4.0), round(2.5)), -8, 0.5, 0.25, 2);
    NEAR(float4(sin(0.5), cos(0.5), tan(0.5), atan2(1.0, -1.0)), 0.479426, 0.877583, 0.546302, 2.356194);
    NEAR(float4(asin(0.5), acos(0.5), atan(0.5), frac(1.25)), 0.523599, 1.047198, 0.463648, 0.25);
    NEAR(float4(sinh(0.5), cosh(0.5), tanh(0.5), trunc(-1.5)), 0.521095, 1.127626, 0.462117, -1);
    NEAR(float4(exp(0.5), exp2(0.5), rsqrt(0.25), ceil(-1.5)), 1.648721, 1.414214, 2, -1);
    NEAR(float4(log(0.5), log2(0.5), log10(0.5), min(-1.5, 2)), -0.693147, -1, -0.301030, -1.5);
    float table[asuint(2.0) >> 29] = {max(1, 2), clamp(7.5, 0, 4)};
    FLOATS(float4(table[0], table[1], floor(-0.5), abs(-3)), 2, 4, -1, 3);
}

void test() {
    types();
    literals();
}
